/* Includes the template named by CLT_TEMPLATE once for every dtype that can be pooled. */

#ifndef CLT_POOL_TAGS
#define CLT_POOL_TAGS(X) \
    X(u8) X(i8) X(i16) X(i32) X(i64) X(u16) X(u32) X(u64) X(f16) X(bf16) X(f32) X(f64)
#endif

#include "backends/cpu/float_dtypes.h"
#include "backends/cpu/signed_dtypes.h"

#define CLT_TAG u8
#include CLT_TEMPLATE
#undef CLT_TAG
#define CLT_TAG u16
#include CLT_TEMPLATE
#undef CLT_TAG
#define CLT_TAG u32
#include CLT_TEMPLATE
#undef CLT_TAG
#define CLT_TAG u64
#include CLT_TEMPLATE
#undef CLT_TAG
