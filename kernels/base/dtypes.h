/* The dtypes as the kernels know them: a short tag each, since OpenCL C owns names like int8. */
#ifndef CLT_BASE_DTYPES_H
#define CLT_BASE_DTYPES_H

#include "kernels/base/dialect.h"

typedef clt_u8 clt_b8; /* any non-zero byte is true */
typedef clt_u16 clt_f16;
typedef clt_u16 clt_bf16;
typedef float clt_f32;

#if CLT_HAS_FLOAT64
typedef double clt_f64;
#define CLT_IF_FLOAT64(code) code
#else
#define CLT_IF_FLOAT64(code)
#endif

/* X(tag, kind, wide type): an element widens, exactly, to its wide type, and a cast converts from
 * there by the rule for that kind. The order is clt_dtype's. */
#define CLT_DTYPES(X)        \
    X(b8, integer, clt_u8)   \
    X(u8, integer, clt_u8)   \
    X(i8, integer, clt_i8)   \
    X(i16, integer, clt_i16) \
    X(i32, integer, clt_i32) \
    X(i64, integer, clt_i64) \
    X(u16, integer, clt_u16) \
    X(u32, integer, clt_u32) \
    X(u64, integer, clt_u64) \
    X(f16, f32, clt_f32)     \
    X(bf16, f32, clt_f32)    \
    X(f32, f32, clt_f32)     \
    CLT_IF_FLOAT64(X(f64, f64, clt_f64))

#define CLT_TAG_ENUMERATOR(tag, kind, wide) CLT_TAG_##tag,
enum { CLT_DTYPES(CLT_TAG_ENUMERATOR) CLT_TAG_COUNT };

/* Kernels keep an element of any dtype as its bits, in the low end of an integer. They use no
 * union, because Mesa 25.0 miscompiles copies of one. dialect.h has these two functions for f32 and
 * f64. */
#define CLT_INTEGER_BITS(tag, unsigned_type)                       \
    CLT_INLINE unsigned_type clt_bits_of_##tag(clt_##tag value) {  \
        return (unsigned_type)value;                               \
    }                                                              \
    CLT_INLINE clt_##tag clt_from_bits_##tag(unsigned_type bits) { \
        return (clt_##tag)bits;                                    \
    }
CLT_INTEGER_BITS(b8, clt_u8)
CLT_INTEGER_BITS(u8, clt_u8)
CLT_INTEGER_BITS(i8, clt_u8)
CLT_INTEGER_BITS(u16, clt_u16)
CLT_INTEGER_BITS(i16, clt_u16)
CLT_INTEGER_BITS(f16, clt_u16)
CLT_INTEGER_BITS(bf16, clt_u16)
CLT_INTEGER_BITS(u32, clt_u32)
CLT_INTEGER_BITS(i32, clt_u32)
CLT_INTEGER_BITS(u64, clt_u64)
CLT_INTEGER_BITS(i64, clt_u64)

/* The types that ops compute in, as X(tag, context). The 16-bit floats compute in f32. */
#define CLT_DOMAIN_INT32(X, context) X(i32, context)
#define CLT_DOMAIN_INTEGER(X, context) \
    X(u8, context) X(i8, context) X(i16, context) X(i32, context) X(i64, context)
#define CLT_DOMAIN_FLOAT(X, context) X(f32, context) CLT_IF_FLOAT64(X(f64, context))
#define CLT_DOMAIN_NUMBER(X, context) CLT_DOMAIN_INTEGER(X, context) CLT_DOMAIN_FLOAT(X, context)
#define CLT_DOMAIN_BITS(X, context) X(b8, context) CLT_DOMAIN_INTEGER(X, context)
#define CLT_DOMAIN_ANY(X, context) X(b8, context) CLT_DOMAIN_NUMBER(X, context)
#define CLT_DOMAIN_BOOL(X, context) X(b8, context)
#define CLT_DOMAIN_FLOAT32(X, context) X(f32, context)
#define CLT_DOMAIN_REAL(X, context) X(f16, context) X(bf16, context) CLT_DOMAIN_FLOAT(X, context)
/* A kernel that only orders or moves elements takes every dtype as the signed integer of its size.
 */
#define CLT_DOMAIN_WIDTHS(X, context) X(i8, context) X(i16, context) X(i32, context) X(i64, context)

#endif
