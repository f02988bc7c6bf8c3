/* interpolate and nms: known values, refusals, and the tuned forms against the reference forms. */
#include "support/layouts.h"
#include "support/model.h"

#define RESIZE(...) (&(clt_interpolate_params){__VA_ARGS__})

TEST(each_mode_gives_known_values) {
    const clt_tensor *line = FLOATS(SHAPE(1, 1, 3), 0, 4, 12);
    HOLDS(MADE_BY(clt_interpolate, line, RESIZE(.size = {5})), SHAPE(1, 1, 5), 0, 0, 4, 4, 12);
    HOLDS(
        MADE_BY(clt_interpolate, line, RESIZE(.size = {2}, .mode = CLT_INTERPOLATE_NEAREST_EXACT)),
        SHAPE(1, 1, 2), 0, 12);
    HOLDS(
        MADE_BY(clt_interpolate, line, RESIZE(.scale_factor = {2}, .mode = CLT_INTERPOLATE_LINEAR)),
        SHAPE(1, 1, 6), 0, 1, 3, 6, 10, 12);
    HOLDS(MADE_BY(clt_interpolate, line,
                  RESIZE(.size = {5}, .mode = CLT_INTERPOLATE_LINEAR, .align_corners = true)),
          SHAPE(1, 1, 5), 0, 2, 4, 8, 12);
    HOLDS(MADE_BY(clt_interpolate, line, RESIZE(.size = {2}, .mode = CLT_INTERPOLATE_AREA)),
          SHAPE(1, 1, 2), 2, 8);
    /* Halfway between two inputs, the cubic's weights are -3, 19, 19 and -3, over 32. */
    HOLDS(MADE_BY(clt_interpolate, FLOATS(SHAPE(1, 1, 1, 4), 32, 0, 64, 0),
                  RESIZE(.size = {1, 1}, .mode = CLT_INTERPOLATE_BICUBIC)),
          SHAPE(1, 1, 1, 1), 35);
}

TEST(bad_resizes_are_refused) {
    const clt_tensor *image = FLOATS(SHAPE(1, 1, 2, 2), 1);
    REFUSED(clt_interpolate(slot(), image, NULL), CLT_BAD_ARGUMENT, "params");
    REFUSED(clt_interpolate(slot(), image, RESIZE(.mode = 99)), CLT_BAD_ARGUMENT, "not a mode");
    REFUSED(clt_interpolate(slot(), image, RESIZE(.size = {0})), CLT_BAD_ARGUMENT, "either size");
    REFUSED(clt_interpolate(slot(), image, RESIZE(.size = {1, 1}, .scale_factor = {1, 1})),
            CLT_BAD_ARGUMENT, "not both");
    REFUSED(clt_interpolate(slot(), image, RESIZE(.size = {3})), CLT_BAD_ARGUMENT, "dim 3");
    REFUSED(clt_interpolate(slot(), image, RESIZE(.scale_factor = {1, NAN})), CLT_BAD_ARGUMENT,
            "scale_factor");
    REFUSED(clt_interpolate(slot(), image, RESIZE(.size = {1, 1L << 40})), CLT_UNSUPPORTED,
            "dim 3");
    REFUSED(clt_interpolate(slot(), image, RESIZE(.size = {3, 3}, .align_corners = true)),
            CLT_BAD_ARGUMENT, "align_corners");
    REFUSED(clt_interpolate(slot(), image, RESIZE(.size = {3, 3}, .antialias = true)),
            CLT_BAD_ARGUMENT, "antialias");
    REFUSED(clt_interpolate(slot(), image, RESIZE(.size = {3, 3}, .mode = CLT_INTERPOLATE_LINEAR)),
            CLT_BAD_SHAPE, "3 dims");
    REFUSED(clt_interpolate(slot(), TENSOR(CLT_INT32, SHAPE(1, 1, 2), 1), RESIZE(.size = {3})),
            CLT_BAD_DTYPE, "int32");
}

/* Neighbours have an intersection over union of a half, and the outer two of a fifth. */
TEST(a_box_is_suppressed_only_by_a_kept_box_that_overlaps_more_than_the_threshold) {
    const clt_tensor *boxes = FLOATS(SHAPE(3, 4), 0, 0, 3, 1, 1, 0, 4, 1, 2, 0, 5, 1);
    const clt_tensor *falling = FLOATS(SHAPE(3), 3, 2, 1);
    HOLDS(MADE_BY(clt_nms, boxes, falling, 0.5), SHAPE(3), 0, 1, 2);
    HOLDS(MADE_BY(clt_nms, boxes, falling, nextafter(0.5, 0)), SHAPE(2), 0, 2);
    HOLDS(MADE_BY(clt_nms, boxes, FLOATS(SHAPE(3), 1, 2, 2), 0.4), SHAPE(1), 1);
    HOLDS(MADE_BY(clt_batched_nms, boxes, falling, TENSOR(CLT_INT64, SHAPE(3), 7, 8, 8), 0.4),
          SHAPE(2), 0, 1);
    assert_int_equal(clt_numel(MADE_BY(clt_nms, FLOATS(SHAPE(0, 4), 0), FLOATS(SHAPE(0), 0), 0.5)),
                     0);
}

TEST(bad_boxes_are_refused) {
    const clt_tensor *boxes = FLOATS(SHAPE(2, 4), 1);
    const clt_tensor *scores = FLOATS(SHAPE(2), 1);
    REFUSED(clt_nms(slot(), FLOATS(SHAPE(2, 5), 1), scores, 0.5), CLT_BAD_SHAPE, "[N, 4]");
    REFUSED(clt_nms(slot(), boxes, FLOATS(SHAPE(3), 1), 0.5), CLT_BAD_SHAPE, "scores");
    REFUSED(clt_nms(slot(), TENSOR(CLT_INT32, SHAPE(2, 4), 1), scores, 0.5), CLT_BAD_DTYPE,
            "boxes");
    REFUSED(clt_batched_nms(slot(), boxes, scores, scores, 0.5), CLT_BAD_DTYPE, "idxs");
}

static twin image, resized;

static int free_twins(void **state) {
    free_twin(&image);
    free_twin(&resized);
    return release_all(state);
}

/* Each dtype is another kernel, so OpenCL gets few. */
static clt_dtype draw_dtype(void) {
    static const clt_dtype dtypes[] = {CLT_FLOAT32, CLT_UINT8, CLT_FLOAT16, CLT_BFLOAT16,
                                       CLT_FLOAT64};
    return on_host() ? DRAW_FROM(dtypes) : CLT_FLOAT32;
}

static clt_interpolate_params draw_params(int64_t channels) {
    static const clt_interpolation_mode modes[] = {
        CLT_INTERPOLATE_NEAREST, CLT_INTERPOLATE_BILINEAR, CLT_INTERPOLATE_BICUBIC};
    clt_interpolate_params params = {.mode = DRAW_FROM(modes)};
    params.size[0] = draw(1, 40);
    params.size[1] = draw(1, one_in(4) ? 3000 / channels : 40);
    params.antialias = params.mode != CLT_INTERPOLATE_NEAREST && one_in(2);
    return params;
}

TEST(random_resizes_give_the_references_bits_and_write_nothing_else) {
    static const int64_t channel_counts[] = {1, 2, 3, 3, 5, 16, 21, 70};
    static const int orders[][4] = {{3, 2, 1, 0}, {1, 3, 2, 0}};
    seed_draws(setting("CLT_TEST_SEED", 1) * 4 + clt_context_device(context)->profile);
    for (budget left = make_budget(on_host() ? 150 : 20, 6); spend(&left); free_twins(NULL)) {
        const clt_dtype dtype = draw_dtype();
        const int64_t batch = draw(1, 2);
        const int64_t channels = DRAW_FROM(channel_counts);
        const int64_t height = draw(1, 40);
        const int64_t width = draw(1, one_in(4) ? 3000 / channels : 40);
        const clt_interpolate_params params = draw_params(channels);
        const int *order = orders[draw(0, 1)];
        const bool tidy = !on_host() || !one_in(4);
        draw_twin(&image, dtype, SHAPE(batch, channels, height, width), order, tidy, NULL);
        draw_twin(&resized, dtype, SHAPE(batch, channels, params.size[0], params.size[1]), order,
                  tidy, NULL);
        for (int side = 0; side < SIDES; side++)
            OK(clt_interpolate(&resized.view[side], image.view[side], &params));
        check_twin(&resized);
    }
}

int main(void) {
    const struct CMUnitTest vision[] = {
        ENTRY(each_mode_gives_known_values),
        ENTRY(bad_resizes_are_refused),
        ENTRY(a_box_is_suppressed_only_by_a_kept_box_that_overlaps_more_than_the_threshold),
        ENTRY(bad_boxes_are_refused),
        cmocka_unit_test_teardown(random_resizes_give_the_references_bits_and_write_nothing_else,
                                  free_twins),
    };
    return RUN_TESTS(ON_EACH_ISA | ON_OPENCL | NOT_MOBILE, vision) > 0;
}
