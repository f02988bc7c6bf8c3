/* Pools in stages (kernels/pool/stages/stage.h). A GPU takes nearly every pool this way. A CPU
 * takes only the averages of long windows, for the sake of their order of additions. */
#ifndef CLT_OPS_POOL_STAGES_STAGES_H
#define CLT_OPS_POOL_STAGES_STAGES_H

#include "kernels/pool/windows.h"
#include "ops/pool/geometry.h"

/* Whether the window is too large to be added up column by column. */
bool clt_average_needs_stages(const clt_pool_geometry *pool);

/* Whether the window is small enough for one launch to pool all of its dims. */
bool clt_fits_one_stage(const clt_pool_geometry *pool);

/* The outputs overlap nothing, and the windows may be adaptive. indices may be NULL. */
clt_status clt_max_pool_in_stages(const clt_pool_geometry *pool, const clt_view *input,
                                  const clt_view *values, const clt_view *indices);
clt_status clt_average_in_stages(const clt_windows *windows, const clt_view *input,
                                 const clt_view *values);

#endif
