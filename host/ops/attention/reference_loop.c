/* The reference form of attention, for the host. */
#include "kernels/attention/pieces.h"

#define CLT_LOOP_FORM attention_reference
#define CLT_LOOP_DOMAIN CLT_DOMAIN_REAL
#define CLT_LOOP_TEMPLATE "kernels/attention/attention_of.h"
#include "backends/cpu/define_loop.h"
