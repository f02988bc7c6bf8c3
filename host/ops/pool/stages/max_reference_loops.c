/* The reference forms of max-pool's stages and slides, for the host. */
#include "kernels/pool/stages/stage.h"

#define CLT_POOL_SUMS 0

/* NOLINTBEGIN(readability-duplicate-include) */

#define CLT_LOOP_FORM max_stage_reference
#define CLT_LOOP_DOMAIN CLT_DOMAIN_MAX_POOLED
#define CLT_LOOP_TEMPLATE "kernels/pool/stages/slide_of.h"
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM max_slide_reference
#define CLT_LOOP_DOMAIN CLT_DOMAIN_MAX_POOLED
#include "backends/cpu/define_loop.h"

/* NOLINTEND(readability-duplicate-include) */
