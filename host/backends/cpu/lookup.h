/* A costly function of one 16-bit input is run on each of its 65,536 values, and then looked up. */
#ifndef CLT_BACKENDS_CPU_LOOKUP_H
#define CLT_BACKENDS_CPU_LOOKUP_H

#include "core/threads.h"
#include "program/plan.h"

#define CLT_LOOKUP_ENTRIES (1 << 16)

typedef struct {
    uint16_t inputs[CLT_LOOKUP_ENTRIES];
    uint16_t results[CLT_LOOKUP_ENTRIES];
    clt_plan plan; /* on which the program makes the results */
} clt_lookup_table;

bool clt_suits_lookup(const clt_program *program, const clt_plan *plan);

/* A table for that plan's dtypes, with no results yet, or NULL. The caller frees it. */
clt_lookup_table *clt_new_lookup_table(const clt_plan *plan);

void clt_look_up(clt_threads *threads, const clt_lookup_table *table, const clt_plan *plan);

#endif
