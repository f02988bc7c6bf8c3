/* The CPU form of a product, for one instruction set of the host. */
#include "kernels/matmul/pieces_cpu.h"
#include "kernels/matmul/tile_cpu.h"

#define CLT_LOOP_FORM product_cpu
#define CLT_LOOP_DOMAIN CLT_DOMAIN_REAL
#define CLT_LOOP_TEMPLATE "kernels/matmul/product_cpu_of.h"
#include "backends/cpu/define_loop.h"
