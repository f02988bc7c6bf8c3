/* The reference forms of the random ops, for the host. */
#include "kernels/random/distributions.h"
#include "kernels/random/lottery.h"

/* NOLINTBEGIN(readability-duplicate-include) */

#define CLT_LOOP_FORM random_reference
#define CLT_LOOP_DOMAIN CLT_DOMAIN_RANDOM
#define CLT_LOOP_TEMPLATE "kernels/random/random_of.h"
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM tally_reference
#define CLT_LOOP_DOMAIN CLT_DOMAIN_LOTTERY
#define CLT_LOOP_TEMPLATE "kernels/random/tally_of.h"
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM lottery_reference
#define CLT_LOOP_DOMAIN CLT_DOMAIN_LOTTERY
#define CLT_LOOP_TEMPLATE "kernels/random/lottery_of.h"
#include "backends/cpu/define_loop.h"

/* NOLINTEND(readability-duplicate-include) */
