/* Non-maximum suppression. The host reads back only the number of boxes that are kept. */
#include "kernels/vision/nms.h"
#include "ops/target.h"
#include "ops/vision/nms_kernels.h"
#include "ops/vision/vision.h"
#include "program/run.h"

#include <inttypes.h>

/* The threshold is the last parameter, which follows batched_nms's categories. */
enum { BOXES_PARAM, SCORES_PARAM, CATEGORIES_PARAM };

/* A batch compares all of its pairs, which a CPU feels more than it does the launches. */
enum { CPU_BATCH = 256 };

/* The tensors that a call makes. kernels/vision/nms.h says what most of them hold. */
typedef enum {
    DENSE_BOXES,
    DENSE_CATEGORIES,
    SORTED_SCORES,
    ORDER,
    ALIVE,
    FIELDS,
    CATEGORIES,
    MATRIX,
    WINNERS,
    TOTALS, /* the number of kept boxes after each batch */
    INDICES,
    BUFFER_COUNT
} buffer;

typedef struct {
    clt_context *context;
    clt_dtype dtype; /* that overlaps are computed in */
    int64_t batch_size;
    clt_nms_geometry geometry;
    clt_tensor *buffers[BUFFER_COUNT];
} suppression;

static bool has_categories(const clt_op_call *call) {
    return call->row->op.params[CATEGORIES_PARAM].role == CLT_ROLE_CATEGORIES;
}

static clt_status check_kind(const clt_op_call *call, int param, clt_kind kind) {
    const char *name = call->row->op.params[param].name;
    const clt_view *view = clt_view_arg(call, param);
    if (clt_kind_of(view->dtype) != kind)
        return clt_fail(CLT_BAD_DTYPE, "%s is %s, and must be %s", name,
                        clt_dtype_name(view->dtype),
                        kind == CLT_KIND_FLOAT ? "a float" : "an integer");
    return clt_check_context(view, name, call->context);
}

static clt_status check_one_per_box(const clt_op_call *call, int param, clt_kind kind) {
    const clt_view *view = clt_view_arg(call, param);
    const int64_t count = clt_view_arg(call, BOXES_PARAM)->sizes[0];
    if (view->rank != 1 || view->sizes[0] != count)
        return clt_fail(CLT_BAD_SHAPE,
                        "%s has shape %s, and must be [%" PRId64 "], with one element for each box",
                        call->row->op.params[param].name, clt_view_shape(view).text, count);
    return check_kind(call, param, kind);
}

static clt_status check_args(const clt_op_call *call) {
    const clt_view *boxes = clt_view_arg(call, BOXES_PARAM);
    if (boxes->rank != 2 || boxes->sizes[1] != 4)
        return clt_fail(CLT_BAD_SHAPE, "boxes has shape %s, and must be [N, 4]",
                        clt_view_shape(boxes).text);
    CLT_TRY(check_kind(call, BOXES_PARAM, CLT_KIND_FLOAT));
    CLT_TRY(check_one_per_box(call, SCORES_PARAM, CLT_KIND_FLOAT));
    if (has_categories(call))
        CLT_TRY(check_one_per_box(call, CATEGORIES_PARAM, CLT_KIND_INTEGER));
    if (boxes->sizes[0] > 0 && call->context->is_meta)
        return clt_fail(CLT_UNSUPPORTED, "the result's shape depends on the input's values");
    return CLT_OK;
}

/* torchvision compares a float32 overlap with a float64 threshold. The threshold rounded down gives
 * the same answers. */
static uint64_t threshold_bits(clt_scalar given, clt_dtype dtype) {
    const double threshold = clt_value_of(given, CLT_FLOAT64).f64;
    if (dtype == CLT_FLOAT64)
        return clt_bits_of_f64(threshold);
    const float nearest = (float)threshold;
    return clt_bits_of_f32(nearest > threshold ? nextafterf(nearest, -INFINITY) : nearest);
}

static const clt_view *view_of(const suppression *work, buffer which) {
    return work->buffers[which] ? &work->buffers[which]->view : NULL;
}

static clt_status allocate(suppression *work, buffer which, clt_dtype dtype, int64_t count) {
    return clt_empty(&work->buffers[which], work->context, dtype, 1, &count);
}

static clt_status allocate_buffers(suppression *work, bool with_categories) {
    const int64_t padded = work->geometry.padded;
    const int64_t batch = work->batch_size;
    CLT_TRY(allocate(work, ALIVE, CLT_INT32, padded));
    CLT_TRY(allocate(work, FIELDS, work->dtype, clt_work(padded, CLT_BOX_FIELDS)));
    if (with_categories)
        CLT_TRY(allocate(work, CATEGORIES, CLT_INT64, padded));
    CLT_TRY(allocate(work, MATRIX, CLT_UINT32, batch * batch / CLT_BOXES_PER_WORD));
    CLT_TRY(allocate(work, WINNERS, CLT_INT32, 1 + batch));
    CLT_TRY(allocate(work, TOTALS, CLT_INT64, clt_divide_up(padded, batch)));
    return allocate(work, INDICES, CLT_INT64, padded);
}

static clt_status launch(const suppression *work, const clt_kernel *kernel, clt_dtype dtype,
                         clt_views outputs, clt_views inputs) {
    return clt_dispatch(&(clt_launch){.kernel = kernel,
                                      .context = work->context,
                                      .dtype = dtype,
                                      .outputs = outputs,
                                      .inputs = inputs,
                                      .geometry = &work->geometry});
}

/* Top-k puts equal scores in order of index. */
static clt_status arrange(suppression *work, const clt_op_call *call) {
    CLT_TRY(clt_topk(&work->buffers[SORTED_SCORES], &work->buffers[ORDER],
                     call->args[SCORES_PARAM].tensor, work->geometry.count, 0, true));
    clt_view boxes = *clt_view_arg(call, BOXES_PARAM);
    CLT_TRY(clt_make_dense(&boxes, &work->buffers[DENSE_BOXES], work->dtype, NULL));
    clt_view categories;
    if (has_categories(call)) {
        categories = *clt_view_arg(call, CATEGORIES_PARAM);
        CLT_TRY(clt_make_dense(&categories, &work->buffers[DENSE_CATEGORIES], CLT_INT64, NULL));
    }
    const clt_views outputs =
        CLT_VIEWS(view_of(work, ALIVE), view_of(work, FIELDS), view_of(work, CATEGORIES));
    const clt_views inputs =
        CLT_VIEWS(&boxes, has_categories(call) ? &categories : NULL, view_of(work, ORDER));
    return launch(work, &clt_arrange_boxes_kernel, work->dtype, outputs, inputs);
}

static clt_view total_after(const suppression *work, int64_t batch) {
    clt_view total = *view_of(work, TOTALS);
    clt_view_narrow(&total, 0, batch, 1);
    return total;
}

static clt_status settle(const suppression *work, int64_t batch) {
    const clt_view total = total_after(work, batch);
    const clt_view earlier = total_after(work, clt_larger(batch - 1, 0));
    const clt_views outputs = CLT_VIEWS(view_of(work, INDICES), &total, view_of(work, WINNERS));
    const clt_views inputs =
        CLT_VIEWS(batch > 0 ? &earlier : NULL, view_of(work, MATRIX), view_of(work, ORDER));
    return launch(work, &clt_settle_boxes_kernel, CLT_INT32, outputs, inputs);
}

static clt_status run_batch(suppression *work, int64_t batch) {
    clt_nms_geometry *geometry = &work->geometry;
    geometry->first = batch * work->batch_size;
    geometry->size = clt_smaller(work->batch_size, geometry->padded - geometry->first);
    const clt_view *alive = view_of(work, ALIVE);
    const clt_view *fields = view_of(work, FIELDS);
    const clt_view *categories = view_of(work, CATEGORIES);
    CLT_TRY(launch(work, &clt_box_overlaps_kernel, work->dtype,
                   (clt_views)CLT_VIEWS(view_of(work, MATRIX)),
                   (clt_views)CLT_VIEWS(alive, fields, categories)));
    CLT_TRY(settle(work, batch));
    if (geometry->first + geometry->size == geometry->padded)
        return CLT_OK;
    return launch(work, &clt_suppress_boxes_kernel, work->dtype, (clt_views)CLT_VIEWS(alive),
                  (clt_views)CLT_VIEWS(fields, categories, view_of(work, WINNERS)));
}

static clt_status find_kept_boxes(int64_t *kept, suppression *work, const clt_op_call *call) {
    CLT_TRY(allocate_buffers(work, has_categories(call)));
    CLT_TRY(arrange(work, call));
    const int64_t batches = view_of(work, TOTALS)->sizes[0];
    for (int64_t batch = 0; batch < batches; batch++)
        CLT_TRY(run_batch(work, batch));
    const clt_view total = total_after(work, batches - 1);
    CLT_TRY(clt_read_bytes(&total, 0, kept, sizeof *kept));
    if (*kept < 1 || *kept > work->geometry.count)
        return clt_fail(CLT_DEVICE_ERROR, "the device kept %" PRId64 " of %" PRId64 " boxes", *kept,
                        work->geometry.count);
    return CLT_OK;
}

static void describe_work(suppression *work, const clt_op_call *call) {
    const clt_view *boxes = clt_view_arg(call, BOXES_PARAM);
    const clt_scalar threshold = call->args[call->row->op.param_count - 1].scalar;
    *work = (suppression){.context = call->context, .dtype = clt_compute_dtype(boxes->dtype)};
    work->geometry = (clt_nms_geometry){.count = boxes->sizes[0],
                                        .padded = clt_round_up(boxes->sizes[0], CLT_BOXES_PER_TILE),
                                        .threshold_bits = threshold_bits(threshold, work->dtype)};
    const bool is_gpu = clt_is_tuned_for(call->context, work->dtype, CLT_ON_GPU);
    work->batch_size = clt_smaller(is_gpu ? CLT_LARGEST_BATCH : CPU_BATCH, work->geometry.padded);
}

/* The result's shape depends on the values, so this does the work before it can infer. */
static clt_status run(clt_op_call *call, CLT_UNUSED clt_tensor_list *pieces) {
    CLT_TRY(check_args(call));
    suppression *work = CLT_NOTES(suppression, call);
    describe_work(work, call);
    int64_t kept = 0;
    clt_status status = work->geometry.count > 0 ? find_kept_boxes(&kept, work, call) : CLT_OK;
    if (status == CLT_OK)
        status = clt_view_init(&call->results[0], CLT_INT64, 1, &kept);
    if (status == CLT_OK)
        status = clt_lower_call(call);
    for (int i = 0; i < BUFFER_COUNT; i++)
        clt_release(work->buffers[i]);
    return status;
}

static clt_status lower(const clt_op_call *call, const clt_view *const *outputs) {
    clt_view kept = *view_of(CLT_NOTES(const suppression, call), INDICES);
    kept.sizes[0] = outputs[0]->sizes[0];
    return clt_copy_view(outputs[0], &kept);
}

const clt_op_logic clt_nms_logic = {
    .run = run, .run_launches = true, .lower = lower, .needs = CLT_WRITES_ANYTHING};
