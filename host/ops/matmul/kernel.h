/* The kernel of products and convolutions (kernels/matmul/product.h), and the parts it is made of.
 */
#ifndef CLT_OPS_MATMUL_KERNEL_H
#define CLT_OPS_MATMUL_KERNEL_H

#include "dispatch/probe.h"
#include "kernels/matmul/pieces.h"

enum { CLT_PRODUCT_OUT, CLT_PRODUCT_LEFT, CLT_PRODUCT_RIGHT, CLT_PRODUCT_BIAS };

/* kernel.c */

/* The views give only where each operand starts, and bias may be NULL. The dtype is a float or
 * int64. */
clt_status clt_launch_product(const clt_product *product, const clt_view *out, const clt_view *left,
                              const clt_view *right, const clt_view *bias);

/* Whether the positions of all the taps, padding included, fit in 31 bits with room to spare. */
bool clt_has_small_windows(const clt_product *product);

/* Elements from the first to the last of one matrix or image of right. */
int64_t clt_span_of_right(const clt_product *product);

static inline int64_t clt_count_outputs(const clt_product *product) {
    return product->outer * product->inner * product->rows * product->columns;
}

typedef bool clt_planner(clt_grid *grid, const clt_launch *launch, const clt_processor *processor);
typedef bool clt_specialiser(clt_variant *variant, const clt_launch *launch,
                             const clt_processor *processor);

/* cpu_plans.c */
clt_planner clt_plan_panels, clt_plan_few_rows_on_cpu, clt_plan_planar_depthwise,
    clt_plan_interleaved_depthwise;

/* gpu_plans.c */
clt_planner clt_plan_product_tiles, clt_plan_few_rows_on_gpu;
clt_specialiser clt_choose_product_tile, clt_choose_few_rows_layout;
void clt_define_product_macros(FILE *out, const void *key);
/* Whether a GPU would be left idle unless each block of the depth is an item of its own. */
bool clt_gpu_needs_split(const clt_product *product, const clt_processor *processor);

/* probes.c */
extern const clt_probes clt_product_probes, clt_add_blocks_probes;

#endif
