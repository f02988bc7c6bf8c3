/* The attention kernel: its plans, its probes, and the way to launch it. */
#ifndef CLT_OPS_ATTENTION_KERNEL_H
#define CLT_OPS_ATTENTION_KERNEL_H

#include "dispatch/probe.h"
#include "kernels/attention/pieces.h"

/* The operands of a launch. */
enum {
    CLT_ATTENTION_OUT,
    CLT_ATTENTION_QUERY,
    CLT_ATTENTION_KEY,
    CLT_ATTENTION_VALUE,
    CLT_ATTENTION_MASK,
    CLT_ATTENTION_STATES
};

/* kernel.c. `views` has an entry for each operand but the states; the mask's may be NULL. The
 * geometry's parts are chosen here. */
clt_status clt_launch_attention(const clt_attention *attention, const clt_view *const *views);

/* Gives the geometry one part, of all its keys. */
static inline void clt_attend_to_all_keys(clt_attention *attention) {
    attention->parts = 1;
    attention->part_keys = clt_round_up(attention->keys, CLT_ATTENTION_BLOCK);
}

static inline int64_t clt_count_queries(const clt_attention *attention) {
    return clt_count_heads(attention) * attention->queries;
}

/* cpu_plans.c */
bool clt_plan_few_queries(clt_grid *grid, const clt_launch *launch, const clt_processor *processor);
bool clt_plan_bands(clt_grid *grid, const clt_launch *launch, const clt_processor *processor);

/* gpu_plan.c */
void clt_define_attention_macros(FILE *out, const void *key);
bool clt_choose_attention_tile(clt_variant *variant, const clt_launch *launch,
                               const clt_processor *processor);
bool clt_plan_attention_tiles(clt_grid *grid, const clt_launch *launch,
                              const clt_processor *processor);
/* Whether there are too few tiles to keep the GPU busy, unless the blocks are done side by side. */
bool clt_gpu_needs_blocks_apart(const clt_attention *attention, const clt_processor *processor);

/* probes.c */
extern const clt_probes clt_attention_probes;

#endif
