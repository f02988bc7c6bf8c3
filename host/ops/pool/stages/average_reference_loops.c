/* The reference forms of an average's stages and slides, for the host. */
#include "kernels/pool/stages/stage.h"

#define CLT_POOL_SUMS 1

/* NOLINTBEGIN(readability-duplicate-include) */

#define CLT_LOOP_FORM average_stage_reference
#define CLT_LOOP_DOMAIN CLT_DOMAIN_AVERAGED
#define CLT_LOOP_TEMPLATE "kernels/pool/stages/slide_of.h"
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM average_slide_reference
#define CLT_LOOP_DOMAIN CLT_DOMAIN_AVERAGED
#include "backends/cpu/define_loop.h"

/* NOLINTEND(readability-duplicate-include) */
