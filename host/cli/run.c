/* cltensor run */
#include "cli.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* SIGXFSZ is among these so that a write past the limit on file size fails like any other. */
static const int deferred_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGXFSZ};
enum { DEFERRED_SIGNALS = sizeof deferred_signals / sizeof *deferred_signals };
static volatile sig_atomic_t caught_signal;

static void remember_signal(int number) {
    if (number != SIGXFSZ)
        caught_signal = number;
}

/* An interrupt waits for the save, which would otherwise leave its temporary files behind. */
static bool save(const clt_tensor_list *results, char **paths) {
    struct sigaction before[DEFERRED_SIGNALS];
    for (int i = 0; i < DEFERRED_SIGNALS; i++)
        sigaction(deferred_signals[i], &(struct sigaction){.sa_handler = remember_signal},
                  &before[i]);
    const clt_status status = clt_save_all(
        results->count, (const clt_tensor *const *)results->items, (const char *const *)paths);
    for (int i = 0; i < DEFERRED_SIGNALS; i++)
        sigaction(deferred_signals[i], &before[i], NULL);
    if (caught_signal)
        raise(caught_signal);
    return succeeded(status);
}

static bool name_outputs(char **paths, size_t count, const command_line *line) {
    const char *pattern = line->outputs[0];
    const char *mark = line->output_count == 1 ? strstr(pattern, "{}") : NULL;
    const char *extension = strrchr(pattern, '.');
    const bool one_file =
        line->output_count == 1 && !mark && extension && strcmp(extension, ".safetensors") == 0;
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

static bool is_standard_output(const char *path) {
    struct stat file;
    struct stat output;
    return stat(path, &file) == 0 && fstat(STDOUT_FILENO, &output) == 0 &&
           file.st_dev == output.st_dev && file.st_ino == output.st_ino;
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

static bool deliver(const command_line *line, clt_context *context,
                    const clt_tensor_list *results) {
    char **paths = calloc(results->count + 1, sizeof *paths);
    if (!paths)
        return fail("out of memory");
    const bool delivered = name_outputs(paths, results->count, line) && save(results, paths) &&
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
                      deliver(line, context, &results);
    clt_list_release(&results);
    free_call(&call);
    clt_context_release(context);
    return done ? EXIT_AGREED : saw_mismatch ? EXIT_DIFFERED : EXIT_ERROR;
}
