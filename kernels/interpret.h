/* Runs a program on one element, choosing each step at run time. This is the host's reference
 * loop, and the OpenCL kernel for work too small to be worth compiling for. */
#ifndef CLT_INTERPRET_H
#define CLT_INTERPRET_H

#include "maths.h"
#include "steps.h"

CLT_INLINE int clt_tag_size(int dtype) {
    switch (dtype) {
#define CLT_SIZE_CASE(tag, kind, wide) \
    case CLT_TAG_##tag:                \
        return sizeof(clt_##tag);
        CLT_DTYPES(CLT_SIZE_CASE) /* NOLINT(bugprone-branch-clone) */
    default:
        return sizeof(clt_value);
    }
}

CLT_INLINE clt_value clt_load_value(CLT_GLOBAL const void *base, clt_i64 offset, int dtype) {
    clt_value value;
    value.u64 = 0;
    const int size = clt_tag_size(dtype);
    if (size == 1)
        value.u8 = ((CLT_GLOBAL const clt_u8 *)base)[offset];
    else if (size == 2)
        value.u16 = ((CLT_GLOBAL const clt_u16 *)base)[offset];
    else if (size == 4)
        value.u32 = ((CLT_GLOBAL const clt_u32 *)base)[offset];
    else
        value.u64 = ((CLT_GLOBAL const clt_u64 *)base)[offset];
    return value;
}

CLT_INLINE void clt_store_value(CLT_GLOBAL void *base, clt_i64 offset, int dtype, clt_value value) {
    const int size = clt_tag_size(dtype);
    if (size == 1)
        ((CLT_GLOBAL clt_u8 *)base)[offset] = value.u8;
    else if (size == 2)
        ((CLT_GLOBAL clt_u16 *)base)[offset] = value.u16;
    else if (size == 4)
        ((CLT_GLOBAL clt_u32 *)base)[offset] = value.u32;
    else
        ((CLT_GLOBAL clt_u64 *)base)[offset] = value.u64;
}

/* Every integer but a uint64 fits an int64, so four source types cover all casts. */
#define CLT_CAST_CASE(tag, kind, wide) \
    case CLT_TAG_##tag:                \
        result.tag = CLT_FROM(tag);    \
        break;

#define CLT_CAST_FUNCTION(name, type)                \
    CLT_INLINE clt_value name(type x, int dtype) {   \
        clt_value result;                            \
        result.u64 = 0;                              \
        switch (dtype) { CLT_DTYPES(CLT_CAST_CASE) } \
        return result;                               \
    }

#define CLT_FROM(tag) clt_##tag##_from_integer(x)
CLT_CAST_FUNCTION(clt_value_from_integer, clt_i64)
CLT_CAST_FUNCTION(clt_value_from_u64, clt_u64)
#undef CLT_FROM
#define CLT_FROM(tag) clt_##tag##_from_f32(x)
CLT_CAST_FUNCTION(clt_value_from_f32, clt_f32)
#undef CLT_FROM
#define CLT_FROM(tag) clt_##tag##_from_f64(x)
CLT_IF_FLOAT64(CLT_CAST_FUNCTION(clt_value_from_f64, clt_f64))
#undef CLT_FROM

CLT_NOINLINE clt_value clt_cast_value(clt_value value, int from, int to) {
#if CLT_HAS_FLOAT64
    if (from == CLT_TAG_f64)
        return clt_value_from_f64(value.f64, to);
#endif
    if (from == CLT_TAG_u64)
        return clt_value_from_u64(value.u64, to);

    clt_value wide = value;
#define CLT_WIDEN_integer(x) wide.i64 = (clt_i64)(x)
#define CLT_WIDEN_f32(x) wide.f32 = (x)
#define CLT_WIDEN_f64(x) wide.f64 = (x)
#define CLT_WIDEN_CASE(tag, kind, type)               \
    case CLT_TAG_##tag:                               \
        CLT_WIDEN_##kind(clt_widen_##tag(value.tag)); \
        break;
    switch (from) { CLT_DTYPES(CLT_WIDEN_CASE) }
    return from >= CLT_TAG_f16 ? clt_value_from_f32(wide.f32, to)
                               : clt_value_from_integer(wide.i64, to);
}

/* The context that CLT_APPLY_CASE gets is (prefix, signature), which these take apart. */
#define CLT_APPLY_PREFIX(prefix, signature) prefix
#define CLT_APPLY_ARGS(prefix, signature) CLT_ARGS_##signature
#define CLT_APPLY_TARGET(prefix, signature) result.CLT_RESULT_##signature
#define CLT_APPLY_ARG(index, tag) values[step.args[index]].tag
#define CLT_APPLY_CASE(tag, op)                                                         \
    case CLT_TAG_##tag:                                                                 \
        CLT_APPLY_TARGET op(tag) =                                                      \
            CLT_PASTE(CLT_APPLY_PREFIX op, tag)(CLT_APPLY_ARGS op(CLT_APPLY_ARG, tag)); \
        break;
/* The name is pasted at once, since some drivers define exp and the like as macros. */
#define CLT_APPLY_OP(code, name, signature, domain, form, cost)             \
    case CLT_STEP_##code:                                                   \
        switch (step.arg_dtype) {                                           \
            CLT_DOMAIN_##domain(CLT_APPLY_CASE, (clt_##name##_, signature)) \
        }                                                                   \
        break;

CLT_WORKER clt_value clt_apply_op(clt_step step, const clt_value *values, bool has_functions) {
    clt_value result;
    result.u64 = 0;
    switch (step.code) { CLT_ARITHMETIC_STEPS(CLT_APPLY_OP) }
    if (has_functions) {
        switch (step.code) { CLT_FUNCTION_STEPS(CLT_APPLY_OP) }
    }
    return result;
}

/* Where element number `number` is, for dims that run innermost first. */
CLT_INLINE clt_i64 clt_element_offset(clt_i64 number, int rank, const clt_i64 *sizes,
                                      const clt_i64 *strides) {
    clt_i64 offset = 0;
    for (int dim = 0; dim < rank - 1; dim++) {
        offset += number % sizes[dim] * strides[dim];
        number /= sizes[dim];
    }
    return offset + number * strides[rank - 1];
}

/* elements[k] points at operand k's element, and values has room for each step's. has_functions is
 * a constant, which leaves CLT_FUNCTION_STEPS out if false. Returns non-zero if a check failed. */
CLT_INLINE clt_u32 clt_interpret(const clt_step *steps, int step_count, const clt_value *scalars,
                                 CLT_GLOBAL clt_u8 *const *elements, clt_value *values,
                                 bool has_functions) {
    clt_u32 fault = 0;
    for (int i = 0; i < step_count; i++) {
        const clt_step step = steps[i];
        if (step.code == CLT_STEP_LOAD)
            values[i] = clt_load_value(elements[step.args[0]], 0, step.dtype);
        else if (step.code == CLT_STEP_SCALAR)
            values[i] = scalars[step.args[0]];
        else if (step.code == CLT_STEP_STORE)
            clt_store_value(elements[step.args[1]], 0, step.dtype, values[step.args[0]]);
        else if (step.code == CLT_STEP_CAST)
            values[i] = clt_cast_value(values[step.args[0]], step.arg_dtype, step.dtype);
        else
            values[i] = clt_apply_op(step, values, has_functions);
        if (step.code == CLT_STEP_IS_ZERO_DIVISOR)
            fault |= values[i].b8;
    }
    return fault;
}

#endif
