/* The form that joins moments, for the host. Its template shares a function with that of the
 * moments, and so cannot be compiled in reference_loops.c. */
#include "kernels/statistics/statistics.h"

#define CLT_LOOP_FORM join_moments_reference
#define CLT_LOOP_DOMAIN CLT_DOMAIN_FLOAT
#define CLT_LOOP_TEMPLATE "kernels/statistics/join_moments_of.h"
#include "backends/cpu/define_loop.h"
