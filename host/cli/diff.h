/* What cltensor diff found. */
#ifndef CLT_CLI_DIFF_H
#define CLT_CLI_DIFF_H

#include "cli.h"

typedef enum { AGREES, DIFFERS, ONLY_IN_FIRST, ONLY_IN_SECOND, UNREADABLE, VERDICTS } verdict;

typedef struct {
    const char *name;
    verdict verdict;
    clt_comparison comparison; /* set if was_compared(row) */
    clt_error_map *map;        /* with --html, set for the first rows that differ; or NULL */
    char *error;               /* set if the verdict is UNREADABLE */
} diff_row;

typedef struct {
    const char *paths[2];
    size_t count;
    diff_row *rows;
    size_t totals[VERDICTS];
} diff_result;

extern const char *const verdict_names[VERDICTS];

static inline bool was_compared(const diff_row *row) {
    return row->verdict == AGREES || row->verdict == DIFFERS;
}

/* Returns NULL if no row has the verdict DIFFERS. */
const diff_row *first_difference(const diff_result *result);

/* diff_page.c */
/* A callback for write_report, whose subject is a diff_result. */
void write_diff_page(FILE *out, const void *subject);
bool is_diff_page(const char *path);

#endif
