/* Includes the template named by CLT_TEMPLATE once for each signed integer dtype. */
#define CLT_TAG i8
#include CLT_TEMPLATE
#undef CLT_TAG
#define CLT_TAG i16
#include CLT_TEMPLATE
#undef CLT_TAG
#define CLT_TAG i32
#include CLT_TEMPLATE
#undef CLT_TAG
#define CLT_TAG i64
#include CLT_TEMPLATE
#undef CLT_TAG
