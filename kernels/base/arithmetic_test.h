/* A test of a driver's float arithmetic, which is compiled into every kernel and runs in a probe.
 *
 * A wrong rounding inside a kernel may show in only one result in a million, as when the result is
 * a 16-bit float or a comparison. A probe's data would miss it, but these expressions do not. */
#ifndef CLT_BASE_ARITHMETIC_TEST_H
#define CLT_BASE_ARITHMETIC_TEST_H

#include "kernels/base/signals.h"

#define CLT_BITS_OF_ONE 0x3f800000U

CLT_INLINE clt_u32 clt_flag_unless(float result, float expected, clt_u32 flag) {
    return clt_bits_of_f32(result) == clt_bits_of_f32(expected) ? 0 : flag;
}

/* `bits` is CLT_BITS_OF_ONE. Each operand is made from it, so that the compiler cannot know them.
 */
CLT_INLINE clt_u32 clt_test_arithmetic(clt_u32 bits) {
    const clt_u32 unknown_zero = bits ^ CLT_BITS_OF_ONE;
    const float root = clt_from_bits_f32(unknown_zero ^ 0x3f800800U);   /* 1 + 2^-12 */
    const float square = clt_from_bits_f32(unknown_zero ^ 0x3f801000U); /* rounded, by 2^-24 */
    const float large = clt_from_bits_f32(unknown_zero ^ 0x4e800000U);  /* 2^30 */
    const float five = clt_from_bits_f32(unknown_zero ^ 0x40a00000U);
    const float not_a_number = clt_from_bits_f32(unknown_zero ^ 0x7fc00000U);
    const float smallest_normal = clt_from_bits_f32(unknown_zero ^ 0x00800000U);

    clt_u32 flags = not_a_number != not_a_number ? 0 : CLT_NANS_ARE_IGNORED;
    flags |= clt_flag_unless(clt_fma_f32(root, root, -square), 0x1p-24f, CLT_FMA_IS_UNFUSED);
    flags |= clt_flag_unless(root * root - square, 0.0f, CLT_PRODUCTS_ARE_FUSED);
    flags |= clt_flag_unless(five + large - large, 0.0f, CLT_SUMS_ARE_REORDERED);
    flags |= clt_bits_of_f32(smallest_normal * 0.5f) ? 0 : CLT_DENORMALS_ARE_FLUSHED;
    if (CLT_EXACT_DIVISION)
        flags |= clt_flag_unless(five / 3.0f, 0x1.aaaaaap0f, CLT_DIVISION_IS_INEXACT);
    return flags;
}

#endif
