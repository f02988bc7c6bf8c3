/* The CPU form of a channels-last depthwise convolution, for one instruction set of the host. */
#include "kernels/matmul/pieces_cpu.h"
#include "kernels/matmul/vectors_cpu.h"

#define CLT_LOOP_FORM interleaved_depthwise_cpu
#define CLT_LOOP_DOMAIN CLT_DOMAIN_REAL
#define CLT_LOOP_TEMPLATE "kernels/matmul/interleaved_depthwise_cpu_of.h"
#include "backends/cpu/define_loop.h"
