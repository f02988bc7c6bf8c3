/* minimum, on the values of ExecuTorch's kernel tests. */
#include "support/harness.h"

TEST(picks_the_smaller_in_every_dtype) {
    const clt_dtype dtypes[] = {CLT_UINT8,   CLT_INT8,     CLT_INT16,   CLT_INT32,  CLT_INT64,
                                CLT_FLOAT16, CLT_BFLOAT16, CLT_FLOAT32, CLT_FLOAT64};
    for (size_t i = 0; i < COUNT(dtypes); i++) {
        clt_tensor *out = TENSOR(dtypes[i], SHAPE(2, 2), 0);
        OK(clt_minimum(&out, TENSOR(dtypes[i], SHAPE(2, 2), 1, 2, 4, 8),
                       TENSOR(dtypes[i], SHAPE(2, 2), 3, 0, 4, 9)));
        HOLDS(out, SHAPE(2, 2), 1, 0, 4, 8);
    }
}

TEST(takes_two_single_elements) {
    clt_tensor *out = FLOATS(SHAPE(1, 1), 0);
    OK(clt_minimum(&out, FLOATS(SHAPE(1, 1), 1.2), FLOATS(SHAPE(1, 1), 3.5)));
    HOLDS(out, SHAPE(1, 1), 1.2);
}

TEST(broadcasts_a_single_element_from_either_side) {
    const clt_tensor *operands[] = {FLOATS(SHAPE(1, 1), 1), FLOATS(SHAPE(2, 2), 3.5, -1, 0, 5.5)};
    for (int first = 0; first < 2; first++) {
        clt_tensor *out = FLOATS(SHAPE(2, 2), 0);
        OK(clt_minimum(&out, operands[first], operands[1 - first]));
        HOLDS(out, SHAPE(2, 2), 1, -1, 0, 1);
    }
}

TEST(refuses_inputs_that_do_not_broadcast_whichever_out_matches) {
    for (int64_t side = 2; side <= 3; side++) {
        clt_tensor *out = FLOATS(SHAPE(side, side), 7);
        REFUSED(clt_minimum(&out, FLOATS(SHAPE(2, 2), 1), FLOATS(SHAPE(3, 3), 1)), CLT_BAD_SHAPE,
                "minimum: cannot broadcast [2,2] with [3,3]");
        HOLDS(out, SHAPE(side, side), 7);
    }
}

TEST(refuses_a_static_out_that_is_merely_large_enough) {
    clt_tensor *out = FLOATS(SHAPE(4, 4), 7);
    REFUSED(clt_minimum(&out, FLOATS(SHAPE(1, 1), 1), FLOATS(SHAPE(3, 3), 1)), CLT_BAD_SHAPE,
            "out has shape [4,4], but the result has shape [3,3]");
    HOLDS(out, SHAPE(4, 4), 7);
}

static void check_resized(clt_tensor *out) {
    OK(clt_minimum(&out,
                   FLOATS(SHAPE(3, 2), 0.49625658988952637, 0.7682217955589294, 0.08847743272781372,
                          0.13203048706054688, 0.30742281675338745, 0.6340786814689636),
                   FLOATS(SHAPE(3, 2), 0.4900934100151062, 0.8964447379112244, 0.455627977848053,
                          0.6323062777519226, 0.3488934636116028, 0.40171730518341064)));
    HOLDS(out, SHAPE(3, 2), 0.4900934100151062, 0.7682217955589294, 0.08847743272781372,
          0.13203048706054688, 0.30742281675338745, 0.40171730518341064);
}

TEST(fills_a_bounded_out_of_the_right_shape) {
    check_resized(resizable(CLT_RESIZE_BOUNDED, SHAPE(3, 2)));
}

TEST(shrinks_a_bounded_out) {
    check_resized(resizable(CLT_RESIZE_BOUNDED, SHAPE(10, 10)));
}

TEST(grows_an_unbounded_out) {
    check_resized(resizable(CLT_RESIZE_UNBOUNDED, SHAPE(1, 1)));
}

int main(void) {
    const struct CMUnitTest minimum[] = {
        ENTRY(picks_the_smaller_in_every_dtype),
        ENTRY(takes_two_single_elements),
        ENTRY(broadcasts_a_single_element_from_either_side),
        ENTRY(refuses_inputs_that_do_not_broadcast_whichever_out_matches),
        ENTRY(refuses_a_static_out_that_is_merely_large_enough),
        ENTRY(fills_a_bounded_out_of_the_right_shape),
        ENTRY(shrinks_a_bounded_out),
        ENTRY(grows_an_unbounded_out),
    };
    return RUN_TESTS(EVERYWHERE, minimum) > 0;
}
