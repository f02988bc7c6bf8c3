/* Tensors of more than 2^31 elements. This needs about 10 GB and minutes, so only ci/huge runs it.
 */
#include "support/harness.h"

#include <stdlib.h>

/* A row is not a whole number of periods, so an index that wraps at 2^31 finds another value. */
enum { PERIOD = 251, ROWS = 32772, COLUMNS = 65536 };
static const int64_t count = (int64_t)ROWS * COLUMNS;

static uint8_t pattern(int64_t row, int64_t column) {
    return (uint8_t)((row * COLUMNS + column) % PERIOD);
}

static clt_tensor *patterned(void) {
    uint8_t *data = malloc((size_t)count);
    for (int64_t i = 0; i < count; i++)
        data[i] = pattern(0, i);
    clt_tensor **tensor = slot();
    OK(clt_from_data(tensor, context, CLT_UINT8, INTS(1, ROWS, COLUMNS), data));
    free(data);
    return *tensor;
}

static void check_every_element(const clt_tensor *tensor, uint8_t (*expected)(int64_t, int64_t)) {
    const int64_t columns = clt_sizes(tensor)[2];
    uint8_t *data = bytes_of(tensor);
    int64_t wrong = 0;
    for (int64_t row = 0; row < clt_sizes(tensor)[1]; row++) {
        for (int64_t column = 0; column < columns; column++)
            wrong += data[row * columns + column] != expected(row, column);
    }
    free(data);
    assert_int_equal(wrong, 0);
}

static uint8_t less_first_row(int64_t row, int64_t column) {
    return (uint8_t)(pattern(row, column) - pattern(0, column));
}

static uint8_t larger_of_pair(int64_t row, int64_t column) {
    const uint8_t pair[] = {pattern(row, column), pattern(row + 1, column)};
    return pair[pair[1] > pair[0]];
}

static uint8_t last_rows_transposed(int64_t row, int64_t column) {
    return pattern(ROWS - 64 + column, row);
}

TEST(ops_reach_every_element) {
    const clt_tensor *input = patterned();
    clt_tensor **first_row = slot();
    clt_tensor **last_rows = slot();
    clt_tensor **turned = slot();
    clt_tensor *out = NULL;
    OK(clt_narrow(first_row, input, 1, 0, 1));
    OK(clt_sub(&out, input, *first_row, clt_none()));
    check_every_element(out, less_first_row);
    clt_release(out);

    OK(clt_narrow(last_rows, input, 1, ROWS - 64, 64));
    OK(clt_permute(turned, *last_rows, INTS(0, 2, 1)));
    check_every_element(*turned, last_rows_transposed);

    clt_tensor **pooled = slot();
    OK(clt_max_pool2d(pooled, NULL, input, &(clt_pool_params){{2, 1}, {1, 1}}));
    assert_true(clt_numel(*pooled) > INT32_MAX);
    check_every_element(*pooled, larger_of_pair);
}

int main(void) {
    const struct CMUnitTest huge[] = {ENTRY(ops_reach_every_element)};
    return RUN_TESTS(EVERYWHERE | NOT_MOBILE, huge) > 0;
}
