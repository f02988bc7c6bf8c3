/* How a CPU cuts the work of an average's stages and slides into items. */
#ifndef CLT_POOL_STAGES_RUNS_CPU_H
#define CLT_POOL_STAGES_RUNS_CPU_H

#include "kernels/pool/stages/stage.h"

/* An item is up to `columns` outputs of one row, in every lane. Its scratch has a total and a
 * divisor for each. */
typedef struct {
    clt_pool_stage stage;
    clt_i64 columns;
} clt_stage_runs;

/* An item is the windows that start in CLT_SLIDE_RUN blocks, for up to CLT_SLIDE_ELEMENTS of the
 * elements at a position. Its scratch has CLT_SLIDE_SCRATCH totals. */
#define CLT_SLIDE_RUN 32
#define CLT_SLIDE_ELEMENTS 128
#define CLT_SLIDE_SCRATCH (3L * CLT_POOL_BLOCK * CLT_SLIDE_ELEMENTS)

#endif
