/* The op table's rows for the vision ops, and their typed functions. */
#include "ops/rows.h"
#include "ops/vision/resize.h"
#include "ops/vision/vision.h"

enum { INTERPOLATE, NMS, BATCHED_NMS };

static const char *const other_modes[] = {"lanczos", NULL};

/* clang-format off */
#define BOXES_AND_SCORES PARAM("boxes", BOXES, TENSOR_KIND), PARAM("scores", SCORES, TENSOR_KIND)
#define IOU_THRESHOLD PARAM("iou_threshold", THRESHOLD, NUMBER_KIND)

static const clt_op_row rows[] = {
    [INTERPOLATE] = {
        OP("interpolate", "The dims after the batch and the channels, resized", VISION,
           PARAMS(INPUT, PARAM("size", RESIZED_SIZES, INT_KIND | LIST_KIND, DEFAULT_NONE),
                  PARAM("scale_factor", SCALE_FACTORS, NUMBER_KIND | CLT_ARG_FLOATS, DEFAULT_NONE),
                  PARAM("mode", OPTION, CLT_ARG_TEXT, DEFAULT_TEXT("nearest"),
                        .choices = clt_interpolation_modes, .unsupported_choices = other_modes),
                  FLAG("align_corners", DEFAULT_NONE), FLAG("recompute_scale_factor", DEFAULT_NONE),
                  FLAG("antialias", DEFAULT_FALSE)), OUTS(1)),
        &clt_interpolate_logic},
    [NMS] = {
        OP("nms", "The indices of the boxes that no better box that is kept overlaps too much", VISION,
           PARAMS(BOXES_AND_SCORES, IOU_THRESHOLD), OUTS(1)),
        &clt_nms_logic},
    [BATCHED_NMS] = {
        OP("batched_nms", "nms among the boxes of each category in idxs", VISION,
           PARAMS(BOXES_AND_SCORES, PARAM("idxs", CATEGORIES, TENSOR_KIND), IOU_THRESHOLD), OUTS(1)),
        &clt_nms_logic},
};
/* clang-format on */

const clt_op_rows clt_vision_rows = ROWS(rows);

/* A flag whose default is None. */
static clt_arg optional_flag(bool flag) {
    return flag ? clt_flag_arg(true) : (clt_arg){CLT_ARG_ABSENT};
}

static clt_status check_params(const clt_tensor *input, const clt_interpolate_params *params) {
    CLT_REQUIRE(input);
    CLT_REQUIRE(params);
    if ((unsigned)params->mode > CLT_INTERPOLATE_AREA)
        return clt_fail(CLT_BAD_ARGUMENT, "%d is not a mode", (int)params->mode);
    return CLT_OK;
}

clt_status clt_interpolate(clt_tensor **out, const clt_tensor *input,
                           const clt_interpolate_params *params) {
    CLT_TRY(clt_named("interpolate", check_params(input, params)));
    const size_t count =
        (size_t)clt_smaller(clt_larger(input->view.rank - 2, 0), CLT_MOST_RESIZED_DIMS);
    bool has_size = false;
    bool has_scale = false;
    for (size_t i = 0; i < count; i++) {
        has_size |= params->size[i] != 0;
        has_scale |= params->scale_factor[i] != 0;
    }
    const clt_arg args[] = {
        clt_tensor_arg(input),
        {has_size ? CLT_ARG_INTS : CLT_ARG_ABSENT, .ints = {count, params->size}},
        {has_scale ? CLT_ARG_FLOATS : CLT_ARG_ABSENT, .floats = {count, params->scale_factor}},
        {CLT_ARG_TEXT, .text = clt_interpolation_modes[params->mode]},
        optional_flag(params->align_corners),
        optional_flag(params->recompute_scale_factor),
        clt_flag_arg(params->antialias)};
    return clt_call_row(&rows[INTERPOLATE], out, NULL, args);
}

clt_status clt_nms(clt_tensor **out, const clt_tensor *boxes, const clt_tensor *scores,
                   double iou_threshold) {
    const clt_arg args[] = {clt_tensor_arg(boxes), clt_tensor_arg(scores),
                            clt_scalar_arg(clt_float(iou_threshold))};
    return clt_call_row(&rows[NMS], out, NULL, args);
}

clt_status clt_batched_nms(clt_tensor **out, const clt_tensor *boxes, const clt_tensor *scores,
                           const clt_tensor *idxs, double iou_threshold) {
    const clt_arg args[] = {clt_tensor_arg(boxes), clt_tensor_arg(scores), clt_tensor_arg(idxs),
                            clt_scalar_arg(clt_float(iou_threshold))};
    return clt_call_row(&rows[BATCHED_NMS], out, NULL, args);
}
