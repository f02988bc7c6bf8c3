/* Element types and scalars. */
#ifndef CLTENSOR_DTYPE_H
#define CLTENSOR_DTYPE_H

#include <cltensor/status.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* uint16, uint32 and uint64 can be stored, viewed, cast and pooled; arithmetic refuses them. */
typedef enum {
    CLT_BOOL,
    CLT_UINT8,
    CLT_INT8,
    CLT_INT16,
    CLT_INT32,
    CLT_INT64,
    CLT_UINT16,
    CLT_UINT32,
    CLT_UINT64,
    CLT_FLOAT16,
    CLT_BFLOAT16,
    CLT_FLOAT32,
    CLT_FLOAT64,
    CLT_DTYPE_COUNT
} clt_dtype;

/* PyTorch's name, such as "float32". NULL if dtype is not a dtype. */
CLT_API const char *clt_dtype_name(clt_dtype dtype);

/* Bytes per element. 0 if dtype is not a dtype. */
CLT_API size_t clt_dtype_size(clt_dtype dtype);

CLT_API bool clt_dtype_is_float(clt_dtype dtype);

CLT_API clt_status clt_dtype_from_name(clt_dtype *dtype, const char *name);

typedef enum {
    CLT_SCALAR_NONE, /* absent: the parameter takes its default */
    CLT_SCALAR_BOOL,
    CLT_SCALAR_INT,
    CLT_SCALAR_UINT, /* above INT64_MAX only; smaller values are CLT_SCALAR_INT */
    CLT_SCALAR_FLOAT
} clt_scalar_kind;

/* A number, as Python has them: its kind takes part in type promotion and its value does not. */
typedef struct {
    clt_scalar_kind kind;
    union {
        int64_t i; /* BOOL (0 or 1) and INT */
        uint64_t u;
        double f;
    };
} clt_scalar;

static inline clt_scalar clt_none(void) {
    clt_scalar scalar = {CLT_SCALAR_NONE, {0}};
    return scalar;
}

static inline clt_scalar clt_bool(bool value) {
    clt_scalar scalar = {CLT_SCALAR_BOOL, {value}};
    return scalar;
}

static inline clt_scalar clt_int(int64_t value) {
    clt_scalar scalar = {CLT_SCALAR_INT, {value}};
    return scalar;
}

static inline clt_scalar clt_uint(uint64_t value) {
    clt_scalar scalar = {value > INT64_MAX ? CLT_SCALAR_UINT : CLT_SCALAR_INT, {0}};
    scalar.u = value;
    return scalar;
}

static inline clt_scalar clt_float(double value) {
    clt_scalar scalar = {CLT_SCALAR_FLOAT, {0}};
    scalar.f = value;
    return scalar;
}

/* The nearest double. */
CLT_API double clt_scalar_to_double(clt_scalar scalar);

#endif
