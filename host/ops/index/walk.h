/* Plans the GPU forms that follow a walk (kernels/index/walk.h), and shapes their probes. */
#ifndef CLT_OPS_INDEX_WALK_H
#define CLT_OPS_INDEX_WALK_H

#include "dispatch/probe.h"
#include "kernels/index/walk.h"

/* Whether a walk's 31 bits can count and address the view's elements. */
static inline bool clt_fits_walk(const clt_view *view) {
    return clt_view_count(view) <= INT32_MAX && clt_view_span(view) <= INT32_MAX;
}

/* The size of an operand's packets must divide this number of elements. */
int64_t clt_packet_limit(const clt_view *view, const uint32_t *strides, int64_t rank);

/* Fills in a variant's key. The size of the packets will divide each of the numbers that were
 * combined with | to make packet_limits. */
void clt_specialise_walk(clt_variant *variant, int64_t rank, int64_t packet_limits);
void clt_define_walk_macros(FILE *out, const void *key);

/* Starts a walk of these sizes, for the grid's variant, with an item for each packet. This and the
 * functions below keep the grid's items up to date. */
void clt_begin_walk(clt_walk *walk, clt_grid *grid, clt_dtype dtype, int64_t rank,
                    const uint32_t *sizes);

/* The same, and then gives each work-item its turns. */
void clt_plan_walk(clt_walk *walk, clt_grid *grid, clt_dtype dtype, int64_t rank,
                   const uint32_t *sizes);

/* The step that shares this many positions along the walk's turn_dim among its turns. */
uint32_t clt_turn_step(const clt_walk *walk, uint32_t size);

/* Makes the work-items' first turns cover this many positions along a dim. */
void clt_resize_walk(clt_walk *walk, clt_grid *grid, uint32_t dim, uint32_t size);

/* A shape that suits the variant of a probe. It fills more than one work-group, and some of its
 * last turns have nothing to do. */
typedef struct {
    int rank;
    uint32_t lanes;
    uint32_t sizes[CLT_WALK_RANK];
} clt_probed_walk;

/* Even probes take their turns along the outermost dim, and odd ones along dim 0. */
clt_probed_walk clt_shape_probed_walk(const clt_probe *probe);

/* Sets strides for an operand of these sizes, with `gap` packets left after each row. Returns the
 * number of elements to give it. */
int64_t clt_lay_out_probed_operand(uint32_t *strides, const clt_probed_walk *shape,
                                   const uint32_t *sizes, uint32_t gap);

#endif
