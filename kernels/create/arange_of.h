/* Template: evenly spaced numbers. */
#include "kernels/create/arange.h"
#include "kernels/create/soft_float64.h"

/* For floats of up to 4 bytes. */
CLT_INLINE CLT_T CLT_FN(encode_float)(float value, clt_i64 kind) {
    if (sizeof(CLT_T) == 4)
        return (CLT_T)clt_bits_of_f32(value);
    return (CLT_T)(kind == CLT_RANGE_OF_BFLOAT16 ? clt_bf16_from_f32(value)
                                                 : clt_f16_from_f32(value));
}

/* Element number first + i. That comes in two parts, because a loop over an int vectorises. */
CLT_INLINE CLT_T CLT_FN(range_element)(const clt_range *range, clt_i64 kind, clt_i64 first, int i) {
    if (sizeof(CLT_T) == 1 || kind == CLT_RANGE_OF_INTEGERS)
        return (CLT_T)(range->start + (clt_u64)(first + i) * range->step);
#if CLT_HAS_FLOAT64
    const double distance = ((double)first + i) * clt_from_bits_f64(range->step);
    const double value = clt_from_bits_f64(range->start) + distance;
    if (sizeof(CLT_T) == sizeof value)
        return (CLT_T)clt_bits_of_f64(value);
    return CLT_FN(encode_float)((float)value, kind);
#else
    const clt_u64 bits = clt_soft_add(range->start, clt_soft_multiply(first + i, range->step));
    if (sizeof(CLT_T) == sizeof bits)
        return (CLT_T)bits;
    return CLT_FN(encode_float)(clt_soft_narrow(bits), kind);
#endif
}

CLT_FORM(CLT_FN(arange_reference), clt_arange_operands, clt_range, range) {
    ((CLT_GLOBAL CLT_T *)at.values)[number] = CLT_FN(range_element)(range, range->kind, number, 0);
    return 0;
}
