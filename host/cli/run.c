/* cltensor run */
#include "cli.h"

#include <stdlib.h>
#include <string.h>

/* One .safetensors file takes any number of results. */
static bool has_one_archive(const command_line *line) {
    const char *extension = strrchr(line->outputs[0], '.');
    return line->output_count == 1 && !strstr(line->outputs[0], "{}") && extension &&
           strcmp(extension, ".safetensors") == 0;
}

static bool name_outputs(char **paths, size_t count, const command_line *line) {
    const char *pattern = line->outputs[0];
    const char *mark = line->output_count == 1 ? strstr(pattern, "{}") : NULL;
    const bool one_file = has_one_archive(line);
    if (!mark && !one_file && (size_t)line->output_count != count)
        return fail(
            "%s has %zu result%s, but there %s %d -o; give one for each, or -o 'part{}.npy'",
            line->words[0], count, count == 1 ? "" : "s", line->output_count == 1 ? "is" : "are",
            line->output_count);
    for (size_t i = 0; i < count; i++) {
        const int length =
            mark ? asprintf(&paths[i], "%.*s%zu%s", (int)(mark - pattern), pattern, i, mark + 2)
                 : asprintf(&paths[i], "%s", line->outputs[one_file ? 0 : i]);
        if (length < 0) {
            paths[i] = NULL;
            return fail("out of memory");
        }
        for (size_t j = 0; !mark && !one_file && j < i; j++) {
            if (strcmp(paths[i], paths[j]) == 0 && strcmp(paths[i], "/dev/null") != 0)
                return fail("%s is named for two results", paths[i]);
        }
    }
    return true;
}

/* A result may replace a file that it came from only if that holds one tensor and nothing else. */
static bool spares_input(const char *input, const char *const *outputs, size_t count) {
    clt_dump *named = NULL;
    clt_dump *whole_file = NULL;
    bool spares = succeeded(clt_dump_open(&named, input));
    const char *file = clt_dump_file(named, 0);
    for (size_t i = 0; spares && file && !whole_file && i < count; i++) {
        if (is_same_file(outputs[i], file))
            spares = succeeded(clt_dump_open(&whole_file, file)) &&
                     (clt_dump_count(whole_file) == 1 ||
                      fail("-o %s would replace the input %s, which holds more than one tensor",
                           outputs[i], file));
    }
    clt_dump_close(named);
    clt_dump_close(whole_file);
    return spares;
}

static bool spares_inputs(const op_call *call, const char *const *outputs, size_t count) {
    bool replaces = false;
    for (size_t i = 0; i < count; i++)
        replaces |= is_regular_file(outputs[i]);
    for (int i = 0; replaces && i < call->input_count; i++) {
        if (!spares_input(call->inputs[i], outputs, count))
            return false;
    }
    return true;
}

static bool save(const command_line *line, const op_call *call, const clt_tensor_list *results,
                 const char *const *paths) {
    /* With no results to name it, the archive would keep those of an earlier run. */
    static const char empty_archive[] = "\x08\0\0\0\0\0\0\0{}      ";
    if (results->count == 0 && has_one_archive(line))
        return spares_inputs(call, line->outputs, 1) &&
               save_bytes(empty_archive, sizeof empty_archive - 1, line->outputs[0]);
    return spares_inputs(call, paths, results->count) && save_tensors(results, paths);
}

static bool report(const command_line *line, clt_context *context, const clt_tensor_list *results,
                   char **paths) {
    const clt_device_info *device = clt_context_device(context);
    for (size_t i = 0; i < results->count; i++) {
        if (is_standard_output(paths[i]))
            return true; /* a report would spoil the data */
    }
    if (!line->json) {
        const bool fell_back = clt_context_stats(context).fallbacks > 0;
        printf("%s on %s%s\n", line->words[0], device_text(device).text,
               fell_back ? ", with float64 on the host" : "");
        for (size_t i = 0; i < results->count; i++)
            printf("  %s: %s\n", paths[i], tensor_text(results->items[i]).text);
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

static bool deliver(const command_line *line, clt_context *context, const op_call *call,
                    const clt_tensor_list *results) {
    char **paths = calloc(results->count + 1, sizeof *paths);
    if (!paths)
        return fail("out of memory");
    const bool delivered = name_outputs(paths, results->count, line) &&
                           save(line, call, results, (const char *const *)paths) &&
                           report(line, context, results, paths);
    for (size_t i = 0; i < results->count; i++)
        free(paths[i]);
    free(paths);
    return delivered;
}

int run_command(const command_line *line) {
    if (line->output_count == 0) {
        print_error("run needs an op, its arguments and -o OUT.npy; see cltensor run --help");
        return EXIT_ERROR;
    }
    const char *check = getenv("CLT_CHECK");
    const clt_context_options options = {.device = line->device,
                                         .check = check && strcmp(check, "1") == 0};
    clt_context *context = NULL;
    op_call call = {0};
    clt_tensor_list results = {0};
    const bool done = succeeded(clt_context_create(&context, &options)) &&
                      parse_call(&call, context, line->word_count, line->words, line->seed) &&
                      succeeded(clt_call(&results, call.op, call.args, NULL)) &&
                      deliver(line, context, &call, &results);
    clt_list_release(&results);
    free_call(&call);
    clt_context_release(context);
    return done ? EXIT_AGREED : saw_mismatch ? EXIT_DIFFERED : EXIT_ERROR;
}
