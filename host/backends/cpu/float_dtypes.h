/* Includes the template named by CLT_TEMPLATE once for each float dtype. */
#define CLT_TAG f16
#include CLT_TEMPLATE
#undef CLT_TAG
#define CLT_TAG bf16
#include CLT_TEMPLATE
#undef CLT_TAG
#define CLT_TAG f32
#include CLT_TEMPLATE
#undef CLT_TAG
#define CLT_TAG f64
#include CLT_TEMPLATE
#undef CLT_TAG
