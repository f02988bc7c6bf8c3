/* Runs a program on one element, choosing each step at run time. This is the host's reference
 * loop, and the OpenCL kernel for work too small to be worth compiling for. */
#ifndef CLT_ELEMENTWISE_INTERPRET_H
#define CLT_ELEMENTWISE_INTERPRET_H

#include "kernels/elementwise/steps.h"
#include "kernels/maths/maths.h"

CLT_INLINE int clt_tag_size(int dtype) {
    switch (dtype) {
#define CLT_SIZE_CASE(tag, kind, wide) \
    case CLT_TAG_##tag:                \
        return sizeof(clt_##tag);
        CLT_DTYPES(CLT_SIZE_CASE) /* NOLINT(bugprone-branch-clone) */
    default:
        return sizeof(clt_u64);
    }
}

CLT_INLINE clt_u64 clt_load_bits(CLT_GLOBAL const void *base, clt_i64 offset, int dtype) {
    const int size = clt_tag_size(dtype);
    if (size == 1)
        return ((CLT_GLOBAL const clt_u8 *)base)[offset];
    if (size == 2)
        return ((CLT_GLOBAL const clt_u16 *)base)[offset];
    if (size == 4)
        return ((CLT_GLOBAL const clt_u32 *)base)[offset];
    return ((CLT_GLOBAL const clt_u64 *)base)[offset];
}

CLT_INLINE void clt_store_bits(CLT_GLOBAL void *base, clt_i64 offset, int dtype, clt_u64 bits) {
    const int size = clt_tag_size(dtype);
    if (size == 1)
        ((CLT_GLOBAL clt_u8 *)base)[offset] = (clt_u8)bits;
    else if (size == 2)
        ((CLT_GLOBAL clt_u16 *)base)[offset] = (clt_u16)bits;
    else if (size == 4)
        ((CLT_GLOBAL clt_u32 *)base)[offset] = (clt_u32)bits;
    else
        ((CLT_GLOBAL clt_u64 *)base)[offset] = bits;
}

/* These cast x to a dtype, and return the result's bits. Every integer but a uint64 fits an int64,
 * so four source types cover all casts. As one function, they would spill registers on AMD GPUs. */
#define CLT_CAST_CASE(tag, kind, wide)           \
    case CLT_TAG_##tag:                          \
        bits = clt_bits_of_##tag(CLT_FROM(tag)); \
        break;

#define CLT_CAST_FUNCTION(name, type)                \
    CLT_NOINLINE clt_u64 name(type x, int dtype) {   \
        clt_u64 bits = 0;                            \
        switch (dtype) { CLT_DTYPES(CLT_CAST_CASE) } \
        return bits;                                 \
    }

#define CLT_FROM(tag) clt_##tag##_from_integer(x)
CLT_CAST_FUNCTION(clt_cast_i64, clt_i64)
CLT_CAST_FUNCTION(clt_cast_u64, clt_u64)
#undef CLT_FROM
#define CLT_FROM(tag) clt_##tag##_from_f32(x)
CLT_CAST_FUNCTION(clt_cast_f32, clt_f32)
#undef CLT_FROM
#define CLT_FROM(tag) clt_##tag##_from_f64(x)
CLT_IF_FLOAT64(CLT_CAST_FUNCTION(clt_cast_f64, clt_f64))
#undef CLT_FROM

CLT_INLINE clt_u64 clt_cast_bits(clt_u64 bits, int from, int to) {
#if CLT_HAS_FLOAT64
    if (from == CLT_TAG_f64)
        return clt_cast_f64(clt_from_bits_f64(bits), to);
#endif
    if (from == CLT_TAG_u64)
        return clt_cast_u64(bits, to);

    clt_i64 integer = 0;
    clt_f32 real = 0;
#define CLT_WIDEN_integer(x) integer = (clt_i64)(x)
#define CLT_WIDEN_f32(x) real = (x)
#define CLT_WIDEN_f64(x) /* float64 has returned above */
#define CLT_WIDEN_CASE(tag, kind, type)                               \
    case CLT_TAG_##tag:                                               \
        CLT_WIDEN_##kind(clt_widen_##tag(clt_from_bits_##tag(bits))); \
        break;
    switch (from) { CLT_DTYPES(CLT_WIDEN_CASE) }
    return from >= CLT_TAG_f16 ? clt_cast_f32(real, to) : clt_cast_i64(integer, to);
}

/* The context that CLT_APPLY_CASE gets is (prefix, signature), which these take apart. */
#define CLT_APPLY_PREFIX(prefix, signature) prefix
#define CLT_APPLY_ARGS(prefix, signature) CLT_ARGS_##signature
#define CLT_APPLY_RESULT(prefix, signature) CLT_RESULT_##signature
#define CLT_APPLY_ARG(index, tag) clt_from_bits_##tag(values[step.args[index]])
#define CLT_APPLY_CASE(tag, op)                                                          \
    case CLT_TAG_##tag:                                                                  \
        result = CLT_PASTE(clt_bits_of_, CLT_APPLY_RESULT op(tag))(                      \
            CLT_PASTE(CLT_APPLY_PREFIX op, tag)(CLT_APPLY_ARGS op(CLT_APPLY_ARG, tag))); \
        break;
/* The name is pasted at once, since some drivers define exp and the like as macros. */
#define CLT_APPLY_OP(code, name, signature, domain, kind, cost)             \
    case CLT_STEP_##code:                                                   \
        switch (step.arg_dtype) {                                           \
            CLT_DOMAIN_##domain(CLT_APPLY_CASE, (clt_##name##_, signature)) \
        }                                                                   \
        break;

CLT_WORKER clt_u64 clt_apply_op(clt_step step, const clt_u64 *values, int step_lists) {
    clt_u64 result = 0;
    switch (step.code) { CLT_ARITHMETIC_STEPS(CLT_APPLY_OP) }
    if (step_lists & CLT_WITH_FUNCTIONS) {
        switch (step.code) { CLT_FUNCTION_STEPS(CLT_APPLY_OP) }
    }
    if (step_lists & CLT_WITH_EXPONENTIALS) {
        switch (step.code) { CLT_EXPONENTIAL_STEPS(CLT_APPLY_OP) }
    }
    if (step_lists & CLT_WITH_TRIGONOMETRY) {
        switch (step.code) { CLT_TRIGONOMETRIC_STEPS(CLT_APPLY_OP) }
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

/* elements[k] points at operand k's element, and values has room for each step's bits.
 * step_lists is a constant, with a bit for each list of functions to compile in. Returns non-zero
 * if a check failed. */
CLT_INLINE clt_u32 clt_interpret(const clt_step *steps, int step_count, const clt_u64 *scalars,
                                 CLT_GLOBAL clt_u8 *const *elements, clt_u64 *values,
                                 int step_lists) {
    clt_u32 fault = 0;
    for (int i = 0; i < step_count; i++) {
        const clt_step step = steps[i];
        if (step.code == CLT_STEP_LOAD)
            values[i] = clt_load_bits(elements[step.args[0]], 0, step.dtype);
        else if (step.code == CLT_STEP_SCALAR)
            values[i] = scalars[step.args[0]];
        else if (step.code == CLT_STEP_STORE)
            clt_store_bits(elements[step.args[1]], 0, step.dtype, values[step.args[0]]);
        else if (step.code == CLT_STEP_CAST)
            values[i] = clt_cast_bits(values[step.args[0]], step.arg_dtype, step.dtype);
        else
            values[i] = clt_apply_op(step, values, step_lists);
        if (step.code == CLT_STEP_IS_ZERO_DIVISOR)
            fault |= (clt_u32)values[i];
    }
    return fault;
}

#endif
