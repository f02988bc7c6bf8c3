/* The CPU form of attention for a few queries, for one instruction set of the host. */
#include "kernels/attention/blocks_cpu.h"

#define CLT_LOOP_FORM few_queries_cpu
#define CLT_LOOP_DOMAIN CLT_DOMAIN_REAL
#define CLT_LOOP_TEMPLATE "kernels/attention/few_queries_cpu_of.h"
#include "backends/cpu/define_loop.h"
