/* Launches elementwise kernels. */
#include "backends/opencl/ops.h"

#include <string.h>

/* The struct in plan_argument.cl. Its length depends on the variant. */
typedef struct {
    cl_ulong words[CLT_ARGUMENT_WORDS];
    size_t count;
} plan_argument;

/* The struct in elementwise_interpreted.cl. */
typedef struct {
    clt_step steps[CLT_SHORT_STEPS];
    cl_uchar item_sizes[CLT_SHORT_OPERANDS];
    cl_int step_count;
} program_argument;

enum { MOST_ARGUMENTS = CLT_MAX_OPERANDS + 4, ELEMENTS_PER_CPU_WORKER = 4096 };

_Static_assert(sizeof(clt_tiling) + sizeof(cl_mem) <= 8UL * CLT_TILING_WORDS &&
                   CLT_PLAN_WORDS(CLT_SHORT_OPERANDS, CLT_SHORT_SCALARS, CLT_MAX_RANK) +
                           sizeof(program_argument) / 8 <=
                       CLT_ARGUMENT_WORDS,
               "OpenCL promises only 1024 bytes of arguments");

static void push(plan_argument *argument, int64_t word) {
    argument->words[argument->count++] = (cl_ulong)word;
}

/* How many positions the kernel counts along a dim. */
static int64_t grid_size(const clt_variant *variant, const clt_plan *plan, int dim) {
    if (dim >= plan->rank)
        return 1;
    return variant->side && dim < 2 ? clt_divide_up(plan->sizes[dim], variant->side)
                                    : plan->sizes[dim];
}

static void pack_plan(plan_argument *argument, const clt_variant *variant,
                      const clt_program *program, const clt_plan *plan) {
    const bool divides =
        !variant->wide_index && variant->rank > 1 && (variant->lanes || variant->side);
    argument->count = 0;
    push(argument, plan->count);
    push(argument, plan->rank);
    for (int i = 0; i < variant->scalar_count; i++)
        push(argument, i < program->scalar_count ? program->scalars[i].i64 : 0);
    for (int i = 0; i < variant->operand_count; i++)
        push(argument, i < plan->operand_count ? plan->operands[i].offset : 0);
    for (int dim = 0; dim < variant->rank; dim++)
        push(argument, dim < plan->rank ? plan->sizes[dim] : 1);
    for (int dim = 0; dim < variant->rank; dim++) {
        const clt_divider divider =
            divides ? clt_make_divider((clt_u32)grid_size(variant, plan, dim)) : (clt_divider){0};
        memcpy(&argument->words[argument->count++], &divider, sizeof divider);
    }
    for (int i = 0; i < variant->operand_count; i++) {
        for (int dim = 0; dim < variant->rank; dim++)
            push(argument,
                 i < plan->operand_count && dim < plan->rank ? plan->operands[i].strides[dim] : 0);
    }
}

static clt_status choose_kernel(clt_cl_kernel **kernel, clt_context *context,
                                const clt_program *program, const clt_plan *plan) {
    const bool is_short = program->step_count <= CLT_SHORT_STEPS &&
                          program->scalar_count <= CLT_SHORT_SCALARS &&
                          plan->operand_count <= CLT_SHORT_OPERANDS;
    clt_variant variant;
    *kernel = NULL;
    if (context->kernels != CLT_KERNELS_REFERENCE) {
        clt_cl_tuned_variant(&variant, &context->opencl->dialect, program, plan);
        CLT_TRY(clt_cl_kernel_if_worthwhile(kernel, context, &variant, plan->count));
        if (!*kernel) {
            clt_cl_any_layout_variant(&variant, &context->opencl->dialect, program, plan);
            *kernel = clt_cl_kernel_if_built(context->opencl, &variant);
        }
    }
    if (*kernel)
        return CLT_OK;
    if (is_short)
        clt_cl_interpreter_variant(&variant, program);
    else
        clt_cl_any_layout_variant(&variant, &context->opencl->dialect, program, plan);
    return clt_cl_kernel_for(kernel, context, &variant);
}

static int64_t gpu_groups(const clt_variant *variant, const clt_plan *plan, int64_t group_size) {
    if (variant->file == CLT_FILE_ELEMENTWISE_PACKETS) {
        /* The elements after the last whole packet take a work-item each. */
        const int64_t items =
            clt_larger(clt_divide_up(plan->count, variant->lanes * variant->packets),
                       plan->count % variant->lanes);
        return clt_divide_up(items, group_size);
    }
    int64_t squares = 1;
    for (int dim = 0; dim < plan->rank; dim++)
        squares *= grid_size(variant, plan, dim);
    return squares;
}

static clt_status launch(clt_context *context, clt_cl_kernel *kernel, const clt_program *program,
                         const clt_plan *plan) {
    const clt_cl_device *device = context->opencl;
    const clt_variant *variant = &kernel->variant;
    clt_cl_argument arguments[MOST_ARGUMENTS];
    int count = 0;
    for (int i = 0; i < variant->operand_count; i++)
        arguments[count++] = CLT_ARGUMENT(plan->operands[i < plan->operand_count ? i : 0].memory);
    for (int i = 0; i < plan->output_count; i++)
        arguments[i].is_output = true;
    arguments[count++] = (clt_cl_argument){&device->fault_flag, sizeof(cl_mem)};
    plan_argument packed;
    pack_plan(&packed, variant, program, plan);
    arguments[count++] = (clt_cl_argument){packed.words, packed.count * sizeof(cl_ulong)};

    const int64_t group_size = (int64_t)kernel->group_size;
    if (variant->file == CLT_FILE_ELEMENTWISE_INTERPRETED) {
        program_argument steps = {.step_count = program->step_count};
        memcpy(steps.steps, program->steps, program->step_count * sizeof(clt_step));
        for (int i = 0; i < plan->operand_count; i++)
            steps.item_sizes[i] = clt_item_size(plan->operands[i].dtype);
        arguments[count++] = CLT_ARGUMENT(steps);
        const int64_t per_group = device->dialect.cpu_shaped ? ELEMENTS_PER_CPU_WORKER : group_size;
        return clt_cl_launch(context, kernel, clt_divide_up(plan->count, per_group), arguments,
                             count);
    }
    if (variant->file == CLT_FILE_ELEMENTWISE_TILES) {
        int buffer_bytes = 0;
        for (int i = 0; i < plan->operand_count; i++)
            buffer_bytes += clt_item_size(plan->operands[i].dtype);
        const clt_tiling tiling =
            clt_plan_tiles(plan, program, buffer_bytes, context->host_cache_bytes);
        arguments[count++] = CLT_ARGUMENT(tiling);
        arguments[count++] = (clt_cl_argument){&device->scratch, sizeof(cl_mem)};
        return clt_cl_launch(context, kernel, tiling.count, arguments, count);
    }
    return clt_cl_launch(context, kernel, gpu_groups(variant, plan, group_size), arguments, count);
}

clt_status clt_cl_elementwise(clt_context *context, const clt_program *program,
                              const clt_plan *plan) {
    clt_cl_kernel *kernel = NULL;
    CLT_TRY(choose_kernel(&kernel, context, program, plan));
    CLT_TRY(launch(context, kernel, program, plan));
    return program->has_checks ? clt_cl_collect_fault(context, CLT_ZERO_DIVISION) : CLT_OK;
}
