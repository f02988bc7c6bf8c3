/* cltensor run: runs one op and saves its results. */
#include "cli.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* One .safetensors file takes any number of results. */
static bool has_one_archive(const command_line *line) {
    const char *extension = strrchr(line->outputs[0], '.');
    return line->output_count == 1 && !strstr(line->outputs[0], "{}") && extension &&
           strcmp(extension, ".safetensors") == 0;
}

static bool check_outputs_are_distinct(const command_line *line) {
    for (int i = 0; i < line->output_count; i++) {
        const char *path = line->outputs[i];
        for (int earlier = 0; earlier < i; earlier++) {
            if (strcmp(path, line->outputs[earlier]) == 0 && strcmp(path, "/dev/null") != 0)
                return fail("%s is named for two results", path);
        }
    }
    return true;
}

/* Allocates a path for each of `count` results. The caller frees them, even after a failure. */
static bool name_outputs(char **paths, size_t count, const command_line *line) {
    const char *pattern = line->outputs[0];
    const char *braces = line->output_count == 1 ? strstr(pattern, "{}") : NULL;
    const bool one_file = has_one_archive(line);
    if (!braces && !one_file) {
        if ((size_t)line->output_count != count)
            return fail(
                "%s has %zu result%s, but there %s %d -o; give one for each, or -o 'part{}.npy'",
                line->words[0], count, count == 1 ? "" : "s",
                line->output_count == 1 ? "is" : "are", line->output_count);
        if (!check_outputs_are_distinct(line))
            return false;
    }
    for (size_t i = 0; i < count; i++) {
        char *path = NULL;
        if (!braces)
            path = strdup(one_file ? pattern : line->outputs[i]);
        else if (asprintf(&path, "%.*s%zu%s", (int)(braces - pattern), pattern, i, braces + 2) < 0)
            path = NULL;
        if (!path)
            return fail("out of memory");
        paths[i] = path;
    }
    return true;
}

static bool check_may_replace(const char *file, const char *output) {
    clt_dump *whole_file = NULL;
    if (!succeeded(clt_dump_open(&whole_file, file)))
        return false;
    const size_t count = clt_dump_count(whole_file);
    clt_dump_close(whole_file);
    if (count != 1)
        return fail("-o %s would replace the input %s, which holds more than one tensor", output,
                    file);
    return true;
}

/* A result may replace an input's file only if that file holds one tensor and nothing else. */
static bool check_input_is_kept(const char *input, const char *const *outputs, size_t count) {
    clt_dump *dump = NULL;
    if (!succeeded(clt_dump_open(&dump, input)))
        return false;
    const char *file = clt_dump_file(dump, 0); /* This is `input` without any :NAME. */
    bool allowed = true;
    for (size_t i = 0; file && i < count; i++) {
        if (is_same_file(outputs[i], file)) {
            allowed = check_may_replace(file, outputs[i]);
            break;
        }
    }
    clt_dump_close(dump);
    return allowed;
}

static bool check_inputs_are_kept(const op_call *call, const char *const *outputs, size_t count) {
    bool replaces_a_file = false;
    for (size_t i = 0; i < count; i++)
        replaces_a_file |= is_regular_file(outputs[i]);
    for (int i = 0; replaces_a_file && i < call->input_count; i++) {
        if (!check_input_is_kept(call->inputs[i], outputs, count))
            return false;
    }
    return true;
}

static bool save(const command_line *line, const op_call *call, const clt_tensor_list *results,
                 const char *const *paths) {
    /* If there are no results, an empty archive is written, or the file would keep the results of
     * an earlier run. */
    static const char empty_archive[] = "\x08\0\0\0\0\0\0\0{}      ";
    if (results->count == 0 && has_one_archive(line))
        return check_inputs_are_kept(call, line->outputs, 1) &&
               save_bytes(empty_archive, sizeof empty_archive - 1, line->outputs[0]);
    return check_inputs_are_kept(call, paths, results->count) && save_tensors(results, paths);
}

static bool is_check_mode(void) {
    const char *check = getenv("CLT_CHECK");
    return check && strcmp(check, "1") == 0;
}

static const char *fallback_text(const clt_stats *stats) {
    if (stats->rejected_kernels > 0 && !is_check_mode())
        return stats->fallbacks > 0 ? ", but it fell back to the host"
                                    : ", but it fell back to a simpler kernel";
    return stats->fallbacks > 0 ? ", with float64 on the host" : "";
}

static void print_check_counts(const clt_stats *stats) {
    printf("Check mode held %" PRIu64 " op%s against the host.\n", stats->checked_ops,
           stats->checked_ops == 1 ? "" : "s");
    if (stats->rejected_kernels > 0)
        puts("But a kernel failed its probes, as CLT_LOG=1 shows.");
}

static bool report(const command_line *line, clt_context *context, const clt_tensor_list *results,
                   char **paths) {
    const clt_device_info *device = clt_context_device(context);
    for (size_t i = 0; i < results->count; i++) {
        if (is_standard_output(paths[i]))
            return true; /* A report would be mixed into the saved data. */
    }
    if (!line->json) {
        const clt_stats stats = clt_context_stats(context);
        printf("%s on %s%s\n", line->words[0], device_text(device).text, fallback_text(&stats));
        for (size_t i = 0; i < results->count; i++)
            printf("  %s: %s\n", paths[i], tensor_text(results->items[i]).text);
        if (is_check_mode())
            print_check_counts(&stats);
        return true;
    }
    json_t *files = json_array();
    for (size_t i = 0; i < results->count; i++) {
        json_t *file = tensor_json(results->items[i]);
        json_object_set_new(file, "file", text_json(paths[i]));
        json_array_append_new(files, file);
    }
    return print_json(json_pack("{s:s, s:o, s:o, s:o}", "op", line->words[0], "device",
                                device_json(device), "results", files, "stats",
                                stats_json(context)));
}

static bool save_and_report(const command_line *line, clt_context *context, const op_call *call,
                            const clt_tensor_list *results) {
    char **paths = calloc(results->count + 1, sizeof *paths);
    if (!paths)
        return fail("out of memory");
    const bool done = name_outputs(paths, results->count, line) &&
                      save(line, call, results, (const char *const *)paths) &&
                      report(line, context, results, paths);
    for (size_t i = 0; i < results->count; i++)
        free(paths[i]);
    free(paths);
    return done;
}

int run_command(const command_line *line) {
    if (line->output_count == 0) {
        print_error("run needs an op, its arguments and -o OUT.npy; see cltensor run --help");
        return EXIT_ERROR;
    }
    const clt_context_options options = {.device = line->device,
                                         .check = is_check_mode(),
                                         .on_rejection = is_check_mode() ? NULL : print_rejection};
    clt_context *context = NULL;
    op_call call = {0};
    clt_tensor_list results = {0};
    const bool done = succeeded(clt_context_create(&context, &options)) &&
                      parse_call(&call, context, line->word_count, line->words, line->seed) &&
                      succeeded(clt_call(&results, call.op, call.args, NULL)) &&
                      save_and_report(line, context, &call, &results);
    clt_list_release(&results);
    free_call(&call);
    clt_context_release(context);
    if (done)
        return EXIT_AGREED;
    return saw_mismatch ? EXIT_DIFFERED : EXIT_ERROR;
}
