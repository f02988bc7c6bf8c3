/* Written by tools/fit_polynomials.py. Coefficients run from the highest power. */
#ifndef CLT_MATHS_POLYNOMIALS_H
#define CLT_MATHS_POLYNOMIALS_H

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
/* erf(x) = 1 - exp(x P(x) - x), for x > 0 */
#define CLT_ERF_f32                                                                        \
    0x1.31b3cep-17f, -0x1.e8a06ep-14f, 0x1.49ee8ap-11f, -0x1.b38cf8p-10f, 0x1.46ab74p-13f, \
        0x1.39d644p-6f, -0x1.a4facep-4f, -0x1.45f2f8p-1f, -0x1.06eba8p-3f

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
#define CLT_TWO_FIFTHS_f64 (0x1.999999999999ap-2)
#define CLT_TWO_FIFTHS_LOW_f64 (-0x1.999999999999ap-56)
/* exp(r) = 1 + r + r^2 P(r) */
#define CLT_EXP_f64                                                                                \
    0x1.1e48b98f190ecp-29, 0x1.af6db6aa3ad35p-26, 0x1.27e5aea4625dap-22, 0x1.71ddef1b9d617p-19,    \
        0x1.a01a013835466p-16, 0x1.a01a01b3e4d54p-13, 0x1.6c16c16c30321p-10, 0x1.111111110eb5ap-7, \
        0x1.5555555555502p-5, 0x1.555555555555cp-3, 0x1.p-1
/* log((1 + s) / (1 - s)) = 2 s + 2 s^3 / 3 + s^5 P(s^2) */
#define CLT_LOG_f64                                                                         \
    0x1.0e45a7c8fd896p-3, 0x1.0f7f99ebb3618p-3, 0x1.3b1eef592c6d9p-3, 0x1.745ce9d1ab194p-3, \
        0x1.c71c722d98102p-3, 0x1.2492492457b3ap-2, 0x1.9999999999b31p-2
/* log((1 + s) / (1 - s)) = 2 s + 2 s^3 / 3 + 2 s^5 / 5 + s^7 P(s^2) */
#define CLT_PRECISE_LOG_f64                                                                 \
    0x1.e7e3b44f6f3dbp-4, 0x1.de9e15a1533fcp-4, 0x1.111dd0ed14cbcp-3, 0x1.3b13782556ca5p-3, \
        0x1.745d17d791fbep-3, 0x1.c71c71c659c0dp-3, 0x1.24924924927cfp-2
/* sin(r) = r + r^3 P(r^2) */
#define CLT_SIN_f64                                                                              \
    0x1.5d711619f5f4bp-33, -0x1.ae5df30784a45p-26, 0x1.71de34e7590c2p-19, -0x1.a01a019b6efbp-13, \
        0x1.111111110f38bp-7, -0x1.5555555555546p-3
/* cos(r) = 1 + r^2 P(r^2) */
#define CLT_COS_f64                                                                               \
    -0x1.8f5957e8225ccp-37, 0x1.1ee935dbeb475p-29, -0x1.27e4f6d7edee6p-22, 0x1.a01a019ab24eep-16, \
        -0x1.6c16c16c13603p-10, 0x1.5555555555535p-5, -0x1.p-1
/* erf(x) = 1 - exp(x P(x) - x), for x > 0 */
#define CLT_ERF_f64                                                                                \
    0x1.e1400478b6759p-49, -0x1.54749c59a7deap-43, 0x1.be2a31681dd3bp-39, -0x1.66921471a025fp-35,  \
        0x1.89ae25745418ep-32, -0x1.35ee4fb22972bp-29, 0x1.62168369bbe2ap-27,                      \
        -0x1.1b3fedc63fc28p-25, 0x1.079debf233p-24, 0x1.69929b7d5b78fp-26, -0x1.3ae86b9a764c4p-21, \
        0x1.14541d9bb3046p-19, -0x1.a79f3b34510cp-19, -0x1.a6c7897c77195p-19,                      \
        0x1.effa9a9eb8a84p-16, -0x1.0e2bdf7ab0646p-14, -0x1.b2a5c2823e7d9p-16,                     \
        0x1.356653dad869bp-11, -0x1.bca6943584401p-10, 0x1.b6b6a432da25cp-13,                      \
        0x1.396685902cf09p-6, -0x1.a4f4e2a1a8b83p-4, -0x1.45f306dc9c8e1p-1, -0x1.06eba8214db68p-3

/* The bits of 2 / pi, with the binary point after the first word. */
#define CLT_TWO_OVER_PI_WORDS                                                                   \
    0x0000000000000000UL, 0xa2f9836e4e441529UL, 0xfc2757d1f534ddc0UL, 0xdb6295993c439041UL,     \
        0xfe5163abdebbc561UL, 0xb7246e3a424dd2e0UL, 0x06492eea09d1921cUL, 0xfe1deb1cb129a73eUL, \
        0xe88235f52ebb4484UL, 0xe99c7026b45f7e41UL, 0x3991d639835339f4UL, 0x9c845f8bbdf9283bUL, \
        0x1ff897ffde05980fUL, 0xef2f118b5a0a6d1fUL, 0x6d367ecf27cb09b7UL, 0x4f463f669e5fea2dUL, \
        0x7527bac7ebe5f17bUL, 0x3d0739f78a5292eaUL, 0x6bfb5fb11f8d5d08UL, 0x56033046fc7b6babUL

#endif
