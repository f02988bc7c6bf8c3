#include "ops/reduce/reduce.h"

#include "ops/reduce/kernels.h"
#include "ops/reduce/stage.h"
#include "program/run.h"

/* A dense line is still in the cache when its best element is looked for. */
enum { EXACT_SPAN = 8192 };

/* Only a float sum's bits depend on the order that its elements are taken in. */
static bool keeps_order(const clt_reduction *reduction) {
    return reduction->kind == CLT_REDUCE_SUM && clt_kind_of(reduction->dtype) == CLT_KIND_FLOAT;
}

unsigned clt_innermost_run(const clt_reduction *reduction, const clt_view *view, unsigned dims) {
    unsigned run = 0;
    for (int i = 0; i < view->rank; i++) {
        const int dim = reduction->order[i];
        const bool is_kept = !(reduction->dims >> dim & 1);
        if (run && is_kept && (view->sizes[dim] > 1 || keeps_order(reduction)))
            break;
        if (view->sizes[dim] > 1)
            run |= dims & 1U << dim;
    }
    return run;
}

/* One launch, or one for each batch if the stage's values must be copied first. */
typedef struct {
    const clt_reduction *reduction;
    const clt_stage *stage;
    const clt_kernel *kernel; /* NULL for the usual one of the reduction's kind */
    clt_dtype dtype;          /* that the kernel reads */
    bool needs_copy;
    clt_lines lines;
} pass;

static void set_dense_strides(clt_lines *lines) {
    lines->from = (clt_line_strides){lines->length * lines->columns, lines->columns, 1};
}

static clt_status launch_pass(const pass *planned, const clt_lines *lines, const clt_stage *stage,
                              const clt_reduced *outputs) {
    static const clt_kernel *const kernels[] = {[CLT_REDUCE_SUM] = &clt_sum_kernel,
                                                [CLT_REDUCE_EXTREME] = &clt_extreme_kernel,
                                                [CLT_REDUCE_POSITION] = &clt_argmax_kernel};
    const bool sums = planned->reduction->kind == CLT_REDUCE_SUM;
    return clt_launch_on_stage(planned->kernel ? planned->kernel
                                               : kernels[planned->reduction->kind],
                               sums ? planned->dtype : clt_bits_dtype(planned->dtype), lines, stage,
                               outputs->values, outputs->indices);
}

static void plan_pass(pass *planned, unsigned run) {
    const clt_reduction *reduction = planned->reduction;
    const clt_view *values = &planned->stage->values;
    clt_lines *lines = &planned->lines;
    planned->needs_copy =
        !clt_find_lines(lines, values, reduction->order, run) || planned->dtype != values->dtype;
    if (planned->needs_copy)
        set_dense_strides(lines);
    lines->order = clt_make_order(planned->dtype, reduction->ranking);
    const bool takes_long_parts = !keeps_order(reduction) && lines->columns == 1 &&
                                  lines->from.line == 1 &&
                                  clt_is_tuned_for(clt_view_context(values), CLT_INT64, CLT_ON_CPU);
    clt_cut_lines(lines, takes_long_parts ? EXACT_SPAN : CLT_SPAN, 1);
}

/* Some whole lines, or some whole parts of the lines at one outer position. */
typedef struct {
    int64_t first_outer, outer;
    int64_t first_position, length;
} batch;

static clt_status run_batch(const pass *whole, batch own, const clt_view *buffer,
                            const clt_reduced *outputs) {
    const clt_lines *all = &whole->lines;
    clt_lines of_batch = *all;
    clt_lines *lines = &of_batch;
    lines->outer = clt_smaller(own.outer, all->outer - own.first_outer);
    lines->length = clt_smaller(own.length, all->length - own.first_position);
    set_dense_strides(lines);
    clt_cut_lines(lines, all->span, 1);
    lines->origin = own.first_position;

    const int64_t first_row = own.first_outer * all->length + own.first_position;
    const clt_view copy = clt_flat_range(buffer, 0, lines->outer * lines->length * all->columns);
    CLT_TRY(clt_copy_range(&copy, &whole->stage->values, whole->reduction->order,
                           first_row * all->columns));

    const int64_t first_part = own.first_outer * all->parts + own.first_position / all->span;
    clt_view room[2];
    const clt_reduced results =
        clt_range_of_outputs(room, outputs, first_part * all->columns, clt_part_count(lines));
    return launch_pass(whole, lines, &(clt_stage){.values = copy}, &results);
}

static clt_status run_in_batches(const pass *whole, const clt_reduced *outputs) {
    const clt_lines *all = &whole->lines;
    const int64_t rows = CLT_BATCH_ELEMENTS / all->columns;
    batch own = {.outer = clt_smaller(clt_larger(rows / all->length, 1), all->outer),
                 .length = clt_smaller(clt_round_up(clt_larger(rows, 1), all->span), all->length)};
    clt_tensor *buffer = NULL;
    clt_status status = clt_empty(&buffer, clt_view_context(outputs->values), whole->dtype, 3,
                                  (int64_t[]){own.outer, own.length, all->columns});
    while (status == CLT_OK && own.first_outer < all->outer) {
        status = run_batch(whole, own, &buffer->view, outputs);
        own.first_position += own.length;
        if (own.first_position >= all->length) {
            own.first_position = 0;
            own.first_outer += own.outer;
        }
    }
    clt_release(buffer);
    return status;
}

static clt_status run_pass(pass *planned, const clt_reduced *outputs) {
    if (planned->needs_copy)
        return run_in_batches(planned, outputs);
    return launch_pass(planned, &planned->lines, planned->stage, outputs);
}

static clt_status run_into_next_stage(clt_stage *stage, pass *planned, unsigned run,
                                      clt_dtype dtype) {
    clt_stage next;
    clt_status status = clt_open_next_stage(&next, stage, run, planned->lines.parts, dtype,
                                            planned->reduction->kind == CLT_REDUCE_POSITION);
    if (status == CLT_OK)
        status = run_pass(
            planned, &(clt_reduced){.values = &next.values, .indices = clt_stage_indices(&next)});
    clt_replace_stage(stage, &next);
    return status;
}

/* Divides the sums if they are to be means, and casts them to the dtype of out. */
static clt_status finish_sums(const clt_view *out, const clt_view *sums, int64_t divisor) {
    const int64_t count = clt_view_count(sums);
    const clt_view from = clt_flat_range(sums, 0, count);
    const clt_view to = clt_flat_range(out, 0, count);
    clt_program program;
    clt_program_init(&program);
    int args[CLT_MAX_ARITY] = {clt_program_load(&program, 1, from.dtype)};
    if (divisor) {
        args[1] =
            clt_program_scalar(&program, clt_value_of(clt_int(divisor), from.dtype), from.dtype);
        args[0] = clt_program_op(&program, CLT_STEP_DIVIDE, args);
    }
    clt_program_store(&program, clt_program_cast(&program, args[0], to.dtype), 0);
    return clt_run_program(&program, (const clt_view *[]){&to, &from}, 2);
}

/* The dtype of what a launch writes. */
static clt_dtype total_dtype(const clt_reduction *reduction) {
    if (reduction->kind != CLT_REDUCE_SUM)
        return reduction->dtype;
    return keeps_order(reduction) ? clt_compute_dtype(reduction->dtype) : CLT_INT64;
}

static clt_status run_passes(const clt_reduction *reduction, clt_stage *stage,
                             const clt_reduced *outputs) {
    const clt_dtype total = total_dtype(reduction);
    const bool needs_finish = reduction->kind == CLT_REDUCE_SUM &&
                              (reduction->divisor || total != outputs->values->dtype);
    pass planned; /* clearing its lines would slow a small call down */
    planned.reduction = reduction;
    planned.stage = stage;
    planned.dtype = reduction->dtype;
    planned.kernel = reduction->first_kernel;
    for (bool is_last = false; !is_last; planned.dtype = total) {
        const unsigned run = clt_innermost_run(reduction, &stage->values, reduction->dims);
        plan_pass(&planned, run);
        is_last = planned.lines.parts == 1 &&
                  clt_innermost_run(reduction, &stage->values, reduction->dims & ~run) == 0;
        if (is_last && !needs_finish)
            return run_pass(&planned, outputs);
        CLT_TRY(run_into_next_stage(stage, &planned, run, total));
        planned.kernel = reduction->later_kernel;
    }
    return finish_sums(outputs->values, &stage->values, reduction->divisor);
}

static clt_status reduce_slab(const void *reduction, const clt_view *slab,
                              const clt_reduced *outputs) {
    clt_stage stage;
    clt_open_stage(&stage, slab, ((const clt_reduction *)reduction)->order);
    return clt_close_stage(&stage, run_passes(reduction, &stage, outputs));
}

/* Whether a copy of the input, or the results of a first launch, could take much memory. */
static bool needs_slabs(const clt_reduction *reduction, const clt_view *input) {
    const int64_t count = clt_view_count(input);
    if (count <= CLT_BATCH_ELEMENTS)
        return false;
    clt_lines lines;
    const unsigned run = clt_innermost_run(reduction, input, reduction->dims);
    if (!clt_find_lines(&lines, input, reduction->order, run) || reduction->dtype != input->dtype)
        return true;
    const int64_t partial_results = count / lines.length * clt_divide_up(lines.length, CLT_SPAN);
    return partial_results > clt_larger(CLT_BATCH_ELEMENTS, clt_view_span(input));
}

clt_status clt_reduce(const clt_reduction *reduction, const clt_view *input,
                      const clt_reduced *outputs) {
    if (!needs_slabs(reduction, input))
        return reduce_slab(reduction, input, outputs);
    const clt_slab_work work = {reduce_slab, reduction, reduction->order, ~reduction->dims};
    return clt_for_each_slab(&work, input, outputs);
}

/* The order of a float sum follows the order of dims, so that must not depend on the sizes of the
 * dims that are kept. Those would break ties between equal strides. */
static void order_dims(clt_reduction *reduction, const clt_view *input) {
    clt_view one_result = *input;
    for (int dim = 0; dim < input->rank; dim++)
        one_result.sizes[dim] = reduction->dims >> dim & 1 ? input->sizes[dim] : 1;
    clt_memory_order(reduction->order, &one_result, (const clt_view *[]){&one_result}, 1);
    /* A position in the whole input counts in row-major order. */
    if (reduction->kind == CLT_REDUCE_POSITION && __builtin_popcount(reduction->dims) > 1) {
        for (int i = 0; i < input->rank; i++)
            reduction->order[i] = input->rank - 1 - i;
    }
}

void clt_lay_out_reduction(clt_reduction *reduction, clt_view *result, const clt_view *input) {
    order_dims(reduction, input);
    *result = *input;
    for (int dim = 0; dim < input->rank; dim++)
        result->sizes[dim] = reduction->dims >> dim & 1 ? 1 : input->sizes[dim];
    clt_view_pack(result, reduction->order);
}

clt_status clt_reduce_to_new(clt_tensor **result, clt_reduction *reduction, const clt_view *input) {
    clt_view layout;
    clt_lay_out_reduction(reduction, &layout, input);
    layout.dtype = reduction->dtype;
    clt_tensor *made = NULL;
    CLT_TRY(clt_tensor_allocate(&made, clt_view_context(input), &layout));
    return clt_deliver(result, made, clt_reduce(reduction, input, &(clt_reduced){&made->view}));
}
