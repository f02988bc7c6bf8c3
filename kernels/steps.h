/* The steps that programs are made of. Each op's maths is in maths.h. */
#ifndef CLT_STEPS_H
#define CLT_STEPS_H

#include "dtypes.h"

/* X(CODE, name, arity, DOMAIN, FORM). DOMAIN lists the types it computes in (dtypes.h). FORM says
 * which functions it has for each, with T for the type:
 *   PLAIN      T clt_name_T(args)
 *   REPAIRED   that, and a branch-free T clt_name_fast_T(args, clt_u32 *unsure), whose answer
 *              counts only if it leaves *unsure at zero
 *   CHECK      bool clt_name_T(args), where true fails the call with CLT_ZERO_DIVISION */
#define CLT_STEP_OPS(X)                                  \
    X(ADD, add, 2, ANY, PLAIN)                           \
    X(ADD_SCALED, add_scaled, 3, ANY, PLAIN)             \
    X(SUB, sub, 2, NUMBER, PLAIN)                        \
    X(MINIMUM, minimum, 2, ANY, PLAIN)                   \
    X(MAXIMUM, maximum, 2, ANY, PLAIN)                   \
    X(FLOOR_DIVIDE, floor_divide, 2, NUMBER, REPAIRED)   \
    X(FLOOR_DIVIDE_BY, floor_divide_by, 3, INT32, PLAIN) \
    X(IS_ZERO_DIVISOR, is_zero_divisor, 1, INTEGER, CHECK)

#define CLT_STEP_ENUMERATOR(code, name, arity, domain, form) CLT_STEP_##code,
typedef enum {
    CLT_STEP_LOAD,   /* from the plan's operand args[0] */
    CLT_STEP_SCALAR, /* the program's scalar args[0] */
    CLT_STEP_STORE,  /* step args[0] to the plan's operand args[1] */
    CLT_STEP_CAST,   /* step args[0], from arg_dtype */
    CLT_STEP_OPS(CLT_STEP_ENUMERATOR) CLT_STEP_CODE_COUNT
} clt_step_code;

#define CLT_MAX_ARITY 3
#define CLT_MAX_STEPS 16
#define CLT_MAX_OPERANDS 4
#define CLT_MAX_SCALARS 4

/* An op's args are the numbers of earlier steps. */
typedef struct {
    clt_u8 code;
    clt_u8 dtype;
    clt_u8 arg_dtype;
    clt_u8 args[CLT_MAX_ARITY];
} clt_step;

/* ARG(0, context), ARG(1, context) and so on, for a call. */
#define CLT_ARGS_1(ARG, context) ARG(0, context)
#define CLT_ARGS_2(ARG, context) ARG(0, context), ARG(1, context)
#define CLT_ARGS_3(ARG, context) ARG(0, context), ARG(1, context), ARG(2, context)

#endif
