/* Written by tools/fit_polynomials.py. Coefficients run from the highest power. */
#ifndef CLT_MATHS_POLYNOMIALS_H
#define CLT_MATHS_POLYNOMIALS_H

/* Each constant is the sum of its parts. */
#define CLT_LOG2_E_f32 (0x1.715476p+0f)
#define CLT_LOG2_E_LOW_f32 (0x1.4ae0cp-26f)
#define CLT_LOG10_E_f32 (0x1.bcb7b2p-2f)
#define CLT_LOG10_E_LOW_f32 (-0x1.5b235ep-27f)
#define CLT_LOG10_2_f32 (0x1.344136p-2f)
#define CLT_LOG10_2_LOW_f32 (-0x1.ec10cp-27f)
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
/* log(1 + x) = x + x^2 P(x), for x from 0 to 1 */
#define CLT_LOG1P_f32                                                                  \
    -0x1.b2f596p-9f, 0x1.4b083cp-6f, -0x1.d86328p-5f, 0x1.b579c4p-4f, -0x1.3a7a82p-3f, \
        0x1.935cap-3f, -0x1.ff26ep-3f, 0x1.554dfp-2f, -0x1.ffffd2p-2f
/* atan(x) = x + x^3 P(x^2), for x up to 1 */
#define CLT_ATAN_f32                                                                  \
    0x1.85e29cp-9f, -0x1.0faa7cp-6f, 0x1.64ca5ap-5f, -0x1.36801ap-4f, 0x1.b568ccp-4f, \
        -0x1.231b64p-3f, 0x1.997adcp-3f, -0x1.5554e6p-2f
/* asin(x) = x + x^3 P(x^2), for x up to 1 / 2 */
#define CLT_ASIN_f32 0x1.59dac6p-5f, 0x1.8ba25ap-6f, 0x1.748c64p-5f, 0x1.33014ep-4f, 0x1.5555cap-3f
/* erfc(x) = exp(-x^2) / (1 + x P((x - 3) / (x + 3))), for x > 0 */
#define CLT_ERFC_f32                                                                       \
    -0x1.1dd03ep-12f, -0x1.3ac58p-10f, 0x1.a160dep-12f, 0x1.045d2cp-8f, -0x1.16783ep-8f,   \
        -0x1.00a6c4p-7f, 0x1.9d49b2p-6f, -0x1.2ea856p-7f, -0x1.985faep-4f, 0x1.583ceap-2f, \
        0x1.8762dap+0f

/* Each constant is the sum of its parts. */
#define CLT_LOG2_E_f64 (0x1.71547652b82fep+0)
#define CLT_LOG2_E_LOW_f64 (0x1.777d0ffda0d24p-56)
#define CLT_LOG10_E_f64 (0x1.bcb7b1526e50ep-2)
#define CLT_LOG10_E_LOW_f64 (0x1.95355baaafad3p-57)
#define CLT_LOG10_2_f64 (0x1.34413509f79ffp-2)
#define CLT_LOG10_2_LOW_f64 (-0x1.9dc1da994fd21p-59)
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
/* log(1 + x) = x + x^2 P(x), for x from 0 to 1 */
#define CLT_LOG1P_f64                                                                             \
    0x1.a8f775c5a184cp-16, -0x1.31ef2ca018f05p-12, 0x1.a25081710f4cfp-10, -0x1.6b46070d82bfdp-8,  \
        0x1.c57696accb38ep-7, -0x1.b62c5b22d2eccp-6, 0x1.5a85c60bd91edp-5, -0x1.d70e6f8ea9c28p-5, \
        0x1.202cfc03ea57cp-4, -0x1.4b01a0e0e7cf3p-4, 0x1.712dc23d247f6p-4, -0x1.98d2865594663p-4, \
        0x1.c6f6a43def80fp-4, -0x1.fffa8b13986f9p-4, 0x1.2491feccf8386p-3, -0x1.55554fbd252b2p-3, \
        0x1.99999951e5f4ep-3, -0x1.fffffffdd3c7ap-3, 0x1.555555555102bp-2, -0x1.fffffffffff9fp-2
/* atan(x) = x + x^3 P(x^2), for x up to 1 */
#define CLT_ATAN_f64                                                                              \
    0x1.c4a0580f67011p-17, -0x1.44a229446740ep-13, 0x1.ba3aa87b4898bp-11, -0x1.7ea4dde450a8ap-9,  \
        0x1.dc02e6e6a1e1bp-8, -0x1.ca96723da73acp-7, 0x1.69d7d7cd596a6p-6, -0x1.eb489fca9844p-6,  \
        0x1.2c97eb7ecb2d4p-5, -0x1.59d7d9c51b87ap-5, 0x1.82eea574fe29ep-5, -0x1.ae644a3de13e2p-5, \
        0x1.e1bcf6ffb839fp-5, -0x1.110e6d8277a28p-4, 0x1.3b136a15133fbp-4, -0x1.745d11faf4e6dp-4, \
        0x1.c71c718423d89p-4, -0x1.2492492392271p-3, 0x1.9999999995ae3p-3, -0x1.555555555552ap-2
/* asin(x) = x + x^3 P(x^2), for x up to 1 / 2 */
#define CLT_ASIN_f64                                                                            \
    0x1.05cecfd5ed46dp-5, -0x1.0af652e9603fp-6, 0x1.40b2f14b64ca7p-6, 0x1.aab1ec7e94438p-8,     \
        0x1.8ee4e163ed005p-7, 0x1.c6f87371f9adcp-7, 0x1.1c6c2859558c4p-6, 0x1.6e89ef6dbd6dep-6, \
        0x1.f1c72c6dea31dp-6, 0x1.6db6db41d186p-5, 0x1.333333336f8d3p-4, 0x1.5555555555387p-3
/* erfc(x) = exp(-x^2) / (1 + x P((x - 3) / (x + 3))), for x > 0 */
#define CLT_ERFC_f64                                                                               \
    0x1.74015d33c9dc8p-26, 0x1.363c230740a62p-26, -0x1.78bb952e3237fp-23, -0x1.10bdca85259d9p-24,  \
        0x1.b53f8fec5eba3p-21, -0x1.fce1ac7808173p-23, -0x1.7846586086705p-19,                     \
        0x1.a2a71bfb6d3cfp-19, 0x1.e37cfb2307b91p-18, -0x1.1f13f231462b4p-16,                      \
        -0x1.54d9c507b16cfp-17, 0x1.17ea1b50961p-14, -0x1.85227c8f099fap-16,                       \
        -0x1.a0a1a29b70f18p-13, 0x1.06fe8013a9a64p-12, 0x1.a872da2f99f4cp-12,                      \
        -0x1.359abf30c117ep-10, -0x1.92d16adabba5fp-14, 0x1.fa4660b378bc8p-9,                      \
        -0x1.0d05163113676p-8, -0x1.fef6a9d70dddcp-8, 0x1.9cfbd03cb6ce9p-6, -0x1.2ec6a76d0f88ep-7, \
        -0x1.985ebc57f3184p-4, 0x1.583cf0fca2e6bp-2, 0x1.8762d9a338a0dp+0

/* The bits of 2 / pi, with the binary point after the first word. */
#define CLT_TWO_OVER_PI_WORDS                                                                   \
    0x0000000000000000UL, 0xa2f9836e4e441529UL, 0xfc2757d1f534ddc0UL, 0xdb6295993c439041UL,     \
        0xfe5163abdebbc561UL, 0xb7246e3a424dd2e0UL, 0x06492eea09d1921cUL, 0xfe1deb1cb129a73eUL, \
        0xe88235f52ebb4484UL, 0xe99c7026b45f7e41UL, 0x3991d639835339f4UL, 0x9c845f8bbdf9283bUL, \
        0x1ff897ffde05980fUL, 0xef2f118b5a0a6d1fUL, 0x6d367ecf27cb09b7UL, 0x4f463f669e5fea2dUL, \
        0x7527bac7ebe5f17bUL, 0x3d0739f78a5292eaUL, 0x6bfb5fb11f8d5d08UL, 0x56033046fc7b6babUL

#endif
