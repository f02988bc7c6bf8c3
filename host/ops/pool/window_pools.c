/* The average pools, and adaptive max-pool. */
#include "backends/cpu/loop.h"
#include "kernels/pool/windows.h"
#include "ops/pool/pool.h"
#include "ops/pool/probes.h"
#include "ops/pool/stages/stages.h"
#include "ops/reduce/reduce.h"
#include "program/run.h"

enum {
    ROW_ELEMENTS = 4096, /* a tile's rows of input stay in the first-level cache */
    MOST_COLUMNS = 1024,
    TILE_ELEMENTS = 1 << 15,
    BYTES_PER_COLUMN = 24,  /* of scratch: a clt_window */
    BYTES_PER_ELEMENT = 28, /* of scratch, for either kernel's arrays */
};

static int64_t row_span(const clt_pool_dim *width, int64_t outputs) {
    return width->taps ? (outputs - 1) * width->stride + width->taps
                       : clt_divide_up(outputs * width->input_size, width->output_size) + 1;
}

static bool plan_outputs(clt_grid *grid, const clt_launch *launch,
                         CLT_UNUSED const clt_processor *processor) {
    const clt_windows *windows = launch->geometry;
    *CLT_PARAMETERS(clt_windows, grid) = *windows;
    grid->items = windows->pool.count;
    grid->work = clt_work(clt_larger(clt_view_count(launch->inputs.views[0]), grid->items),
                          6L * clt_item_size(launch->dtype));
    return true;
}

/* Returns false if even one window is too wide for a tile, or if a GPU has left to the host an
 * input whose rows are not dense. */
static bool plan_tiles(clt_grid *grid, const clt_launch *launch, const clt_processor *processor) {
    plan_outputs(grid, launch, processor);
    clt_windows *windows = CLT_PARAMETERS(clt_windows, grid);
    const clt_pool_dim *dims = windows->pool.dims;
    const int64_t lanes = dims[CLT_LANE].input_size;
    int64_t columns = clt_smaller(dims[CLT_WIDTH].output_size, MOST_COLUMNS);
    while (columns > 1 && row_span(&dims[CLT_WIDTH], columns) > ROW_ELEMENTS / lanes)
        columns = clt_divide_up(columns, 2);
    const int64_t elements = clt_work(row_span(&dims[CLT_WIDTH], columns), lanes);
    if (elements > 2L * ROW_ELEMENTS || !clt_has_dense_rows(&windows->pool))
        return false;
    windows->columns = columns;
    windows->capacity = clt_round_up(clt_larger(elements, columns), 16);
    windows->rows =
        clt_larger(TILE_ELEMENTS / windows->capacity /
                       clt_divide_up(dims[CLT_HEIGHT].input_size, dims[CLT_HEIGHT].output_size),
                   1);
    grid->scratch_bytes = (size_t)(clt_round_up(columns * BYTES_PER_COLUMN, 64) +
                                   windows->capacity * BYTES_PER_ELEMENT);
    grid->items = dims[CLT_BATCH].output_size * dims[CLT_GROUP].output_size *
                  dims[CLT_DEPTH].output_size *
                  clt_divide_up(dims[CLT_HEIGHT].output_size, windows->rows) *
                  clt_divide_up(dims[CLT_WIDTH].output_size, columns);
    return true;
}

CLT_DEFINE_CPU_FORM(average_cpu, "kernels/pool/average_cpu_of.h", plan_tiles);
CLT_DEFINE_REFERENCE_FORM(average_reference, "kernels/pool/average_of.h", plan_outputs);
static const clt_kernel average_kernel = {
    "average_pool", &clt_average_probes, {&average_cpu, &average_reference}};

CLT_DEFINE_CPU_FORM(adaptive_max_cpu, "kernels/pool/adaptive_max_cpu_of.h", plan_tiles);
CLT_DEFINE_REFERENCE_FORM(adaptive_max_reference, "kernels/pool/adaptive_max_of.h", plan_outputs);
static const clt_kernel adaptive_max_kernel = {
    "adaptive_max_pool", &clt_adaptive_max_probes, {&adaptive_max_cpu, &adaptive_max_reference}};

static clt_status run_average(const clt_windows *windows, const clt_view *input,
                              const clt_view *values) {
    clt_context *context = clt_view_context(input);
    if (clt_is_tuned_for(context, input->dtype, CLT_ON_GPU) ||
        clt_average_needs_stages(&windows->pool))
        return clt_average_in_stages(windows, input, values);
    return clt_dispatch(&(clt_launch){
        .kernel = &average_kernel,
        .context = context,
        .dtype = input->dtype,
        .outputs = CLT_VIEWS(values, NULL),
        .inputs = CLT_VIEWS(input),
        .geometry = windows,
    });
}

/* A CPU's tiles need dense rows, so for a kernel of this dtype any other input is replaced by a
 * copy, which the caller releases. */
static clt_status make_rows_dense(clt_view *input, clt_tensor **copy, int pooled, clt_dtype dtype) {
    int order[CLT_MAX_RANK];
    if (clt_pool_order(order, input, pooled) ||
        !clt_is_tuned_for(clt_view_context(input), dtype, CLT_ON_CPU))
        return CLT_OK;
    return clt_make_dense(input, copy, input->dtype, order);
}

static clt_status run_adaptive_max(const clt_pooling *pooling, const clt_view *values,
                                   const clt_view *indices) {
    const clt_dtype bits = clt_bits_dtype(values->dtype);
    clt_windows windows = {.order = clt_make_order(values->dtype, CLT_LARGEST)};
    clt_view input = *pooling->input;
    clt_tensor *copy = NULL;
    clt_status status = make_rows_dense(&input, &copy, pooling->pooled, bits);
    if (status == CLT_OK) {
        clt_find_pool_geometry(&windows.pool, pooling->windows, pooling->pooled, &input, values,
                               NULL);
        status = clt_dispatch(&(clt_launch){
            .kernel = &adaptive_max_kernel,
            .context = clt_view_context(&input),
            .dtype = bits,
            .outputs = CLT_VIEWS(values, indices),
            .inputs = CLT_VIEWS(&input),
            .geometry = &windows,
        });
    }
    clt_release(copy);
    return status;
}

typedef struct {
    clt_pooling pooling;
    int64_t divisor; /* 0 for each window's size */
    bool counts_padding;
    clt_reduction mean; /* for a window that is the whole plane */
} window_notes;

static clt_status infer_layout(clt_op_call *call, const clt_pooling *pooling, bool takes_int64) {
    const clt_dtype dtype = pooling->input->dtype;
    if (clt_kind_of(dtype) != CLT_KIND_FLOAT && !(takes_int64 && dtype == CLT_INT64))
        return clt_fail(CLT_BAD_DTYPE, "the input is %s, which this op does not take",
                        clt_dtype_name(dtype));
    int order[CLT_MAX_RANK];
    clt_pool_order(order, pooling->input, pooling->pooled);
    call->results[0] = pooling->result;
    clt_view_pack(&call->results[0], order);
    return CLT_OK;
}

static clt_status infer_average(clt_op_call *call) {
    enum { CEIL_MODE_PARAM = 4, COUNT_INCLUDE_PAD_PARAM, DIVISOR_PARAM };
    window_notes *notes = CLT_NOTES(window_notes, call);
    const clt_arg *divisor = &call->args[DIVISOR_PARAM];
    if (divisor->kind != CLT_ARG_ABSENT && divisor->integer == 0)
        return clt_fail(CLT_BAD_ARGUMENT, "divisor_override must not be 0");
    notes->divisor = divisor->kind == CLT_ARG_ABSENT ? 0 : divisor->integer;
    notes->counts_padding = clt_arg_of(call, COUNT_INCLUDE_PAD_PARAM)->flag;
    CLT_TRY(clt_find_pooling(&notes->pooling, call, clt_view_arg(call, 0),
                             clt_arg_of(call, CEIL_MODE_PARAM)->flag));
    return infer_layout(call, &notes->pooling, true);
}

static clt_status lower_average(const clt_op_call *call, const clt_view *const *outputs) {
    const window_notes *notes = CLT_NOTES(const window_notes, call);
    clt_windows windows = {.divisor = notes->divisor, .counts_padding = notes->counts_padding};
    const clt_pooling *pooling = &notes->pooling;
    clt_view input = *pooling->input;
    clt_tensor *copy = NULL;
    clt_status status = make_rows_dense(&input, &copy, pooling->pooled, input.dtype);
    if (status == CLT_OK) {
        clt_find_pool_geometry(&windows.pool, pooling->windows, pooling->pooled, &input, outputs[0],
                               NULL);
        status = run_average(&windows, &input, outputs[0]);
    }
    clt_release(copy);
    return status;
}

const clt_op_logic clt_average_pool_logic = {.infer = infer_average, .lower = lower_average};

static bool is_global(const clt_pooling *pooling) {
    return pooling->windows[0].output_size == 1 && pooling->windows[1].output_size == 1;
}

static clt_status infer_adaptive_average(clt_op_call *call) {
    const clt_view *input = clt_view_arg(call, 0);
    window_notes *notes = CLT_NOTES(window_notes, call);
    notes->divisor = 0;
    notes->counts_padding = false;
    CLT_TRY(clt_find_adaptive_pooling(&notes->pooling, call));
    CLT_TRY(infer_layout(call, &notes->pooling, false));
    if (is_global(&notes->pooling)) {
        const int height = input->rank - 2;
        notes->mean = (clt_reduction){CLT_REDUCE_SUM, .dims = 3U << height, .dtype = input->dtype,
                                      .divisor = input->sizes[height] * input->sizes[height + 1]};
        clt_lay_out_reduction(&notes->mean, &call->results[0], input);
    }
    return CLT_OK;
}

static clt_status lower_adaptive_average(const clt_op_call *call, const clt_view *const *outputs) {
    const window_notes *notes = CLT_NOTES(const window_notes, call);
    if (is_global(&notes->pooling))
        return clt_reduce(&notes->mean, notes->pooling.input, &(clt_reduced){outputs[0]});
    return lower_average(call, outputs);
}

const clt_op_logic clt_adaptive_average_pool_logic = {.infer = infer_adaptive_average,
                                                      .lower = lower_adaptive_average};

static clt_status infer_adaptive_max(clt_op_call *call) {
    enum { RETURN_INDICES_PARAM = 2 };
    clt_pooling *pooling = CLT_NOTES(clt_pooling, call);
    CLT_TRY(clt_find_adaptive_pooling(pooling, call));
    CLT_TRY(infer_layout(call, pooling, false));
    return clt_infer_wanted_indices(call, clt_arg_of(call, RETURN_INDICES_PARAM)->flag);
}

static bool has_even_windows(const clt_pooling *pooling) {
    return pooling->windows[0].input_size % pooling->windows[0].output_size == 0 &&
           pooling->windows[1].input_size % pooling->windows[1].output_size == 0;
}

/* A GPU without float64 would leave the stages of that dtype to the host. It can scan a small
 * window itself, since the kernel here ranks bits. */
static bool takes_stages(const clt_context *context, clt_dtype dtype,
                         const clt_pool_geometry *pool) {
    return clt_is_tuned_for(context, dtype, CLT_ON_GPU) ||
           (clt_is_tuned_for(context, clt_bits_dtype(dtype), CLT_ON_GPU) &&
            !clt_fits_one_stage(pool));
}

static clt_status lower_adaptive_max(const clt_op_call *call, const clt_view *const *outputs) {
    const clt_pooling *pooling = CLT_NOTES(const clt_pooling, call);
    const clt_view *indices = call->result_count > 1 ? outputs[1] : NULL;
    if (has_even_windows(pooling)) {
        clt_pooling even = *pooling;
        for (clt_pool_dim *window = even.windows; window < even.windows + 2; window++)
            window->taps = window->stride = window->input_size / window->output_size;
        return clt_run_max_pool(&even, outputs[0], indices);
    }
    clt_pool_geometry pool;
    clt_find_pool_geometry(&pool, pooling->windows, pooling->pooled, pooling->input, outputs[0],
                           indices);
    if (takes_stages(call->context, outputs[0]->dtype, &pool))
        return clt_max_pool_in_stages(&pool, pooling->input, outputs[0], indices);
    clt_tensor *unwanted = NULL; /* the kernel always writes indices */
    if (!indices)
        CLT_TRY(clt_tensor_like(&unwanted, call->context, CLT_INT64, outputs[0]));
    const clt_status status =
        run_adaptive_max(pooling, outputs[0], indices ? indices : &unwanted->view);
    clt_release(unwanted);
    return status;
}

const clt_op_logic clt_adaptive_max_pool_logic = {.infer = infer_adaptive_max,
                                                  .lower = lower_adaptive_max};
