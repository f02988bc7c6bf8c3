/* The CPU form of arange, for one instruction set of the host. */
#include "kernels/create/arange.h"

#define CLT_LOOP_FORM arange_cpu
#define CLT_LOOP_DOMAIN CLT_DOMAIN_WIDTHS
#define CLT_LOOP_TEMPLATE "kernels/create/arange_cpu_of.h"
#include "backends/cpu/define_loop.h"
