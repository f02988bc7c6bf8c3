/* The kernels of a pool in stages. A stage's geometry is a clt_pool_stage, and a slide's is a
 * clt_pool_slide. */
#ifndef CLT_OPS_POOL_STAGES_KERNELS_H
#define CLT_OPS_POOL_STAGES_KERNELS_H

#include "dispatch/probe.h"
#include "kernels/pool/stages/tiles_gpu.h"
#include "ops/pool/geometry.h"

/* kernels.c */

extern const clt_kernel clt_max_stage_kernel, clt_max_slide_kernel, clt_average_stage_kernel,
    clt_average_slide_kernel;

static inline bool clt_stage_sums(const clt_launch *launch) {
    return launch->kernel == &clt_average_stage_kernel ||
           launch->kernel == &clt_average_slide_kernel;
}

/* The dtype of the totals that are made from elements of this one. */
static inline clt_dtype clt_total_dtype(clt_dtype dtype, bool sums) {
    return sums && (dtype == CLT_FLOAT16 || dtype == CLT_BFLOAT16) ? CLT_FLOAT32 : dtype;
}

/* Returns false if the windows do not fit 32 bits. */
bool clt_make_tile_finish(clt_tile_finish *made, const clt_pool_finish *finish);

/* Sets a slide's first_block and blocks, from its dim. */
void clt_find_slide_blocks(clt_pool_slide *slide);

/* stage_tiles.c and slide_tiles.c: a GPU's forms */

extern const clt_form clt_max_stage_gpu, clt_average_stage_gpu;
extern const clt_form clt_max_slide_gpu, clt_average_slide_gpu;

/* probes.c */

/* What the probes of one variant of a stage must have in common. */
typedef struct {
    bool indexed;
    bool has_depth;
    bool pools_width_and_more;
    int lanes;
    int width_multiple;
} clt_probed_stage;

enum { CLT_STAGE_PROBES = 4, CLT_SLIDE_PROBES = 4 };

clt_status clt_draw_stage(clt_probe *probe, clt_probed_stage kind);
clt_status clt_draw_slide(clt_probe *probe, bool indexed);

extern const clt_probes clt_stage_probes, clt_slide_probes;

#endif
