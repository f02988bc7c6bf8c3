/* Chooses the kernel for a program and a plan. */
#include "backends/opencl/ops.h"

#include <string.h>

enum {
    PACKET_BYTES = 16,
    BYTES_PER_WORK_ITEM = 32, /* of the widest operand, so that enough loads are in flight */
    MOST_PACKETS = 4,
    SQUARE_SIDE = 32,
    MOST_SQUARES = 3, /* with more, too few groups would share a compute unit's local memory */
    STRIDED_RANK = 4,
    /* Leaves room for the work-items that round the last group up. */
    MOST_NARROW_COUNT = INT32_MAX - (1 << 16),
};

static void begin_variant(clt_variant *variant, clt_kernel_file file, const clt_program *program,
                          const clt_plan *plan) {
    memset(variant, 0, offsetof(clt_variant, steps));
    variant->file = file;
    variant->operand_count = plan->operand_count;
    variant->scalar_count = clt_larger(program->scalar_count, 1);
    variant->step_count = program->step_count;
    memcpy(variant->steps, program->steps, program->step_count * sizeof(clt_step));
    /* High ranks are rare, so they share kernels. */
    variant->rank = plan->rank <= STRIDED_RANK ? plan->rank : clt_rank_class(plan->rank);
}

static bool fits_31_bits(const clt_plan *plan) {
    bool fits = plan->count <= MOST_NARROW_COUNT;
    for (int i = 0; i < plan->operand_count; i++)
        fits &= clt_operand_span(plan, &plan->operands[i]) <= INT32_MAX;
    return fits;
}

static clt_access access_for(const clt_plan *plan, const clt_operand *operand, int lanes) {
    bool linear = true;
    bool constant = true;
    bool rows_aligned = true;
    int64_t dense_stride = 1;
    for (int dim = 0; dim < plan->rank; dim++) {
        linear &= operand->strides[dim] == dense_stride;
        constant &= operand->strides[dim] == 0;
        rows_aligned &= dim == 0 || (operand->strides[dim] & (lanes - 1)) == 0;
        dense_stride *= plan->sizes[dim];
    }
    const bool aligned = (operand->offset & (lanes - 1)) == 0;
    const bool whole_packets = (plan->sizes[0] & (lanes - 1)) == 0;
    if (linear && aligned)
        return CLT_ACCESS_LINEAR;
    if (lanes == 1 || (operand->strides[0] == 1 && aligned && rows_aligned && whole_packets))
        return CLT_ACCESS_PACKED;
    if (constant || (operand->strides[0] == 0 && whole_packets))
        return CLT_ACCESS_REPEATED;
    return CLT_ACCESS_SCATTERED;
}

static void choose_packets(clt_variant *variant, const clt_plan *plan) {
    int widest = 1;
    for (int i = 0; i < plan->operand_count; i++)
        widest = (int)clt_larger(widest, clt_item_size(plan->operands[i].dtype));
    /* Scattered stores of whole packets would not coalesce; single elements do. */
    int lanes = PACKET_BYTES / widest;
    for (int i = 0; i < plan->output_count; i++) {
        while (access_for(plan, &plan->operands[i], lanes) == CLT_ACCESS_SCATTERED)
            lanes /= 2;
    }
    variant->lanes = lanes;
    variant->packets = plan->operand_count > CLT_SHORT_OPERANDS
                           ? 1
                           : clt_smaller(BYTES_PER_WORK_ITEM / (lanes * widest), MOST_PACKETS);
    variant->wide_index = !fits_31_bits(plan);
    for (int i = 0; i < plan->operand_count; i++)
        variant->access[i] = access_for(plan, &plan->operands[i], lanes);
}

static bool suits_squares(const clt_dialect *dialect, const clt_plan *plan) {
    int squares = 0;
    size_t local_bytes = 0;
    for (int i = plan->output_count; i < plan->operand_count; i++) {
        if (clt_operand_is_transposed(&plan->operands[i])) {
            squares++;
            local_bytes += SQUARE_SIDE * (SQUARE_SIDE + 1) * clt_item_size(plan->operands[i].dtype);
        }
    }
    return plan->transposed && squares <= MOST_SQUARES && local_bytes <= dialect->local_bytes &&
           plan->sizes[0] >= SQUARE_SIDE / 2 && plan->sizes[1] >= SQUARE_SIDE / 2 &&
           dialect->group_size >= 4 * (size_t)SQUARE_SIDE && fits_31_bits(plan);
}

void clt_cl_tuned_variant(clt_variant *variant, const clt_dialect *dialect,
                          const clt_program *program, const clt_plan *plan) {
    if (dialect->cpu_shaped) {
        begin_variant(variant, CLT_FILE_ELEMENTWISE_TILES, program, plan);
        variant->rank = CLT_MAX_RANK;
        while (!clt_fits_one_kernel(program, variant->rank))
            variant->rank /= 2;
    } else if (suits_squares(dialect, plan)) {
        begin_variant(variant, CLT_FILE_ELEMENTWISE_SQUARES, program, plan);
        variant->side = variant->least_group_size = SQUARE_SIDE;
        for (int i = plan->output_count; i < plan->operand_count; i++) {
            if (clt_operand_is_transposed(&plan->operands[i]))
                variant->access[i] = CLT_ACCESS_TRANSPOSED;
        }
    } else {
        begin_variant(variant, CLT_FILE_ELEMENTWISE_PACKETS, program, plan);
        choose_packets(variant, plan);
    }
}

void clt_cl_any_layout_variant(clt_variant *variant, const clt_dialect *dialect,
                               const clt_program *program, const clt_plan *plan) {
    if (dialect->cpu_shaped) {
        clt_cl_tuned_variant(variant, dialect, program, plan);
        return;
    }
    begin_variant(variant, CLT_FILE_ELEMENTWISE_PACKETS, program, plan);
    variant->rank = clt_rank_class(plan->rank);
    variant->lanes = 1;
    variant->packets = 1;
    variant->wide_index = !fits_31_bits(plan);
    memset(variant->access, CLT_ACCESS_PACKED, plan->operand_count);
}

void clt_cl_interpreter_variant(clt_variant *variant, const clt_program *program) {
    memset(variant, 0, offsetof(clt_variant, steps));
    variant->file = CLT_FILE_ELEMENTWISE_INTERPRETED;
    variant->rank = CLT_MAX_RANK;
    variant->operand_count = CLT_SHORT_OPERANDS;
    variant->scalar_count = CLT_SHORT_SCALARS;
    for (int i = 0; i < program->step_count; i++)
        variant->has_functions |= program->steps[i].code >= CLT_FIRST_FUNCTION_STEP;
}

size_t clt_cl_core_elementwise(clt_variant *variants, const clt_cl_device *device) {
    static const clt_step_code codes[] = {CLT_STEP_SUB, CLT_STEP_ADD, CLT_STEP_MINIMUM,
                                          CLT_STEP_MAXIMUM, CLT_STEP_FLOOR_DIVIDE};
    const clt_operand dense = {.dtype = CLT_FLOAT32, .strides = {1}};
    const clt_plan plan = {.rank = 1,
                           .operand_count = 3,
                           .output_count = 1,
                           .count = PACKET_BYTES,
                           .sizes = {PACKET_BYTES, 1},
                           .operands = {dense, dense, dense}};
    size_t count = 0;
    for (size_t i = 0; i < sizeof codes / sizeof *codes; i++) {
        clt_program program;
        clt_program_init(&program);
        int args[CLT_MAX_ARITY] = {clt_program_load(&program, 1, CLT_FLOAT32)};
        args[1] = clt_program_load(&program, 2, CLT_FLOAT32);
        clt_program_store(&program, clt_program_op(&program, codes[i], args), 0);
        clt_cl_tuned_variant(&variants[count++], &device->dialect, &program, &plan);
        if (!device->dialect.cpu_shaped)
            clt_cl_any_layout_variant(&variants[count++], &device->dialect, &program, &plan);
    }
    return count;
}
