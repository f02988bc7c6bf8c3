/* The typed functions of the statistics, the norms made from them, and the sorts. The expected
 * values are worked out from the definitions. */
#include "support/harness.h"

static const clt_dims all = {0};
static const clt_dims rows = {1, {1}};

static const clt_tensor *matrix(void) {
    return FLOATS(SHAPE(2, 4), 1, 3, 5, 7, -4, 0, 0, 3);
}

TEST(variances) {
    HOLDS(MADE_BY(clt_var, matrix(), rows, 0), SHAPE(2), 5, 6.1875);
    HOLDS(MADE_BY(clt_var, matrix(), ((clt_dims){1, {0}, true}), 1), SHAPE(1, 4), 12.5, 4.5, 12.5,
          8);
    CLOSE(MADE_BY(clt_std, matrix(), rows, 1), sqrt(20.0 / 3), sqrt(8.25));
    REFUSED(clt_var(slot(), counting(CLT_INT32, SHAPE(3)), all, 1), CLT_BAD_DTYPE,
            "must be a float");
}

TEST(vector_norms) {
    HOLDS(MADE_BY(clt_vector_norm, matrix(), 0, rows), SHAPE(2), 4, 2);
    HOLDS(MADE_BY(clt_vector_norm, matrix(), 1, rows), SHAPE(2), 16, 7);
    HOLDS(MADE_BY(clt_vector_norm, matrix(), 2, rows), SHAPE(2), sqrt(84), 5);
    CLOSE(MADE_BY(clt_vector_norm, matrix(), 3, rows), cbrt(496), cbrt(91));
    HOLDS(MADE_BY(clt_vector_norm, matrix(), INFINITY, rows), SHAPE(2), 7, 4);
    HOLDS(MADE_BY(clt_vector_norm, matrix(), -INFINITY, rows), SHAPE(2), 1, 0);
}

TEST(logarithms_of_sums) {
    const clt_tensor *scores = FLOATS(SHAPE(3, 2), 500, 500, -INFINITY, -INFINITY, INFINITY, 0);
    HOLDS(MADE_BY(clt_logsumexp, scores, rows), SHAPE(3), 500 + log(2), -INFINITY, INFINITY);
    HOLDS(MADE_BY(clt_log_softmax, FLOATS(SHAPE(2), 1, -499), 0), SHAPE(2), 0, -500);
}

TEST(products_counts_and_running_sums) {
    HOLDS(MADE_BY(clt_prod, matrix(), rows), SHAPE(2), 105, -0.0);
    SAME(MADE_BY(clt_count_nonzero, matrix(), rows), TENSOR(CLT_INT64, SHAPE(2), 4, 2));
    REFUSED(clt_count_nonzero(slot(), matrix(), (clt_dims){.keepdim = true}), CLT_BAD_ARGUMENT,
            "keepdim");
    HOLDS(MADE_BY(clt_cumsum, matrix(), 1), SHAPE(2, 4), 1, 4, 9, 16, -4, -4, -4, -1);
}

TEST(sorts) {
    const clt_tensor *values = FLOATS(SHAPE(5), 2, NAN, -1, 2, 0);
    clt_tensor **sorted = slot();
    clt_tensor **positions = slot();
    OK(clt_sort(sorted, positions, values, 0, true));
    HOLDS(*sorted, SHAPE(5), NAN, 2, 2, 0, -1);
    HOLDS(*positions, SHAPE(5), 1, 0, 3, 4, 2);
    SAME(MADE_BY(clt_argsort, values, 0, false), TENSOR(CLT_INT64, SHAPE(5), 2, 4, 0, 3, 1));
}

TEST(norms) {
    const clt_tensor *image = FLOATS(SHAPE(1, 2, 2), 1, 7, -1, -7);
    const clt_tensor *weight = FLOATS(SHAPE(2), 2, 3);
    const clt_tensor *bias = FLOATS(SHAPE(2), 10, 20);
    CLOSE(MADE_BY(clt_rms_norm, image, INTS(2), weight, 75), 0.2, 2.1, -0.2, -2.1);
    CLOSE(MADE_BY(clt_group_norm, image, 1, weight, bias, 75), 10.2, 11.4, 19.7, 17.9);
    CLOSE(MADE_BY(clt_instance_norm, image, weight, bias, 16), 8.8, 11.2, 21.8, 18.2);
    const clt_tensor *mean = FLOATS(SHAPE(2), 1, -3);
    const clt_tensor *variance = FLOATS(SHAPE(2), 3, 15);
    CLOSE(MADE_BY(clt_batch_norm, image, mean, variance, weight, bias, 1), 10, 16, 21.5, 17);
    REFUSED(clt_group_norm(slot(), image, 3, NULL, NULL, 1), CLT_BAD_SHAPE, "does not divide");
    REFUSED(clt_batch_norm(slot(), image, mean, NULL, NULL, NULL, 1), CLT_BAD_ARGUMENT,
            "running_var");
    REFUSED(clt_instance_norm(slot(), image, counting(CLT_FLOAT32, SHAPE(3)), NULL, 1),
            CLT_BAD_SHAPE, "has 2 channels");
}

/* The tuned forms against the reference, in every direction. */
TEST(tuned_forms_have_the_references_bits) {
    static const char *const names[] = {"var", "vector_norm", "cumsum", "log_softmax", "argsort"};
    clt_tensor *inputs[] = {MADE_BY(clt_sin, counting(CLT_FLOAT32, SHAPE(2, 20, 1100))), NULL};
    inputs[1] = MADE_BY(clt_to_context, inputs[0], reference);
    for (size_t i = 0; i < COUNT(names); i++) {
        const clt_op *op = clt_op_find(names[i]);
        for (int dim = 0; dim < 3; dim++) {
            clt_arg args[CLT_MAX_PARAMS] = {0};
            args[clt_op_param_index(op, "dim")] = (clt_arg){CLT_ARG_INT, .integer = dim};
            clt_tensor_list *results[] = {list(), list()};
            for (int side = 0; side < 2; side++) {
                args[0] = clt_tensor_arg(inputs[side]);
                OK(clt_call(results[side], op, args, NULL));
            }
            SAME(results[0]->items[0], results[1]->items[0]);
        }
    }
    SAME(MADE_BY(clt_group_norm, inputs[0], 4, NULL, NULL, 1e-5),
         MADE_BY(clt_group_norm, inputs[1], 4, NULL, NULL, 1e-5));
}

int main(void) {
    const struct CMUnitTest statistics[] = {
        ENTRY(variances),
        ENTRY(vector_norms),
        ENTRY(logarithms_of_sums),
        ENTRY(products_counts_and_running_sums),
        ENTRY(sorts),
        ENTRY(norms),
        ENTRY(tuned_forms_have_the_references_bits),
    };
    return RUN_TESTS(ON_EACH_ISA, statistics) > 0;
}
