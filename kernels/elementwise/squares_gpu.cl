/* Elementwise for a GPU when an input is transposed. A work-group takes a square of dims 0 and 1,
 * SIDE elements each way. An input with access TRANSPOSED is read along dim 1 and turned in local
 * memory; the rest are read along dim 0. Counts and offsets fit 31 bits. */
#include "kernels/elementwise/element.cl"

#define ROUNDS (SIDE * SIDE / GROUP_SIZE)

#define SQUARE_MOVE(k, tag, access, packet) operand##k += position * (uint)plan.strides[k][dim];
#define SQUARE_AT(k, column, row) \
    operand##k[(column) * (uint)plan.strides[k][0] + (row) * (uint)plan.strides[k][1]]

/* The extra column keeps the lines of a square in different banks. */
#define SQUARE_DECLARE_TRANSPOSED(k, tag) local clt_##tag square##k[SIDE][SIDE + 1];
#define SQUARE_LOAD_TRANSPOSED(k)                   \
    if (left + slow < columns && top + fast < rows) \
        square##k[slow][fast] = SQUARE_AT(k, left + slow, top + fast);
#define SQUARE_VALUE_TRANSPOSED(k) square##k[fast][slow],

#define SQUARE_DECLARE_SCATTERED(k, tag) clt_##tag values##k[ROUNDS];
#define SQUARE_LOAD_SCATTERED(k)                    \
    if (left + fast < columns && top + slow < rows) \
        values##k[turn] = SQUARE_AT(k, left + fast, top + slow);
#define SQUARE_VALUE_SCATTERED(k) values##k[turn],

#define SQUARE_DECLARE(k, tag, access, packet) SQUARE_DECLARE_##access(k, tag)
#define SQUARE_LOAD(k, tag, access, packet) SQUARE_LOAD_##access(k)
#define SQUARE_VALUE(k, tag, access, packet) SQUARE_VALUE_##access(k)
#define SQUARE_RESULT(k, tag, access, packet) &values##k[turn],
#define SQUARE_STORE(k, tag, access, packet) \
    SQUARE_AT(k, left + fast, top + slow) = values##k[turn];

/* The plan's first two dividers are for the counts of squares rather than of elements. */
KERNEL KERNEL_NAME(BUFFER_PARAMETERS global uint *fault_flag, global uchar *scratch,
                   NAMED(plan) plan) {
    INPUTS(SQUARE_DECLARE)
    OUTPUTS(SQUARE_DECLARE)
    BEGIN_KERNEL(plan);
    OUTPUTS(APPLY_OFFSET)
    INPUTS(APPLY_OFFSET)
    const uint columns = plan.sizes[0];
    const uint rows = plan.sizes[1];

    uint number = clt_group_number(0, plan.item_count);
    uint corner[2];
    CLT_UNROLL
    for (int dim = 0; dim < RANK; dim++) {
        const uint size = dim < 2 ? ((uint)plan.sizes[dim] + SIDE - 1) / SIDE : plan.sizes[dim];
        const uint outer = clt_divide_by(number, plan.dividers[dim]);
        const uint position = number - outer * size;
        number = outer;
        if (dim < 2) {
            corner[dim & 1] = position * SIDE;
        } else {
            OUTPUTS(SQUARE_MOVE)
            INPUTS(SQUARE_MOVE)
        }
    }
    const uint left = corner[0];
    const uint top = corner[1];
    const uint fast = (uint)get_local_id(0) % SIDE;

    CLT_UNROLL
    for (int turn = 0; turn < ROUNDS; turn++) {
        const uint slow = (uint)get_local_id(0) / SIDE + turn * (GROUP_SIZE / SIDE);
        INPUTS(SQUARE_LOAD)
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    uint fault = 0;
    CLT_UNROLL
    for (int turn = 0; turn < ROUNDS; turn++) {
        const uint slow = (uint)get_local_id(0) / SIDE + turn * (GROUP_SIZE / SIDE);
        if (left + fast < columns && top + slow < rows) {
            fault |= NAMED(element)(OUTPUTS(SQUARE_RESULT) INPUTS(SQUARE_VALUE) plan.scalars);
            OUTPUTS(SQUARE_STORE)
        }
    }
    clt_report_fault(fault_flag, fault);
}
