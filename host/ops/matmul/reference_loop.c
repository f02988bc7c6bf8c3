/* The reference form of a product, for the host. */
#include "kernels/matmul/product.h"

#define CLT_LOOP_FORM product_reference
#define CLT_LOOP_DOMAIN CLT_DOMAIN_PRODUCT
#define CLT_LOOP_TEMPLATE "kernels/matmul/product_of.h"
#include "backends/cpu/define_loop.h"
