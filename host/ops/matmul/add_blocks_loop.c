/* The sum of a product's blocks, for the host. */
#include "kernels/matmul/add_blocks.h"

#define CLT_LOOP_FORM add_blocks_reference
#define CLT_LOOP_DOMAIN CLT_DOMAIN_PRODUCT
#define CLT_LOOP_TEMPLATE "kernels/matmul/add_blocks_of.h"
#include "backends/cpu/define_loop.h"
