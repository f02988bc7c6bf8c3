/* Eight threads in one context. ci/sanitize runs this under ThreadSanitizer. */
#include "support/harness.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { THREADS = 8, ROUNDS = 80, LARGE = 1 << 20 };

typedef struct {
    int number;
    const clt_tensor *ones;
    clt_tensor *piece; /* of `ones`, which all threads ask for a sub-buffer */
    clt_tensor *own_row;
    bool right;
} worker;

static bool holds(const clt_tensor *tensor, double value) {
    clt_tensor *last = NULL;
    clt_scalar found = clt_none();
    const bool read =
        clt_as_strided(&last, tensor, 0, NULL, NULL,
                       clt_storage_offset(tensor) + clt_numel(tensor) - 1) == CLT_OK &&
        clt_item(&found, last) == CLT_OK;
    clt_release(last);
    return read && clt_scalar_to_double(found) == value;
}

static bool compute(worker *self) {
    clt_tensor *scaled = NULL;
    clt_tensor *pooled = NULL;
    clt_tensor *wide = NULL;
    const bool right = clt_add(&scaled, self->ones, self->ones, clt_int(self->number)) == CLT_OK &&
                       clt_max_pool1d(&pooled, NULL, scaled, &(clt_pool_params){{2}}) == CLT_OK &&
                       clt_cast(&wide, pooled, CLT_FLOAT64) == CLT_OK &&
                       holds(wide, 1 + self->number) &&
                       clt_add(&self->own_row, self->own_row, self->piece, clt_none()) == CLT_OK;
    clt_release(scaled);
    clt_release(pooled);
    clt_release(wide);
    return right;
}

/* Odd-numbered threads divide by zero, which must fail their calls and no others. */
static bool divide(const worker *self) {
    const int divisor = self->number % 2 ? 0 : 3;
    clt_tensor *operand = NULL;
    clt_tensor *quotient = NULL;
    const bool right =
        clt_full(&operand, context, CLT_INT32, INTS(1), clt_int(divisor)) == CLT_OK &&
        clt_floor_divide(&quotient, operand, operand) == (divisor ? CLT_OK : CLT_ZERO_DIVISION) &&
        (!divisor || holds(quotient, 1));
    clt_release(operand);
    clt_release(quotient);
    return right;
}

/* Large enough for the host's workers and for pinned transfers. */
static bool move_much(const worker *self) {
    float *data = malloc(LARGE * sizeof *data);
    clt_tensor *tensor = NULL;
    data[LARGE - 1] = (float)self->number;
    const bool right = clt_from_data(&tensor, context, CLT_FLOAT32, INTS(LARGE), data) == CLT_OK &&
                       holds(tensor, self->number) &&
                       clt_download(tensor, data, clt_nbytes(tensor)) == CLT_OK &&
                       data[LARGE - 1] == (float)self->number;
    clt_release(tensor);
    free(data);
    return right;
}

static bool housekeep(const worker *self) {
    clt_opencl_region region;
    clt_context_trim(context);
    return clt_synchronize(context) == CLT_OK && clt_context_stats(context).bytes_live > 0 &&
           (on_host() || clt_opencl_sub_buffer(&region, self->piece) == CLT_OK);
}

static void *work(void *argument) {
    worker *self = argument;
    self->right = true;
    for (int round = 0; round < ROUNDS && self->right; round++)
        self->right = compute(self) && divide(self) && (round % 40 != 0 || move_much(self)) &&
                      (round % THREADS != self->number || housekeep(self));
    if (!self->right)
        fprintf(stderr, "thread %d: %s\n", self->number, clt_last_error());
    return NULL;
}

TEST(eight_threads_share_a_context) {
    const clt_tensor *ones = FLOATS(SHAPE(2, 16), 1);
    const clt_tensor *totals = FLOATS(SHAPE(THREADS, 16), 0);
    clt_tensor **piece = slot();
    clt_tensor_list *rows = list();
    OK(clt_narrow(piece, ones, 0, 1, 1));
    OK(clt_split(rows, totals, 1, 0));
    worker workers[THREADS];
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        workers[i] = (worker){i, ones, *piece, rows->items[i]};
        assert_int_equal(pthread_create(&threads[i], NULL, work, &workers[i]), 0);
    }
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    for (int i = 0; i < THREADS; i++)
        assert_true(workers[i].right);
    HOLDS(totals, SHAPE(THREADS, 16), ROUNDS);
}

int main(void) {
    const struct CMUnitTest threads[] = {ENTRY(eight_threads_share_a_context)};
    return RUN_TESTS(EVERYWHERE, threads) > 0;
}
