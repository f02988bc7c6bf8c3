/* Files that change while the library reads them. */
#include "support/harness.h"
#include "support/scratch.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { ELEMENTS = 400000, LARGER_THAN_A_HEADER = 4096 };

static const char *const paths[] = {"x.npy", "x.safetensors"};
static const char *changing_path;
static void (*_Atomic change_at_next_read)(const char *path);

/* It stands in for the C library's, so that a change comes between two reads, with no race. */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
__attribute__((visibility("default"))) ssize_t pread(int descriptor, void *data, size_t bytes,
                                                     off_t offset) {
    const ssize_t count = syscall(SYS_pread64, descriptor, data, bytes, offset);
    void (*change)(const char *) =
        bytes > LARGER_THAN_A_HEADER ? atomic_exchange(&change_at_next_read, NULL) : NULL;
    if (change)
        change(changing_path);
    return count;
}

static void cut_short(const char *path) {
    (void)!truncate(path, LARGER_THAN_A_HEADER);
}

static void overwrite(const char *path) {
    const int descriptor = open(path, O_WRONLY);
    (void)!pwrite(descriptor, "new", 3, LARGER_THAN_A_HEADER);
    close(descriptor);
}

/* The file is dated long ago, since the clock may not tick before the next write. */
static clt_dump *saved_dump(const char *path) {
    clt_dump *dump = NULL;
    OK(clt_save(counting(CLT_FLOAT32, SHAPE(ELEMENTS)), path));
    assert_int_equal(utimensat(AT_FDCWD, path, (struct timespec[]){{1}, {1}}, 0), 0);
    OK(clt_dump_open(&dump, path));
    return dump;
}

static void check_change_is_reported(clt_dump *dump) {
    clt_comparison found = {0};
    REFUSED(clt_dump_compare(&found, context, dump, 0, dump, 0, NULL), CLT_IO_ERROR,
            "the file changed while it was being read");
    assert_false(found.agree);
    clt_dump_close(dump);
}

TEST(a_file_that_changes_between_two_reads_is_an_error) {
    void (*const changes[])(const char *) = {cut_short, overwrite};
    for (size_t file = 0; file < COUNT(paths); file++) {
        for (size_t change = 0; change < COUNT(changes); change++) {
            clt_dump *dump = saved_dump(paths[file]);
            changing_path = paths[file];
            change_at_next_read = changes[change];
            check_change_is_reported(dump);
        }
    }
}

TEST(a_file_that_is_replaced_after_listing_is_an_error) {
    for (size_t file = 0; file < COUNT(paths); file++) {
        clt_dump *dump = saved_dump(paths[file]);
        OK(clt_save(counting(CLT_INT32, SHAPE(ELEMENTS)), paths[file]));
        check_change_is_reported(dump);
    }
}

int main(void) {
    enter_scratch_folder();
    const struct CMUnitTest tests[] = {
        ENTRY(a_file_that_changes_between_two_reads_is_an_error),
        ENTRY(a_file_that_is_replaced_after_listing_is_an_error),
    };
    return RUN_TESTS(ON_HOST, tests) > 0;
}
