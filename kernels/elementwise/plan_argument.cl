/* A plan as a kernel's argument, for RANK dims, OPERAND_COUNT operands and SCALAR_COUNT scalars.
 * host/program/device/parameters.c writes it. Dims run innermost first, padded with size 1. */
typedef struct {
    ulong bits[SCALAR_COUNT];
} NAMED(scalars);

typedef struct {
    LAUNCH_FIELDS
    long count;
    long rank;
    NAMED(scalars) scalars;
    long sizes[RANK];
    clt_divider dividers[RANK];
    long strides[OPERAND_COUNT][RANK];
} NAMED(plan);
