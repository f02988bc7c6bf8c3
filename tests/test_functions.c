/* The typed functions of functions.h, on inputs that tell each from its neighbours and its
 * arguments from each other. The expected values are PyTorch's. */
#include "support/harness.h"

TEST(activations) {
    const clt_tensor *a = FLOATS(SHAPE(2), -1.5, 0.75);
    CLOSE(MADE_BY(clt_hardsigmoid, a), 0.25, 0.625);
    CLOSE(MADE_BY(clt_hardswish, a), -0.375, 0.46875);
    CLOSE(MADE_BY(clt_selu, a), -1.365814, 0.7880257);
    CLOSE(MADE_BY(clt_softsign, a), -0.6, 0.4285714);
    CLOSE(MADE_BY(clt_mish, a), -0.2980998, 0.6100184);
    CLOSE(MADE_BY(clt_logsigmoid, a), -1.701413, -0.386871);
    CLOSE(MADE_BY(clt_elu, a, clt_float(2.0)), -1.55374, 0.75);
    CLOSE(MADE_BY(clt_celu, a, clt_float(2.0)), -1.055267, 0.75);
    CLOSE(MADE_BY(clt_hardshrink, a, clt_float(1.0)), -1.5, 0);
    CLOSE(MADE_BY(clt_softshrink, a, clt_float(0.25)), -1.25, 0.5);
    CLOSE(MADE_BY(clt_softplus, a, clt_float(2.0), clt_float(1.0)), 0.02429368, 0.75);
    CLOSE(MADE_BY(clt_hardtanh, a, clt_float(-0.5), clt_float(0.25)), -0.5, 0.25);
    CLOSE(MADE_BY(clt_threshold, a, clt_float(0.5), clt_float(9.0)), 9, 0.75);
    CLOSE(MADE_BY(clt_elu, a, clt_none()), -0.7768698, 0.75);
    CLOSE(MADE_BY(clt_glu, a, 0), -1.018768);
    HOLDS(MADE_BY(clt_relu6, FLOATS(SHAPE(3), -1, 5, 7)), SHAPE(3), 0, 5, 6);
    HOLDS(MADE_BY(clt_prelu, FLOATS(SHAPE(1, 2, 2), -1), a), SHAPE(1, 2, 2), 1.5, 1.5, -0.75,
          -0.75);
    REFUSED(clt_threshold(slot(), a, clt_none(), clt_int(1)), CLT_BAD_ARGUMENT, "missing");
}

TEST(smooth_functions) {
    const clt_tensor *small = FLOATS(SHAPE(2), -0.25, 0.75);
    const clt_tensor *large = FLOATS(SHAPE(2), 1.25, 3);
    CLOSE(MADE_BY(clt_exp2, small), 0.8408964, 1.681793);
    CLOSE(MADE_BY(clt_expm1, small), -0.2211992, 1.117);
    CLOSE(MADE_BY(clt_log1p, small), -0.2876821, 0.5596158);
    CLOSE(MADE_BY(clt_erfc, small), 1.276326, 0.2888444);
    CLOSE(MADE_BY(clt_tan, small), -0.2553419, 0.9315965);
    CLOSE(MADE_BY(clt_asin, small), -0.2526802, 0.8480621);
    CLOSE(MADE_BY(clt_acos, small), 1.823477, 0.7227343);
    CLOSE(MADE_BY(clt_atan, small), -0.2449787, 0.6435011);
    CLOSE(MADE_BY(clt_sinh, small), -0.2526123, 0.8223167);
    CLOSE(MADE_BY(clt_cosh, small), 1.031413, 1.294683);
    CLOSE(MADE_BY(clt_asinh, small), -0.2474665, 0.6931472);
    CLOSE(MADE_BY(clt_atanh, small), -0.2554128, 0.9729551);
    CLOSE(MADE_BY(clt_deg2rad, small), -0.004363323, 0.01308997);
    CLOSE(MADE_BY(clt_rad2deg, FLOATS(SHAPE(1), 0.015625)), 0.8952466);
    CLOSE(MADE_BY(clt_log2, large), 0.3219281, 1.584962);
    CLOSE(MADE_BY(clt_log10, large), 0.09691001, 0.4771213);
    CLOSE(MADE_BY(clt_acosh, large), 0.6931472, 1.762747);
    CLOSE(MADE_BY(clt_logit, small, clt_float(0.125)), -1.94591, 1.098612);
    CLOSE(MADE_BY(clt_atan2, small, large), -0.1973956, 0.2449787);
    CLOSE(MADE_BY(clt_hypot, small, large), 1.274755, 3.092329);
    CLOSE(MADE_BY(clt_logaddexp, small, large), 1.451413, 3.100207);
}

TEST(arithmetic) {
    const clt_tensor *a = FLOATS(SHAPE(2), -1.5, 0.75);
    const clt_tensor *b = FLOATS(SHAPE(2), 2, -0.5);
    const clt_tensor *large = FLOATS(SHAPE(2), 1.25, 3);
    CLOSE(MADE_BY(clt_square, a), 2.25, 0.5625);
    CLOSE(MADE_BY(clt_frac, a), -0.5, 0.75);
    CLOSE(MADE_BY(clt_copysign, a, b), 1.5, -0.75);
    CLOSE(MADE_BY(clt_fmin, a, b), -1.5, -0.5);
    CLOSE(MADE_BY(clt_fmax, a, b), 2, 0.75);
    CLOSE(MADE_BY(clt_copysign_scalar, a, clt_float(-1.0)), -1.5, -0.75);
    CLOSE(MADE_BY(clt_clamp_min, a, clt_float(0.5)), 0.5, 0.75);
    CLOSE(MADE_BY(clt_clamp_max, a, clt_float(0.5)), -1.5, 0.5);
    CLOSE(MADE_BY(clt_lerp, a, b, large), 2.875, -3);
    CLOSE(MADE_BY(clt_lerp_scalar, a, b, clt_float(0.25)), -0.625, 0.4375);
    CLOSE(MADE_BY(clt_addcmul, a, large, b, clt_int(3)), 6, -3.75);
    CLOSE(MADE_BY(clt_addcdiv, a, large, b, clt_int(3)), 0.375, -17.25);
    SAME(MADE_BY(clt_signbit, FLOATS(SHAPE(2), -0.0, 0)), TENSOR(CLT_BOOL, SHAPE(2), 1, 0));
}

TEST(nan_to_num_replaces_each_element_once) {
    const clt_tensor *odd = FLOATS(SHAPE(4), NAN, INFINITY, -INFINITY, 5);
    HOLDS(MADE_BY(clt_nan_to_num, odd, clt_int(1), clt_int(2), clt_int(3)), SHAPE(4), 1, 2, 3, 5);
    HOLDS(MADE_BY(clt_nan_to_num, odd, clt_float(INFINITY), clt_float(NAN), clt_none()), SHAPE(4),
          INFINITY, NAN, -0x1.fffffep127, 5);
}

int main(void) {
    const struct CMUnitTest functions[] = {
        ENTRY(activations),
        ENTRY(smooth_functions),
        ENTRY(arithmetic),
        ENTRY(nan_to_num_replaces_each_element_once),
    };
    return RUN_TESTS(ON_HOST, functions) > 0;
}
