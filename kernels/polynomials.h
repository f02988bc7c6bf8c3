/* Written by tools/fit_polynomials.py. Coefficients run from the highest power. */
#ifndef CLT_POLYNOMIALS_H
#define CLT_POLYNOMIALS_H

/* Each constant is the sum of its parts. */
#define CLT_LOG2_E_f32 (0x1.715476p+0f)
#define CLT_LN_2_f32 (0x1.62e43p-1f)
#define CLT_LN_2_LOW_f32 (-0x1.05c61p-29f)
#define CLT_TWO_THIRDS_f32 (0x1.555556p-1f)
#define CLT_TWO_THIRDS_LOW_f32 (-0x1.555556p-26f)
#define CLT_TWO_OVER_PI_f32 (0x1.45f306p-1f)
#define CLT_HALF_PI_f32 (0x1.921fb6p+0f)
#define CLT_HALF_PI_LOW_f32 (-0x1.777a5cp-25f)
#define CLT_HALF_PI_LOWEST_f32 (-0x1.ee59dap-50f)
#define CLT_ROOT_HALF_f32 (0x1.6a09e6p-1f)
#define CLT_GELU_LINEAR_f32 (0x1.988454p+0f)
#define CLT_GELU_CUBIC_f32 (0x1.2444f2p-4f)
/* exp(r) = 1 + r + r^2 P(r) */
#define CLT_EXP_f32 0x1.6a30ecp-10f, 0x1.123beap-7f, 0x1.5558eep-5f, 0x1.55548ep-3f, 0x1.fffffcp-2f
/* log((1 + s) / (1 - s)) = 2 s + 2 s^3 / 3 + s^5 P(s^2) */
#define CLT_LOG_f32 0x1.df9f9ap-3f, 0x1.24528ap-2f, 0x1.999ap-2f
/* sin(r) = r + r^3 P(r^2) */
#define CLT_SIN_f32 -0x1.990df6p-13f, 0x1.1106a4p-7f, -0x1.555544p-3f
/* cos(r) = 1 + r^2 P(r^2) */
#define CLT_COS_f32 0x1.98f272p-16f, -0x1.6c0768p-10f, 0x1.55553cp-5f, -0x1.p-1f
/* erf(x) = x + x P(x^2), below 1 */
#define CLT_ERF_NEAR_f32                                                               \
    0x1.4ae4d2p-14f, -0x1.a485ecp-11f, 0x1.5419f6p-8f, -0x1.b7fbb4p-6f, 0x1.ce2d2p-4f, \
        -0x1.81273ep-2f, 0x1.06eba8p-3f
/* erf(x) = 1 - exp(P(x - 1)), from 1 */
#define CLT_ERF_FAR_f32                                                                 \
    0x1.6d5a76p-13f, -0x1.d4818p-10f, 0x1.429078p-7f, -0x1.53c62cp-5f, -0x1.afade6p-1f, \
        -0x1.51c9a6p+1f, -0x1.d97fcp+0f

/* Each constant is the sum of its parts. */
#define CLT_LOG2_E_f64 (0x1.71547652b82fep+0)
#define CLT_LN_2_f64 (0x1.62e42fefa39efp-1)
#define CLT_LN_2_LOW_f64 (0x1.abc9e3b39803fp-56)
#define CLT_TWO_THIRDS_f64 (0x1.5555555555555p-1)
#define CLT_TWO_THIRDS_LOW_f64 (0x1.5555555555555p-55)
#define CLT_TWO_OVER_PI_f64 (0x1.45f306dc9c883p-1)
#define CLT_HALF_PI_f64 (0x1.921fb54442d18p+0)
#define CLT_HALF_PI_LOW_f64 (0x1.1a62633145c07p-54)
#define CLT_HALF_PI_LOWEST_f64 (-0x1.f1976b7ed8fbcp-110)
#define CLT_ROOT_HALF_f64 (0x1.6a09e667f3bcdp-1)
#define CLT_GELU_LINEAR_f64 (0x1.9884533d43651p+0)
#define CLT_GELU_CUBIC_f64 (0x1.2444f2a4d8b4bp-4)
/* exp(r) = 1 + r + r^2 P(r) */
#define CLT_EXP_f64                                                                                \
    0x1.1e48b98f190ecp-29, 0x1.af6db6aa3ad35p-26, 0x1.27e5aea4625dap-22, 0x1.71ddef1b9d617p-19,    \
        0x1.a01a013835466p-16, 0x1.a01a01b3e4d54p-13, 0x1.6c16c16c30321p-10, 0x1.111111110eb5ap-7, \
        0x1.5555555555502p-5, 0x1.555555555555cp-3, 0x1.p-1
/* log((1 + s) / (1 - s)) = 2 s + 2 s^3 / 3 + s^5 P(s^2) */
#define CLT_LOG_f64                                                                         \
    0x1.0e45a7c8fd896p-3, 0x1.0f7f99ebb3618p-3, 0x1.3b1eef592c6d9p-3, 0x1.745ce9d1ab194p-3, \
        0x1.c71c722d98102p-3, 0x1.2492492457b3ap-2, 0x1.9999999999b31p-2
/* sin(r) = r + r^3 P(r^2) */
#define CLT_SIN_f64                                                                              \
    0x1.5d711619f5f4bp-33, -0x1.ae5df30784a45p-26, 0x1.71de34e7590c2p-19, -0x1.a01a019b6efbp-13, \
        0x1.111111110f38bp-7, -0x1.5555555555546p-3
/* cos(r) = 1 + r^2 P(r^2) */
#define CLT_COS_f64                                                                               \
    -0x1.8f5957e8225ccp-37, 0x1.1ee935dbeb475p-29, -0x1.27e4f6d7edee6p-22, 0x1.a01a019ab24eep-16, \
        -0x1.6c16c16c13603p-10, 0x1.5555555555535p-5, -0x1.p-1
/* erf(x) = x + x P(x^2), below 1 */
#define CLT_ERF_NEAR_f64                                                                          \
    -0x1.acdffb6fc91bap-31, 0x1.d784917c32fbfp-27, -0x1.5c16e253e8affp-23, 0x1.b9827ae38e44ap-20, \
        -0x1.f4ca9491089afp-17, 0x1.f9a2bf733761bp-14, -0x1.c02db072e9b1p-11,                     \
        0x1.565bccfa9a297p-8, -0x1.b82ce31206285p-6, 0x1.ce2f21a041017p-4, -0x1.812746b0379c2p-2, \
        0x1.06eba8214db68p-3
/* erf(x) = 1 - exp(P(x - 1)), from 1 */
#define CLT_ERF_FAR_f64                                                                            \
    -0x1.565ba970da765p-38, 0x1.0668b8f7b25ap-33, -0x1.6a9a5535772ccp-30, 0x1.24b5dead30a04p-27,   \
        -0x1.1ed6019a9132p-25, 0x1.f255af3529c13p-25, 0x1.b7d2523eae1a7p-23,                       \
        -0x1.1e24b6c0a8d15p-19, 0x1.4484749295df9p-17, -0x1.c852afcffe727p-16,                     \
        0x1.b92ddc6ad74e6p-16, 0x1.f1b04a6d24e1ep-13, -0x1.033f5a1275a0bp-9, 0x1.48c9d37fbca25p-7, \
        -0x1.5477f099b6a74p-5, -0x1.afabc11a2afdbp-1, -0x1.51c9b0006c21ap+1, -0x1.d97fbf27aa2a1p+0

/* The bits of 2 / pi, with the binary point after the first word. */
#define CLT_TWO_OVER_PI_WORDS                                                                   \
    0x0000000000000000UL, 0xa2f9836e4e441529UL, 0xfc2757d1f534ddc0UL, 0xdb6295993c439041UL,     \
        0xfe5163abdebbc561UL, 0xb7246e3a424dd2e0UL, 0x06492eea09d1921cUL, 0xfe1deb1cb129a73eUL, \
        0xe88235f52ebb4484UL, 0xe99c7026b45f7e41UL, 0x3991d639835339f4UL, 0x9c845f8bbdf9283bUL, \
        0x1ff897ffde05980fUL, 0xef2f118b5a0a6d1fUL, 0x6d367ecf27cb09b7UL, 0x4f463f669e5fea2dUL, \
        0x7527bac7ebe5f17bUL, 0x3d0739f78a5292eaUL, 0x6bfb5fb11f8d5d08UL, 0x56033046fc7b6babUL

#endif
