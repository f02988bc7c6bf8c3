/* The CPU form of the random numbers, for one instruction set of the host. */
#include "kernels/random/distributions.h"

#define CLT_LOOP_FORM random_cpu
#define CLT_LOOP_DOMAIN CLT_DOMAIN_RANDOM
#define CLT_LOOP_TEMPLATE "kernels/random/random_cpu_of.h"
#include "backends/cpu/define_loop.h"
