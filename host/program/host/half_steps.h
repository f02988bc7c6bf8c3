/* On the host, a cheap op on 16-bit floats would spend most of its time passing float32 from loop
 * to loop. So its casts are merged into it, giving a step whose dtype is the 16-bit one. */
#ifndef CLT_PROGRAM_HOST_HALF_STEPS_H
#define CLT_PROGRAM_HOST_HALF_STEPS_H

#include "program/program.h"

/* These steps have 16-bit loops. The columns are the first three of kernels/elementwise/steps.h:
 * X(CODE, name, SIGNATURE). */
#define CLT_HALF_STEPS(X)     \
    X(ADD, add, T_TT)         \
    X(SUB, sub, T_TT)         \
    X(MUL, mul, T_TT)         \
    X(DIVIDE, divide, T_TT)   \
    X(MINIMUM, minimum, T_TT) \
    X(MAXIMUM, maximum, T_TT) \
    X(NEG, neg, T_T)          \
    X(ABS, abs, T_T)          \
    X(RELU, relu, T_T)

static inline bool clt_is_half(clt_dtype dtype) {
    return dtype == CLT_FLOAT16 || dtype == CLT_BFLOAT16;
}

/* Gives the program itself if it has nothing to merge, and otherwise `merged`. */
const clt_program *clt_merge_half_steps(clt_program *merged, const clt_program *program);

#endif
