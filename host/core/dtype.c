#include "core/dtype.h"

#include "base/error.h"
#include "kernels/elementwise/interpret.h"

#include <float.h>
#include <string.h>

_Static_assert((int)CLT_TAG_COUNT == CLT_DTYPE_COUNT && (int)CLT_TAG_u16 == CLT_UINT16 &&
                   (int)CLT_TAG_f16 == CLT_FLOAT16,
               "the kernels' tags follow clt_dtype");

const clt_dtype_facts clt_dtypes[CLT_DTYPE_COUNT] = {
    [CLT_BOOL] = {"bool", 1, CLT_KIND_BOOL, false, 1},
    [CLT_UINT8] = {"uint8", 1, CLT_KIND_INTEGER, false, UINT8_MAX},
    [CLT_INT8] = {"int8", 1, CLT_KIND_INTEGER, true, INT8_MAX},
    [CLT_INT16] = {"int16", 2, CLT_KIND_INTEGER, true, INT16_MAX},
    [CLT_INT32] = {"int32", 4, CLT_KIND_INTEGER, true, INT32_MAX},
    [CLT_INT64] = {"int64", 8, CLT_KIND_INTEGER, true, (double)INT64_MAX},
    [CLT_UINT16] = {"uint16", 2, CLT_KIND_INTEGER, false, UINT16_MAX},
    [CLT_UINT32] = {"uint32", 4, CLT_KIND_INTEGER, false, UINT32_MAX},
    [CLT_UINT64] = {"uint64", 8, CLT_KIND_INTEGER, false, (double)UINT64_MAX},
    [CLT_FLOAT16] = {"float16", 2, CLT_KIND_FLOAT, true, 65504},
    [CLT_BFLOAT16] = {"bfloat16", 2, CLT_KIND_FLOAT, true, 0x1.fep127},
    [CLT_FLOAT32] = {"float32", 4, CLT_KIND_FLOAT, true, FLT_MAX},
    [CLT_FLOAT64] = {"float64", 8, CLT_KIND_FLOAT, true, DBL_MAX},
};

static bool is_dtype(clt_dtype dtype) {
    return (unsigned)dtype < CLT_DTYPE_COUNT;
}

const char *clt_dtype_name(clt_dtype dtype) {
    return is_dtype(dtype) ? clt_dtypes[dtype].name : NULL;
}

size_t clt_dtype_size(clt_dtype dtype) {
    return is_dtype(dtype) ? (size_t)clt_item_size(dtype) : 0;
}

bool clt_dtype_is_float(clt_dtype dtype) {
    return is_dtype(dtype) && clt_kind_of(dtype) == CLT_KIND_FLOAT;
}

clt_status clt_dtype_from_name(clt_dtype *dtype, const char *name) {
    CLT_REQUIRE(dtype);
    CLT_REQUIRE(name);
    for (clt_dtype candidate = 0; candidate < CLT_DTYPE_COUNT; candidate++) {
        if (strcmp(name, clt_dtypes[candidate].name) == 0) {
            *dtype = candidate;
            return CLT_OK;
        }
    }
    return clt_fail(CLT_BAD_DTYPE,
                    "unknown dtype '%s'; the dtypes are bool, int8 to int64, uint8 to uint64, "
                    "float16, bfloat16, float32 and float64",
                    name);
}

clt_status clt_check_dtype(clt_dtype dtype) {
    return is_dtype(dtype) ? CLT_OK : clt_fail(CLT_BAD_DTYPE, "%d is not a dtype", (int)dtype);
}

clt_status clt_check_scalar(clt_scalar scalar, const char *name) {
    if (scalar.kind < CLT_SCALAR_BOOL || scalar.kind > CLT_SCALAR_FLOAT)
        return clt_fail(CLT_BAD_ARGUMENT, "%s must be a number", name);
    return CLT_OK;
}

bool clt_scalar_fits(clt_scalar value, clt_dtype dtype) {
    const clt_dtype_facts *facts = &clt_dtypes[dtype];
    const double number = clt_scalar_to_double(value);
    if (facts->kind == CLT_KIND_BOOL)
        return true;
    if (facts->kind == CLT_KIND_FLOAT)
        return !isfinite(number) || fabs(number) <= facts->largest;
    if (value.kind == CLT_SCALAR_UINT)
        return dtype == CLT_UINT64;
    const double unsigned_lowest = value.kind == CLT_SCALAR_FLOAT ? 0 : -facts->largest;
    return number <= facts->largest &&
           number >= (facts->is_signed ? -facts->largest - 1 : unsigned_lowest);
}

clt_value clt_value_of(clt_scalar scalar, clt_dtype dtype) {
    if (scalar.kind == CLT_SCALAR_FLOAT)
        return (clt_value){.u64 = clt_cast_f64(scalar.f, dtype)};
    if (scalar.kind == CLT_SCALAR_UINT)
        return (clt_value){.u64 = clt_cast_u64(scalar.u, dtype)};
    return (clt_value){.u64 = clt_cast_i64(scalar.i, dtype)};
}

double clt_scalar_to_double(clt_scalar scalar) {
    if (scalar.kind == CLT_SCALAR_FLOAT)
        return scalar.f;
    /* An integer beyond 2^53 is rounded. volatile keeps that between the two changes of state. */
    const clt_float_state callers_floats = clt_use_default_floats();
    const volatile clt_scalar integer = scalar;
    const volatile double rounded = clt_value_of(integer, CLT_FLOAT64).f64;
    clt_restore_floats(&callers_floats);
    return rounded;
}

clt_scalar clt_scalar_at(const void *elements, int64_t index, clt_dtype dtype) {
    const uint64_t bits = clt_load_bits(elements, index, dtype);
    if (dtype == CLT_BOOL)
        return clt_bool(bits);
    if (dtype == CLT_UINT64)
        return clt_uint(bits);
    if (clt_kind_of(dtype) == CLT_KIND_INTEGER)
        return clt_int((int64_t)clt_cast_bits(bits, dtype, CLT_INT64));
    return clt_float(clt_from_bits_f64(clt_cast_bits(bits, dtype, CLT_FLOAT64)));
}
