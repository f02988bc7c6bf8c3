/* Random images to resize, and random boxes that overlap. */
#include "selftest.h"

#include <stdlib.h>

enum { INPUT, SIZE, SCALE_FACTOR, MODE, ALIGN_CORNERS, RECOMPUTE, ANTIALIAS };

static bool takes_boxes(const clt_op *op) {
    return op->params[0].role == CLT_ROLE_BOXES;
}

/* A trial of boxes has their number as its one size. */
void draw_vision_shape(selftest_trial *trial, uint64_t *random) {
    static const int ranks[] = {3, 4, 4, 4, 4, 5};
    static const int64_t channels[] = {1, 3, 3, 5, 16, 32};
    if (takes_boxes(trial->op)) {
        trial->rank = 1;
        trial->sizes[0] = random_between(random, 1, one_in(random, 2) ? 100 : 1500);
        return;
    }
    trial->rank = RANDOM_ITEM(random, ranks);
    trial->sizes[0] = random_between(random, 1, 2);
    trial->sizes[1] = RANDOM_ITEM(random, channels);
    for (int dim = 2; dim < trial->rank; dim++)
        trial->sizes[dim] = random_between(random, 1, trial->rank == 5 ? 7 : 30);
}

/* Draws the tensor with its channels last, and then puts them second. */
static clt_status draw_channels_last(clt_tensor **image, trial_call *call) {
    const selftest_trial *trial = call->trial;
    const int last = trial->rank - 1;
    selftest_trial moved = *trial;
    int64_t order[MAX_TRIAL_RANK] = {0, last};
    moved.layout_seed = 0;
    moved.sizes[last] = trial->sizes[1];
    for (int dim = 2; dim <= last; dim++) {
        moved.sizes[dim - 1] = trial->sizes[dim];
        order[dim] = dim - 1;
    }
    trial_call drawing = *call;
    drawing.trial = &moved;
    clt_tensor *pixels = NULL;
    clt_status status = draw_tensor(&pixels, &drawing, (tensor_request){trial->input_dtype});
    if (status == CLT_OK)
        status = clt_permute(image, pixels, trial->rank, order);
    clt_release(pixels);
    return status;
}

static void draw_result_size(trial_call *call) {
    static const double factors[] = {2, 2, 1, 0.5, 0.3, 1.7};
    uint64_t *random = &call->param_random;
    const size_t count = (size_t)call->trial->rank - 2;
    int64_t *sizes = call->integer_lists[SIZE];
    for (size_t i = 0; i < count; i++) {
        call->scale_factors[i] = RANDOM_ITEM(random, factors);
        sizes[i] = one_in(random, 2) ? 16 : random_between(random, 1, 20);
    }
    if (one_in(random, 2)) {
        call->args[SIZE] = (clt_arg){CLT_ARG_INTS, .ints = {count, sizes}};
        return;
    }
    call->args[SCALE_FACTOR] = (clt_arg){CLT_ARG_FLOATS, .floats = {count, call->scale_factors}};
    call->args[RECOMPUTE] = (clt_arg){CLT_ARG_BOOL, .flag = one_in(random, 3)};
}

static void draw_filter(trial_call *call) {
    static const char *const any_rank[] = {"nearest", "nearest-exact", "area"};
    static const char *const by_rank[] = {[3] = "linear", [4] = "bilinear", [5] = "trilinear"};
    uint64_t *random = &call->param_random;
    const bool is_2d = call->trial->rank == 4;
    const char *mode = RANDOM_ITEM(random, any_rank);
    if (!one_in(random, 3)) {
        mode = is_2d && one_in(random, 2) ? "bicubic" : by_rank[call->trial->rank];
        call->args[ALIGN_CORNERS] = (clt_arg){CLT_ARG_BOOL, .flag = one_in(random, 3)};
        call->args[ANTIALIAS] = (clt_arg){CLT_ARG_BOOL, .flag = one_in(random, 2) && is_2d};
    }
    call->args[MODE] = (clt_arg){CLT_ARG_TEXT, .text = mode};
}

static clt_status draw_resize(trial_call *call) {
    const selftest_trial *trial = call->trial;
    draw_result_size(call);
    draw_filter(call);
    clt_tensor *image = NULL;
    const clt_status status = trial->layout_seed != 0 && one_in(&call->layout_random, 2)
                                  ? draw_channels_last(&image, call)
                                  : draw_tensor(&image, call, (tensor_request){trial->input_dtype});
    call->args[INPUT] = clt_tensor_arg(image);
    return status;
}

/* The corners are quarters below 64, which every float dtype holds. */
static clt_status draw_boxes(clt_tensor **boxes, trial_call *call) {
    const int64_t sizes[] = {call->trial->sizes[0], 4};
    float *corners = calloc((size_t)sizes[0], 4 * sizeof *corners);
    for (int64_t i = 0; corners && i < 4 * sizes[0]; i++) {
        const bool is_start = i % 4 < 2;
        const float drawn = (float)random_between(&call->value_random, 0, is_start ? 190 : 60) / 4;
        corners[i] = is_start ? drawn : corners[i - 2] + drawn;
    }
    clt_tensor *wide = NULL;
    clt_status status = clt_from_data(&wide, call->context, CLT_FLOAT32, 2, sizes, corners);
    free(corners);
    if (status == CLT_OK)
        status = clt_cast(boxes, wide, call->trial->input_dtype);
    clt_release(wide);
    return status;
}

static clt_status draw_suppression(trial_call *call) {
    static const double thresholds[] = {0, 0.2, 0.25, 0.5, 0.7};
    const selftest_trial *trial = call->trial;
    const int threshold = trial->op->param_count - 1;
    call->args[threshold] = clt_scalar_arg(clt_float(RANDOM_ITEM(&call->param_random, thresholds)));
    clt_status status = CLT_OK;
    for (int i = 0; i < threshold && status == CLT_OK; i++) {
        const clt_role role = trial->op->params[i].role;
        clt_tensor *tensor = NULL;
        if (role == CLT_ROLE_BOXES)
            status = draw_boxes(&tensor, call);
        else if (role == CLT_ROLE_SCORES)
            status = draw_tensor(&tensor, call, (tensor_request){trial->input_dtype});
        else
            status = draw_positions(&tensor, call, 1, trial->sizes, 3);
        call->args[i] = clt_tensor_arg(tensor);
    }
    return status;
}

clt_status draw_vision_arguments(trial_call *call) {
    return takes_boxes(call->trial->op) ? draw_suppression(call) : draw_resize(call);
}
