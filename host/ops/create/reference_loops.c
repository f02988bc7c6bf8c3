/* The reference form of arange, for the host. */
#include "kernels/create/arange.h"

#define CLT_LOOP_FORM arange_reference
#define CLT_LOOP_DOMAIN CLT_DOMAIN_WIDTHS
#define CLT_LOOP_TEMPLATE "kernels/create/arange_of.h"
#include "backends/cpu/define_loop.h"
