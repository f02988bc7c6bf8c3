#include "backends/opencl/compile/verdicts.h"

#include "base/error.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <stdlib.h>
#include <string.h>

/* Each is added to the seed of its marks. */
enum { PASSED_ON_SMALL_GRID, PASSED_ON_LARGE_GRID, FAILED, FINDING_KINDS };

static int compare_marks(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

clt_status clt_open_verdicts(clt_verdicts *verdicts, const char *path, const clt_cache_entry *entry,
                             size_t number) {
    /* Another release may have better probes. */
    const uint64_t seed = XXH3_64bits_withSeed(CLT_VERSION, sizeof CLT_VERSION, entry->identity);
    *verdicts = (clt_verdicts){.seed = seed + number * FINDING_KINDS};
    if (path && !(verdicts->path = strdup(path)))
        return clt_out_of_memory(strlen(path));
    if (entry->mark_count == 0)
        return CLT_OK;
    const size_t bytes = entry->mark_count * sizeof *entry->marks;
    verdicts->marks = malloc(bytes);
    if (!verdicts->marks)
        return clt_out_of_memory(bytes);
    verdicts->count = entry->mark_count;
    memcpy(verdicts->marks, entry->marks, bytes);
    qsort(verdicts->marks, verdicts->count, sizeof *verdicts->marks, compare_marks);
    return CLT_OK;
}

void clt_close_verdicts(clt_verdicts *verdicts) {
    free(verdicts->path);
    free(verdicts->marks);
    *verdicts = (clt_verdicts){0};
}

static bool has_mark(const clt_verdicts *verdicts, uint64_t mark) {
    return verdicts->count &&
           bsearch(&mark, verdicts->marks, verdicts->count, sizeof mark, compare_marks);
}

static clt_status add_mark(clt_verdicts *verdicts, uint64_t mark) {
    if (verdicts->path)
        clt_cache_add_mark(verdicts->path, mark);
    const size_t bytes = (verdicts->count + 1) * sizeof mark;
    uint64_t *marks = realloc(verdicts->marks, bytes);
    if (!marks)
        return clt_out_of_memory(bytes);
    size_t place = verdicts->count++;
    for (; place > 0 && marks[place - 1] > mark; place--)
        marks[place] = marks[place - 1];
    marks[place] = mark;
    verdicts->marks = marks;
    return CLT_OK;
}

static uint64_t mark_of_pass(const clt_verdicts *verdicts, clt_kernel_use use) {
    const int finding = use.is_large_grid ? PASSED_ON_LARGE_GRID : PASSED_ON_SMALL_GRID;
    return XXH3_64bits_withSeed(use.task, use.task_bytes, verdicts->seed + finding);
}

static uint64_t mark_of_failure(const clt_verdicts *verdicts) {
    return verdicts->seed + FAILED;
}

bool clt_has_passed(const clt_verdicts *verdicts, clt_kernel_use use) {
    return has_mark(verdicts, mark_of_pass(verdicts, use));
}

clt_status clt_record_pass(clt_verdicts *verdicts, clt_kernel_use use) {
    return add_mark(verdicts, mark_of_pass(verdicts, use));
}

bool clt_has_failed(const clt_verdicts *verdicts) {
    return has_mark(verdicts, mark_of_failure(verdicts));
}

clt_status clt_record_failure(clt_verdicts *verdicts) {
    return clt_has_failed(verdicts) ? CLT_OK : add_mark(verdicts, mark_of_failure(verdicts));
}
