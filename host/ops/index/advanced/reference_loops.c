/* The reference form of scatter, for the host. */
#include "kernels/scatter/scatter.h"

#define CLT_LOOP_FORM scatter_reference
#define CLT_LOOP_DOMAIN CLT_DOMAIN_SCATTERED
#define CLT_LOOP_TEMPLATE "kernels/scatter/scatter_of.h"
#include "backends/cpu/define_loop.h"
