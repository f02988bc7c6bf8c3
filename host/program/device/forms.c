/* Plans a device's forms of the elementwise kernel. */
#include "program/device/key.h"

#include <string.h>

enum {
    PACKET_BYTES = 16,
    BYTES_PER_WORK_ITEM = 32, /* of the widest operand, so that enough loads are in flight */
    MOST_PACKETS = 4,
    /* With this much work for an element, arithmetic limits the speed, so packets would only make
     * the code many times as long. Mesa would take minutes to compile it. */
    LEAST_WORK_UNPACKED = 100,
    SQUARE_SIDE = 32,
    MOST_SQUARES = 3, /* with more, too few groups would share a compute unit's local memory */
    STRIDED_RANK = 4,
    INTERPRETED_PER_CPU_ITEM = 4096,
    /* Leaves room for the work-items that round the last group up. */
    MOST_NARROW_COUNT = INT32_MAX - (1 << 16),
};

static const clt_form_source tiles_source = {"kernels/elementwise/tiles_cpu.cl", NULL,
                                             clt_define_elementwise_macros};
static const clt_form_source packets_source = {"kernels/elementwise/packets_gpu.cl", NULL,
                                               clt_define_elementwise_macros};
static const clt_form_source squares_source = {"kernels/elementwise/squares_gpu.cl", NULL,
                                               clt_define_elementwise_macros};
static const clt_form_source interpreter_source = {"kernels/elementwise/interpreter.cl", NULL,
                                                   clt_define_elementwise_macros};

static clt_elementwise_key *clear_key(clt_variant *variant, int step_count) {
    clt_elementwise_key *key = (clt_elementwise_key *)variant->key;
    memset(key, 0, offsetof(clt_elementwise_key, steps));
    key->step_count = step_count;
    variant->key_bytes = offsetof(clt_elementwise_key, steps) + step_count * sizeof(clt_step);
    return key;
}

/* Starts the key of a kernel that is compiled for this one program. */
static clt_elementwise_key *begin_key(clt_variant *variant,
                                      const clt_elementwise_geometry *geometry) {
    const clt_program *program = geometry->program;
    const clt_plan *plan = geometry->plan;
    clt_elementwise_key *key = clear_key(variant, program->step_count);
    key->operand_count = plan->operand_count;
    key->scalar_count = clt_larger(program->scalar_count, 1);
    memcpy(key->steps, program->steps, program->step_count * sizeof(clt_step));
    /* High ranks are rare, so they share kernels. */
    key->rank = plan->rank <= STRIDED_RANK ? plan->rank : clt_rank_class(plan->rank);
    return key;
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

static void choose_packets(clt_elementwise_key *key, const clt_elementwise_geometry *geometry) {
    const clt_plan *plan = geometry->plan;
    const bool is_costly = clt_program_work(geometry->program) >= LEAST_WORK_UNPACKED;
    int widest = 1;
    for (int i = 0; i < plan->operand_count; i++)
        widest = (int)clt_larger(widest, clt_item_size(plan->operands[i].dtype));
    /* Scattered stores of whole packets would not coalesce; single elements do. */
    int lanes = is_costly ? 1 : PACKET_BYTES / widest;
    for (int i = 0; i < plan->output_count; i++) {
        while (access_for(plan, &plan->operands[i], lanes) == CLT_ACCESS_SCATTERED)
            lanes /= 2;
    }
    key->lanes = lanes;
    key->packets = is_costly || plan->operand_count > CLT_SHORT_OPERANDS
                       ? 1
                       : clt_smaller(BYTES_PER_WORK_ITEM / (lanes * widest), MOST_PACKETS);
    key->wide_index = !fits_31_bits(plan);
    for (int i = 0; i < plan->operand_count; i++)
        key->access[i] = access_for(plan, &plan->operands[i], lanes);
}

static bool suits_squares(const clt_processor *processor, const clt_plan *plan) {
    int squares = 0;
    size_t local_bytes = 0;
    for (int i = plan->output_count; i < plan->operand_count; i++) {
        if (clt_operand_is_transposed(&plan->operands[i])) {
            squares++;
            local_bytes += SQUARE_SIDE * (SQUARE_SIDE + 1) * clt_item_size(plan->operands[i].dtype);
        }
    }
    return squares <= MOST_SQUARES && local_bytes <= processor->local_bytes &&
           plan->sizes[0] >= SQUARE_SIDE / 2 && plan->sizes[1] >= SQUARE_SIDE / 2 &&
           processor->group_size >= 4 * (size_t)SQUARE_SIDE && fits_31_bits(plan);
}

static const clt_elementwise_key *key_of(const clt_grid *grid) {
    return (const clt_elementwise_key *)grid->variant.key;
}

static bool specialise_tiles(clt_variant *variant, const clt_launch *launch,
                             CLT_UNUSED const clt_processor *processor) {
    const clt_elementwise_geometry *geometry = launch->geometry;
    clt_elementwise_key *key = begin_key(variant, geometry);
    key->rank = CLT_MAX_RANK; /* or the highest that fits, so that one kernel serves every layout */
    while (!clt_fits_one_kernel(geometry->program, key->rank))
        key->rank /= 2;
    return true;
}

static bool plan_general_tiles(clt_grid *grid, const clt_launch *launch,
                               const clt_processor *processor) {
    const clt_elementwise_geometry *geometry = launch->geometry;
    const clt_plan *plan = geometry->plan;
    int buffer_bytes = 0;
    for (int i = 0; i < plan->operand_count; i++)
        buffer_bytes += clt_item_size(plan->operands[i].dtype);
    const clt_tiling tiling =
        clt_plan_tiles(plan, geometry->program, buffer_bytes, processor->cache_bytes);
    clt_pack_plan(grid, key_of(grid), geometry);
    clt_append_parameter(grid, &tiling, sizeof tiling);
    grid->items = tiling.count;
    return true;
}

static bool plan_tiles(clt_grid *grid, const clt_launch *launch, const clt_processor *processor) {
    const clt_elementwise_geometry *geometry = launch->geometry;
    grid->compile = CLT_COMPILE_WHEN_IT_PAYS;
    grid->elements = geometry->plan->count;
    return plan_general_tiles(grid, launch, processor);
}

static bool specialise_squares(clt_variant *variant, const clt_launch *launch,
                               const clt_processor *processor) {
    const clt_elementwise_geometry *geometry = launch->geometry;
    const clt_plan *plan = geometry->plan;
    if (!plan->transposed || !suits_squares(processor, plan))
        return false;
    clt_elementwise_key *key = begin_key(variant, geometry);
    key->side = SQUARE_SIDE;
    for (int i = plan->output_count; i < plan->operand_count; i++) {
        if (clt_operand_is_transposed(&plan->operands[i]))
            key->access[i] = CLT_ACCESS_TRANSPOSED;
    }
    variant->least_group_size = SQUARE_SIDE;
    return true;
}

static bool plan_squares(clt_grid *grid, const clt_launch *launch,
                         CLT_UNUSED const clt_processor *processor) {
    const clt_elementwise_geometry *geometry = launch->geometry;
    const clt_plan *plan = geometry->plan;
    clt_pack_plan(grid, key_of(grid), geometry);
    grid->compile = CLT_COMPILE_WHEN_IT_PAYS;
    grid->elements = plan->count;
    grid->work_items_per_item = CLT_WHOLE_GROUP;
    grid->items = 1;
    for (int dim = 0; dim < plan->rank; dim++)
        grid->items *= clt_grid_size(key_of(grid), plan, dim);
    return true;
}

static bool specialise_packets(clt_variant *variant, const clt_launch *launch,
                               CLT_UNUSED const clt_processor *processor) {
    const clt_elementwise_geometry *geometry = launch->geometry;
    choose_packets(begin_key(variant, geometry), geometry);
    return true;
}

/* Packets of one element, which serve most plans of a program. */
static bool specialise_any_layout(clt_variant *variant, const clt_launch *launch,
                                  CLT_UNUSED const clt_processor *processor) {
    const clt_elementwise_geometry *geometry = launch->geometry;
    const clt_plan *plan = geometry->plan;
    clt_elementwise_key *key = begin_key(variant, geometry);
    key->rank = clt_rank_class(plan->rank);
    key->lanes = 1;
    key->packets = 1;
    key->wide_index = !fits_31_bits(plan);
    memset(key->access, CLT_ACCESS_PACKED, plan->operand_count);
    return true;
}

static bool plan_packets(clt_grid *grid, const clt_launch *launch,
                         CLT_UNUSED const clt_processor *processor) {
    const clt_elementwise_geometry *geometry = launch->geometry;
    const clt_elementwise_key *key = key_of(grid);
    const int64_t count = geometry->plan->count;
    clt_pack_plan(grid, key, geometry);
    grid->elements = count;
    /* The elements after the last whole packet take a work-item each. */
    grid->items =
        clt_larger(clt_divide_up(count, (int64_t)key->lanes * key->packets), count % key->lanes);
    return true;
}

static bool plan_packets_when_it_pays(clt_grid *grid, const clt_launch *launch,
                                      const clt_processor *processor) {
    grid->compile = CLT_COMPILE_WHEN_IT_PAYS;
    return plan_packets(grid, launch, processor);
}

/* A GPU compiles quickly, and would keep the interpreter's values in slow memory. */
static bool plan_early_packets(clt_grid *grid, const clt_launch *launch,
                               const clt_processor *processor) {
    grid->compile = processor->is_real_gpu ? CLT_COMPILE_NOW : CLT_COMPILE_NEVER;
    return plan_packets(grid, launch, processor);
}

/* One kernel serves every short program. */
static bool specialise_interpreter(clt_variant *variant, const clt_launch *launch,
                                   CLT_UNUSED const clt_processor *processor) {
    const clt_elementwise_geometry *geometry = launch->geometry;
    const clt_program *program = geometry->program;
    if (program->step_count > CLT_SHORT_STEPS || program->scalar_count > CLT_SHORT_SCALARS ||
        geometry->plan->operand_count > CLT_SHORT_OPERANDS)
        return false;
    clt_elementwise_key *key = clear_key(variant, 0);
    key->rank = CLT_MAX_RANK;
    key->operand_count = variant->operand_count = CLT_SHORT_OPERANDS;
    key->scalar_count = CLT_SHORT_SCALARS;
    for (int i = 0; i < program->step_count; i++)
        key->step_lists |= clt_list_of_step(program->steps[i].code);
    return true;
}

static bool plan_interpreter(clt_grid *grid, const clt_launch *launch,
                             const clt_processor *processor) {
    const clt_elementwise_geometry *geometry = launch->geometry;
    const clt_program *program = geometry->program;
    const clt_plan *plan = geometry->plan;
    grid->task = program->steps;
    grid->task_bytes = program->step_count * sizeof(clt_step);
    clt_short_program packed = {.step_count = program->step_count};
    memcpy(packed.steps, grid->task, grid->task_bytes);
    for (int i = 0; i < plan->operand_count; i++)
        packed.item_sizes[i] = clt_item_size(plan->operands[i].dtype);
    clt_pack_plan(grid, key_of(grid), geometry);
    clt_append_parameter(grid, &packed, sizeof packed);
    grid->items = processor->kind == CLT_ON_GPU
                      ? plan->count
                      : clt_divide_up(plan->count, INTERPRETED_PER_CPU_ITEM);
    return true;
}

/* clang-format off */
/*                                                    runs on            reference  plan                       source */
const clt_form clt_elementwise_tiles               = {CLT_ON_CPU_DEVICE, false,     plan_tiles,                &tiles_source,       .specialise = specialise_tiles};
const clt_form clt_elementwise_squares             = {CLT_ON_GPU,        false,     plan_squares,              &squares_source,     .specialise = specialise_squares};
const clt_form clt_elementwise_packets             = {CLT_ON_GPU,        false,     plan_packets_when_it_pays, &packets_source,     .specialise = specialise_packets};
const clt_form clt_elementwise_early_any_layout    = {CLT_ON_GPU,        false,     plan_early_packets,        &packets_source,     .specialise = specialise_any_layout};
const clt_form clt_elementwise_interpreter         = {CLT_ON_DEVICE,     true,      plan_interpreter,          &interpreter_source, .specialise = specialise_interpreter};
const clt_form clt_elementwise_general_tiles       = {CLT_ON_CPU_DEVICE, true,      plan_general_tiles,        &tiles_source,       .specialise = specialise_tiles};
const clt_form clt_elementwise_any_layout          = {CLT_ON_GPU,        true,      plan_packets,              &packets_source,     .specialise = specialise_any_layout};
/* clang-format on */

/* The variant that a form takes for a step on two dense float32 tensors. */
static clt_variant dense_variant(const clt_form *form, clt_step_code code,
                                 const clt_processor *processor) {
    const clt_operand dense = {.dtype = CLT_FLOAT32, .strides = {1}};
    const clt_plan plan = {.rank = 1,
                           .operand_count = 3,
                           .output_count = 1,
                           .count = PACKET_BYTES,
                           .sizes = {PACKET_BYTES, 1},
                           .operands = {dense, dense, dense}};
    clt_program program;
    clt_program_init(&program);
    int args[CLT_MAX_ARITY] = {clt_program_load(&program, 1, CLT_FLOAT32)};
    args[1] = clt_program_load(&program, 2, CLT_FLOAT32);
    clt_program_store(&program, clt_program_op(&program, code, args), 0);

    const clt_launch launch = {.geometry = &(clt_elementwise_geometry){&program, &plan}};
    clt_variant variant = {0};
    clt_init_variant(&variant, form->source, launch.dtype, plan.operand_count);
    form->specialise(&variant, &launch, processor);
    return variant;
}

size_t clt_core_elementwise_variants(clt_variant *variants, const clt_processor *processor) {
    static const clt_step_code codes[] = {CLT_STEP_SUB, CLT_STEP_ADD, CLT_STEP_MINIMUM,
                                          CLT_STEP_MAXIMUM, CLT_STEP_FLOOR_DIVIDE};
    size_t count = 0;
    for (size_t i = 0; i < sizeof codes / sizeof *codes; i++) {
        if (processor->kind == CLT_ON_GPU) {
            variants[count++] = dense_variant(&clt_elementwise_packets, codes[i], processor);
            variants[count++] = dense_variant(&clt_elementwise_any_layout, codes[i], processor);
        } else {
            variants[count++] = dense_variant(&clt_elementwise_tiles, codes[i], processor);
        }
    }
    return count;
}
