/* Saving several files, and listing them as a dump. */
#include "support/harness.h"
#include "support/scratch.h"

#include <stdio.h>
#include <sys/stat.h>

TEST(save_all_sends_each_tensor_to_its_path) {
    const clt_tensor *tensors[] = {FLOATS(SHAPE(1), 1), FLOATS(SHAPE(2), 2), FLOATS(SHAPE(3), 3)};
    OK(clt_save_all(3, tensors, (const char *[]){"a.npy", "b.safetensors", "b.safetensors"}));
    SAME(MADE_BY(clt_load, context, "a.npy"), tensors[0]);
    SAME(MADE_BY(clt_load, context, "b.safetensors:0"), tensors[1]);
    SAME(MADE_BY(clt_load, context, "b.safetensors:1"), tensors[2]);
}

TEST(save_bytes_replaces_a_file) {
    char text[16] = "";
    OK(clt_save_bytes("a longer text", 13, "report.txt"));
    OK(clt_save_bytes("short", 5, "report.txt"));
    FILE *file = fopen("report.txt", "r");
    assert_int_equal(fread(text, 1, sizeof text, file), 5);
    fclose(file);
    assert_string_equal(text, "short");
}

TEST(a_dump_lists_names_and_files_in_natural_order) {
    static const char *const names[] = {"layer2", "layer10", "notes.txt (bytes)"};
    static const char *const files[] = {"dump/layer2.npy", "dump/layer10.npy", "dump/notes.txt"};
    assert_int_equal(mkdir("dump", 0700), 0);
    OK(clt_save(FLOATS(SHAPE(1), 1), files[0]));
    OK(clt_save(FLOATS(SHAPE(1), 1), files[1]));
    OK(clt_save_bytes("x", 1, files[2]));
    clt_dump *dump = NULL;
    OK(clt_dump_open(&dump, "dump"));
    assert_int_equal(clt_dump_count(dump), 3);
    for (size_t i = 0; i < 3; i++) {
        assert_string_equal(clt_dump_name(dump, i), names[i]);
        assert_string_equal(clt_dump_file(dump, i), files[i]);
        assert_int_equal(clt_dump_is_tensor(dump, i), i < 2);
    }
    assert_null(clt_dump_name(dump, 3));
    assert_null(clt_dump_file(dump, 3));
    assert_false(clt_dump_is_tensor(dump, 3));
    clt_dump_close(dump);
    assert_true(clt_dump_order("layer2", "layer10") < 0);
    assert_true(clt_dump_order("b", "a") > 0);
    assert_int_equal(clt_dump_order("a1", "a1"), 0);
}

int main(void) {
    const struct CMUnitTest dumps[] = {
        ENTRY(save_all_sends_each_tensor_to_its_path),
        ENTRY(save_bytes_replaces_a_file),
        ENTRY(a_dump_lists_names_and_files_in_natural_order),
    };
    enter_scratch_folder();
    return RUN_TESTS(ON_HOST, dumps) > 0;
}
