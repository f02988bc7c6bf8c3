/* The CPU form of attention, for one instruction set of the host. */
#include "kernels/attention/blocks_cpu.h"

#define CLT_LOOP_FORM attention_bands_cpu
#define CLT_LOOP_DOMAIN CLT_DOMAIN_REAL
#define CLT_LOOP_TEMPLATE "kernels/attention/bands_cpu_of.h"
#include "backends/cpu/define_loop.h"
