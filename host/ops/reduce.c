/* Sums, extremes and their positions, over any dims. Each launch reduces one run of neighbouring
 * dims, or a long run in parts. */
#include "ops/reduce.h"

#include "ops/rows.h"
#include "ops/rules.h"
#include "ops/run.h"
#include "ops/views.h"

/* A dense line is still in the cache when its best element is looked for. */
enum { EXACT_SPAN = 8192 };

typedef struct {
    clt_reduction_op op;
    const clt_view *input;
    unsigned dims;
    int64_t count; /* of the elements behind each result */
    clt_routine routine;
    clt_dtype dtype; /* of the values */
    clt_stage stage;
} reduction;

static bool is_test(const reduction *call) {
    return call->op == CLT_OP_any || call->op == CLT_OP_all;
}

/* Keeps the innermost run of the dims. */
static unsigned innermost_run(const clt_stage *stage, unsigned dims) {
    unsigned run = 0;
    for (int i = 0; i < stage->values.rank; i++) {
        const int dim = stage->order[i];
        if (stage->values.sizes[dim] == 1)
            continue;
        if (run && !(dims >> dim & 1))
            break;
        run |= dims & 1U << dim;
    }
    return run;
}

static clt_status plan_launch(clt_task *task, reduction *call, unsigned run) {
    const clt_dtype dtype = call->stage.values.dtype;
    const bool sums = call->routine == CLT_ROUTINE_SUM;
    const bool keeps_order = sums && clt_kind_of(dtype) == CLT_KIND_FLOAT;
    const bool smallest = call->op == CLT_OP_amin || call->op == CLT_OP_all ||
                          call->op == CLT_OP_argmin || call->op == CLT_OP_min;
    clt_lines *lines = &task->geometry.lines;
    clt_begin_task(task, clt_view_context(call->input), call->routine,
                   sums ? dtype : clt_bits_dtype(dtype));
    CLT_TRY(clt_stage_lines(lines, &call->stage, run));
    lines->order = clt_make_order(dtype, smallest ? CLT_SMALLEST : CLT_LARGEST);
    const bool dense =
        task->shape == CLT_SHAPE_TILE && lines->columns == 1 && lines->from.line == 1;
    clt_cut_lines(task, dense && !keeps_order ? EXACT_SPAN : CLT_SPAN, 1);
    return clt_group_lines(task, keeps_order, 0);
}

static clt_status finish_sum(const reduction *call, const clt_view *out) {
    const clt_view *sums = &call->stage.values;
    clt_view to = *sums;
    to.storage = out->storage;
    to.offset = out->offset;
    to.dtype = out->dtype;
    clt_program program;
    clt_program_init(&program);
    int args[CLT_MAX_ARITY] = {clt_program_load(&program, 1, sums->dtype)};
    if (call->op == CLT_OP_mean) {
        args[1] = clt_program_scalar(&program, clt_value_of(clt_int(call->count), sums->dtype),
                                     sums->dtype);
        args[0] = clt_program_op(&program, CLT_STEP_DIVIDE, args);
    }
    clt_program_store(&program, clt_program_cast(&program, args[0], to.dtype), 0);
    return clt_run_program(&program, (const clt_view *[]){&to, sums}, 2);
}

static clt_status launch_all(reduction *call, const clt_outputs *outputs) {
    clt_stage *stage = &call->stage;
    clt_dtype total = stage->values.dtype;
    if (call->routine == CLT_ROUTINE_SUM)
        total = clt_kind_of(total) == CLT_KIND_FLOAT ? clt_compute_dtype(total) : CLT_INT64;
    const bool direct =
        call->routine != CLT_ROUTINE_SUM || (call->op == CLT_OP_sum && total == call->dtype);
    for (bool last = false; !last;) {
        const unsigned run = innermost_run(stage, call->dims);
        clt_task task;
        CLT_TRY(plan_launch(&task, call, run));
        const int64_t parts = task.geometry.lines.parts;
        last = parts == 1 && innermost_run(stage, call->dims & ~run) == 0;
        CLT_TRY(
            clt_advance_stage(stage, &task, last && direct ? outputs : NULL, run, parts, total));
    }
    return direct ? CLT_OK : finish_sum(call, outputs->values);
}

/* Integers wrap alike before or after a sum, and a 16-bit float is added as a float32 anyway. */
static clt_dtype dtype_to_reduce(const reduction *call) {
    const clt_dtype own = call->input->dtype;
    if (is_test(call))
        return CLT_BOOL;
    const bool integers =
        clt_kind_of(own) != CLT_KIND_FLOAT && clt_kind_of(call->dtype) == CLT_KIND_INTEGER;
    return integers || clt_compute_dtype(own) == call->dtype ? own : call->dtype;
}

static clt_status compute(reduction *call, const clt_outputs *outputs) {
    if (clt_view_count(outputs->values) == 0)
        return CLT_OK;
    if (call->count == 0)
        return clt_fill_view(outputs->values, call->op == CLT_OP_mean
                                                  ? clt_float(NAN)
                                                  : clt_bool(call->op == CLT_OP_all));
    clt_stage *stage = &call->stage;
    const clt_dtype dtype = dtype_to_reduce(call);
    /* A position in the whole input counts in row-major order. */
    const bool flattens = call->routine == CLT_ROUTINE_BEST && (call->dims & (call->dims - 1));
    for (int i = 0; flattens && i < stage->values.rank; i++)
        stage->order[i] = stage->values.rank - 1 - i;
    if (dtype != stage->values.dtype)
        CLT_TRY(clt_make_dense(&stage->values, &stage->owner, dtype, stage->order));
    return launch_all(call, outputs);
}

static clt_status read_dims(reduction *call, const clt_arg *dim) {
    const clt_view *input = call->input;
    call->dims = (1U << input->rank) - 1;
    if (dim->kind == CLT_ARG_INT)
        CLT_TRY(clt_wrap_dims(&call->dims, 1, &dim->integer, input));
    else if (dim->kind && (dim->ints.count > 0 || is_test(call)))
        CLT_TRY(clt_wrap_dims(&call->dims, dim->ints.count, dim->ints.values, input));
    call->count = 1;
    for (int i = 0; i < input->rank; i++)
        call->count *= call->dims >> i & 1 ? input->sizes[i] : 1;
    if (call->count == 0 && call->routine != CLT_ROUTINE_SUM && !is_test(call))
        return clt_fail(CLT_BAD_SHAPE, "the input %s has no elements along the dims to reduce",
                        clt_view_shape(input).text);
    return CLT_OK;
}

static clt_status choose_dtype(reduction *call, const clt_arg *args, const clt_tensor *out) {
    const clt_dtype own = call->dtype = call->input->dtype;
    if (is_test(call))
        call->dtype = own == CLT_UINT8 && !(out && out->view.dtype == CLT_BOOL) ? own : CLT_BOOL;
    if (call->routine != CLT_ROUTINE_SUM)
        return CLT_OK;
    if (args[3].kind || out)
        call->dtype = args[3].kind ? args[3].dtype : out->view.dtype;
    else if (call->op == CLT_OP_sum && clt_kind_of(own) != CLT_KIND_FLOAT)
        call->dtype = CLT_INT64;
    if (call->op == CLT_OP_mean && clt_kind_of(call->dtype) != CLT_KIND_FLOAT)
        return clt_fail(CLT_BAD_DTYPE, "the result would be %s; give a float dtype",
                        clt_dtype_name(call->dtype));
    CLT_TRY(clt_check_arithmetic(own, "input"));
    return clt_check_arithmetic(call->dtype, "the result");
}

/* Outs for the values and for the indices, in that order. */
static clt_status reduce_into(clt_tensor **values, clt_tensor **indices, reduction *call,
                              bool keepdim) {
    clt_open_stage(&call->stage, call->input);
    clt_view layout = *call->input;
    layout.dtype = call->dtype;
    for (int dim = 0; dim < layout.rank; dim++)
        layout.sizes[dim] = call->dims >> dim & 1 ? 1 : layout.sizes[dim];
    clt_view_pack(&layout, call->stage.order);
    clt_view_remove_dims(&layout, keepdim ? 0 : call->dims);
    clt_outputs outputs;
    clt_status status = clt_open_outputs(&outputs, values, indices, &layout, &call->input, 1);
    if (status == CLT_OK)
        status = compute(call, &outputs);
    return clt_close_stage(&call->stage, clt_close_outputs(&outputs, status));
}

clt_status clt_call_reduction(clt_tensor_list *results, const clt_arg *args, int which) {
    const bool pair = (which == CLT_OP_max || which == CLT_OP_min) && args[1].kind;
    const bool positions = which == CLT_OP_argmax || which == CLT_OP_argmin;
    reduction call;
    call.op = which;
    call.input = &args[0].tensor->view;
    call.routine = which <= CLT_OP_mean ? CLT_ROUTINE_SUM
                   : pair || positions  ? CLT_ROUTINE_BEST
                                        : CLT_ROUTINE_EXTREME;
    CLT_TRY(read_dims(&call, &args[1]));
    CLT_TRY(choose_dtype(&call, args, results->items[0]));
    if (!pair && results->items[1])
        return clt_fail(CLT_BAD_ARGUMENT, "an out for the indices needs a dim");
    results->count = pair ? 2 : 1;
    const bool keepdim = clt_flag_or(&args[2], false);
    if (!positions)
        return reduce_into(results->items, pair ? &results->items[1] : NULL, &call, keepdim);
    clt_tensor *values = NULL;
    const clt_status status = reduce_into(&values, results->items, &call, keepdim);
    clt_release(values);
    return status;
}
