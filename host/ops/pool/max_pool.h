/* The forms of max-pool's kernel, whose geometry is a clt_pool_geometry. */
#ifndef CLT_OPS_POOL_MAX_POOL_H
#define CLT_OPS_POOL_MAX_POOL_H

#include "dispatch/form.h"
#include "ops/pool/pool.h"

static inline bool clt_wants_indices(const clt_launch *launch) {
    return launch->outputs.views[1] != NULL;
}

/* How much work a launch is, for CLT_COMPILE_WHEN_IT_PAYS. */
static inline int64_t clt_pool_elements(const clt_pool_geometry *pool) {
    return clt_work(pool->count, clt_pool_taps(pool)) / 4;
}

/* max_pool.c */

/* indices may be NULL. */
clt_status clt_launch_max_pool(const clt_pool_geometry *pool, const clt_view *input,
                               const clt_view *values, const clt_view *indices);
/* Gives the variant that belongs in a device's core program. */
void clt_core_max_pool_variant(clt_variant *variant, const clt_processor *processor);

/* max_pool_tiles.c. Refuses if scanning each window is better: when a window does not fit the
 * scratch memory, or the windows skip most of the input. */
bool clt_plan_pool_tiles(clt_grid *grid, const clt_launch *launch, const clt_processor *processor);

/* max_pool_strips.c */
extern const clt_form clt_max_pool_strips;
/* Whether the windows are so small, and overlap so little, that a GPU gains nothing by tiles. */
bool clt_suits_strips(const clt_pool_geometry *pool);

/* small_max_pool.c */
bool clt_small_windows_pay(clt_variant *variant, const clt_launch *launch,
                           const clt_processor *processor);
bool clt_plan_small_windows(clt_grid *grid, const clt_launch *launch,
                            const clt_processor *processor);
/* Pools a volume by its layers and then by its depth, and sets *ran, if small windows suit both. */
clt_status clt_try_pooling_by_layers(bool *ran, const clt_pooling *pooling, const clt_view *values);

#endif
