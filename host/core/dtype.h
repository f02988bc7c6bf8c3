/* Facts about dtypes, and conversions between scalars and elements. */
#ifndef CLT_CORE_DTYPE_H
#define CLT_CORE_DTYPE_H

#include "kernels/base/dtypes.h"

#include <cltensor/dtype.h>

/* One element of any dtype. u64 is its bits, as kernels take them. */
#define CLT_VALUE_MEMBER(tag, kind, wide) clt_##tag tag;
typedef union {
    CLT_DTYPES(CLT_VALUE_MEMBER)
} clt_value;

/* In order of rank. */
typedef enum { CLT_KIND_BOOL, CLT_KIND_INTEGER, CLT_KIND_FLOAT } clt_kind;

typedef struct {
    const char *name;
    int size;
    clt_kind kind;
    bool is_signed;
    double largest; /* finite value */
} clt_dtype_facts;

extern const clt_dtype_facts clt_dtypes[CLT_DTYPE_COUNT];

static inline int clt_item_size(clt_dtype dtype) {
    return clt_dtypes[dtype].size;
}

static inline clt_kind clt_kind_of(clt_dtype dtype) {
    return clt_dtypes[dtype].kind;
}

/* The 16-bit floats compute in float32; every other dtype in itself. */
static inline clt_dtype clt_compute_dtype(clt_dtype dtype) {
    return dtype == CLT_FLOAT16 || dtype == CLT_BFLOAT16 ? CLT_FLOAT32 : dtype;
}

clt_status clt_check_dtype(clt_dtype dtype);

/* Refuses a scalar that is absent or of no known kind. */
clt_status clt_check_scalar(clt_scalar scalar, const char *name);

/* PyTorch's test of range, which lets a negative integer wrap into an unsigned dtype. */
bool clt_scalar_fits(clt_scalar value, clt_dtype dtype);

/* Converts as a cast does. */
clt_value clt_value_of(clt_scalar scalar, clt_dtype dtype);

/* Exact. */
clt_scalar clt_scalar_at(const void *elements, int64_t index, clt_dtype dtype);

#endif
