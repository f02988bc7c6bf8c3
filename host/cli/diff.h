/* What cltensor diff found. */
#ifndef CLT_CLI_DIFF_H
#define CLT_CLI_DIFF_H

#include "cli.h"

typedef enum { AGREES, DIFFERS, ONLY_IN_FIRST, ONLY_IN_SECOND, UNREADABLE, VERDICTS } verdict;

typedef struct {
    const char *name;
    verdict verdict;
    clt_comparison comparison; /* for AGREES and DIFFERS */
    clt_error_map *map;        /* for the first few that differ, if there is to be a page */
    char *error;               /* for UNREADABLE */
} diff_row;

typedef struct {
    const char *paths[2];
    size_t count;
    diff_row *rows;
    size_t totals[VERDICTS];
} diff_result;

extern const char *const verdict_names[VERDICTS];

const diff_row *first_difference(const diff_result *result);

/* diff_page.c */
void write_diff_page(FILE *out, const void *subject); /* for write_report */
bool is_diff_page(const char *path);

#endif
