/* A plan as a kernel's argument, for RANK dims and OPERAND_COUNT operands. pack_plan in
 * host/opencl/elementwise.c writes it. Dims run innermost first, padded with size 1. */
typedef struct {
    long count;
    long rank;
    clt_scalars scalars;
    long offsets[OPERAND_COUNT];
    long sizes[RANK];
    clt_divider dividers[RANK];
    long strides[OPERAND_COUNT][RANK];
} NAMED(plan);
