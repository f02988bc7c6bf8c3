/* cltensor diff: compares two dumps, matching their entries by name. A dump is a file of tensors or
 * a folder of files. Side 0 is the dump that the report calls A, and side 1 is B. */
#include "diff.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_ERROR_MAPS = 100 };

const char *const verdict_names[VERDICTS] = {"agrees", "differs", "only in A", "only in B",
                                             "unreadable"};

static const size_t no_index = SIZE_MAX;

typedef struct {
    const command_line *line;
    clt_context *host;
    clt_dump *dumps[2];
    /* If each side is a file with one tensor, those two are compared whatever their names, and
     * these are their indices. Otherwise both are no_index. */
    size_t lone_tensors[2];
    diff_result result;
} diff_job;

static void compare_pair(diff_row *row, const diff_job *job, const size_t indices[2]) {
    clt_compare_options options = job->line->tolerance;
    const bool wants_map = job->line->html && job->result.totals[DIFFERS] < MAX_ERROR_MAPS;
    options.map = wants_map ? malloc(sizeof *options.map) : NULL;
    if (clt_dump_compare(&row->comparison, job->host, job->dumps[0], indices[0], job->dumps[1],
                         indices[1], &options) == CLT_OK) {
        row->verdict = row->comparison.agree ? AGREES : DIFFERS;
    } else {
        row->verdict = UNREADABLE;
        row->error = strdup(clt_last_error());
        print_error("%s", clt_last_error());
    }
    if (row->verdict == DIFFERS && row->comparison.differing > 0)
        row->map = options.map;
    else
        free(options.map);
}

static bool is_folder(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

static bool check_for_tensors(diff_job *job) {
    bool both_lone = true;
    for (int side = 0; side < 2; side++) {
        size_t tensor_count = 0;
        for (size_t i = 0; i < clt_dump_count(job->dumps[side]); i++) {
            if (clt_dump_is_tensor(job->dumps[side], i)) {
                job->lone_tensors[side] = i;
                tensor_count++;
            }
        }
        if (tensor_count == 0)
            return fail("%s: it holds no tensors", job->result.paths[side]);
        both_lone &= tensor_count == 1 && !is_folder(job->result.paths[side]);
    }
    if (!both_lone)
        job->lone_tensors[0] = job->lone_tensors[1] = no_index;
    return true;
}

static bool is_html_output(const diff_job *job, int side, size_t index) {
    return job->line->html && is_same_file(job->line->html, clt_dump_file(job->dumps[side], index));
}

/* --html may replace a page from an earlier run that lies in a compared folder, but no other
 * input. */
static bool check_page_replaces_no_input(const diff_job *job) {
    for (int side = 0; side < 2; side++) {
        for (size_t i = 0; i < clt_dump_count(job->dumps[side]); i++) {
            if (is_html_output(job, side, i) && !is_diff_page(job->line->html))
                return fail("--html %s would replace the input %s", job->line->html,
                            clt_dump_file(job->dumps[side], i));
        }
    }
    return true;
}

static bool is_matched_by_name(const diff_job *job, int side, size_t index) {
    if (index == job->lone_tensors[side])
        return false;
    return clt_dump_is_tensor(job->dumps[side], index) || !is_html_output(job, side, index);
}

/* Advances *index past any entries that are not matched by name. Returns the name of the entry that
 * it stops at, or NULL at the end of the dump. */
static const char *next_name(const diff_job *job, int side, size_t *index) {
    const clt_dump *dump = job->dumps[side];
    while (*index < clt_dump_count(dump) && !is_matched_by_name(job, side, *index))
        (*index)++;
    return clt_dump_name(dump, *index);
}

/* Orders two names as the dumps do. NULL, which marks the end of a dump, comes after any name. */
static int compare_names(const char *first, const char *second) {
    if (!first)
        return 1;
    if (!second)
        return -1;
    return clt_dump_order(first, second);
}

/* `order` is negative if only the first dump has the entry, positive if only the second has it, and
 * 0 if both do. */
static void add_row(diff_job *job, const size_t indices[2], int order) {
    diff_row *row = &job->result.rows[job->result.count++];
    const int side = order > 0 ? 1 : 0;
    row->name = clt_dump_name(job->dumps[side], indices[side]);
    row->verdict = order < 0 ? ONLY_IN_FIRST : ONLY_IN_SECOND;
    if (order == 0)
        compare_pair(row, job, indices);
    job->result.totals[row->verdict]++;
}

/* Both dumps are sorted by name, so one pass over the two matches their entries. */
static bool compare_dumps(diff_job *job) {
    job->result.rows =
        calloc(clt_dump_count(job->dumps[0]) + clt_dump_count(job->dumps[1]), sizeof(diff_row));
    if (!job->result.rows)
        return fail("out of memory");
    if (job->lone_tensors[0] != no_index)
        add_row(job, job->lone_tensors, 0);
    size_t indices[2] = {0, 0};
    while (true) {
        const char *first = next_name(job, 0, &indices[0]);
        const char *second = next_name(job, 1, &indices[1]);
        if (!first && !second)
            return true;
        const int order = compare_names(first, second);
        add_row(job, indices, order);
        if (order <= 0)
            indices[0]++;
        if (order >= 0)
            indices[1]++;
    }
}

const diff_row *first_difference(const diff_result *result) {
    for (size_t i = 0; i < result->count; i++) {
        if (result->rows[i].verdict == DIFFERS)
            return &result->rows[i];
    }
    return NULL;
}

static bool print_text(const diff_result *result) {
    for (int side = 0; side < 2; side++) {
        printf("%c is ", 'A' + side);
        write_escaped_name(stdout, result->paths[side]);
        putchar('\n');
    }
    for (size_t i = 0; i < result->count; i++) {
        const diff_row *row = &result->rows[i];
        if (row->verdict == AGREES && result->count > 1)
            continue;
        write_escaped_name(stdout, row->name);
        if (was_compared(row))
            printf(": %s\n", clt_describe_comparison(&row->comparison, "A", "B").text);
        else
            printf(": %s\n", verdict_names[row->verdict]);
    }
    printf("%zu of %zu tensors agree", result->totals[AGREES], result->count);
    for (verdict each = DIFFERS; each < VERDICTS; each++) {
        if (result->totals[each])
            printf("; %s: %zu", verdict_names[each], result->totals[each]);
    }
    if (first_difference(result)) {
        fputs(".\nThe first that differs is ", stdout);
        write_escaped_name(stdout, first_difference(result)->name);
    }
    return puts(".") >= 0;
}

static bool print_as_json(const diff_result *result) {
    json_t *tensors = json_array();
    for (size_t i = 0; i < result->count; i++) {
        const diff_row *row = &result->rows[i];
        json_t *entry = json_pack("{s:o, s:s, s:o*}", "name", text_json(row->name), "verdict",
                                  verdict_names[row->verdict], "error",
                                  row->error ? text_json(row->error) : NULL);
        if (was_compared(row))
            json_object_update_new(entry, comparison_json(&row->comparison, "a", "b"));
        json_array_append_new(tensors, entry);
    }
    const diff_row *first = first_difference(result);
    return print_json(json_pack("{s:o, s:o, s:b, s:o?, s:o}", "a", text_json(result->paths[0]), "b",
                                text_json(result->paths[1]), "agree",
                                result->totals[AGREES] == result->count, "first_differing",
                                first ? text_json(first->name) : NULL, "tensors", tensors));
}

int diff_command(const command_line *line) {
    if (line->word_count != 2) {
        print_error("diff takes two files or two folders; see cltensor diff --help");
        return EXIT_ERROR;
    }
    unsetenv("CLT_CHECK"); /* Check mode needs a device, and diff runs on the host alone. */
    diff_job job = {.line = line, .result.paths = {line->words[0], line->words[1]}};
    diff_result *result = &job.result;
    const bool done =
        succeeded(clt_context_create(&job.host, &(clt_context_options){.device = "host"})) &&
        succeeded(clt_dump_open(&job.dumps[0], line->words[0])) &&
        succeeded(clt_dump_open(&job.dumps[1], line->words[1])) && check_for_tensors(&job) &&
        check_page_replaces_no_input(&job) && compare_dumps(&job) &&
        (line->json ? print_as_json(result) : print_text(result)) &&
        (!line->html || write_report(line->html, write_diff_page, result));
    for (size_t i = 0; i < result->count; i++) {
        free(result->rows[i].map);
        free(result->rows[i].error);
    }
    free(result->rows);
    clt_dump_close(job.dumps[0]);
    clt_dump_close(job.dumps[1]);
    clt_context_release(job.host);
    if (!done || result->totals[UNREADABLE])
        return EXIT_ERROR;
    return result->totals[AGREES] == result->count ? EXIT_AGREED : EXIT_DIFFERED;
}
