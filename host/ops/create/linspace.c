/* A given number of evenly spaced values. */
#include "core/tensor.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { BATCH = 1 << 16 };

typedef struct {
    double start, end, step;
    int64_t count;
} spacing;

/* Each half counts from its own end, so both bounds come out exact. */
static double value_at(const spacing *values, int64_t i) {
    if (values->count == 1)
        return values->start;
    return i < values->count / 2 ? values->start + values->step * (double)i
                                 : values->end - values->step * (double)(values->count - 1 - i);
}

static clt_status read_bound(double *bound, clt_scalar value, const char *name, clt_dtype dtype) {
    CLT_TRY(clt_check_scalar(value, name));
    if (!clt_scalar_fits(value, dtype))
        return clt_fail(CLT_BAD_ARGUMENT, "%s is %s, which is out of range for %s", name,
                        clt_scalar_text(value).text, clt_dtype_name(dtype));
    *bound = clt_scalar_to_double(value);
    if (!clt_dtype_is_float(dtype)) {
        const clt_value whole = clt_value_of(value, dtype);
        *bound = clt_scalar_to_double(clt_scalar_at(&whole, 0, dtype));
    }
    return CLT_OK;
}

/* The host computes every batch, so a device without float64 gets the same values. */
static clt_status write_values(const clt_view *result, const spacing *values) {
    const size_t size = (size_t)clt_item_size(result->dtype);
    const size_t batch_bytes = (size_t)clt_smaller(values->count, BATCH) * size + sizeof(clt_value);
    char *batch = malloc(batch_bytes);
    clt_status status = batch ? CLT_OK : clt_out_of_memory(batch_bytes);
    for (int64_t first = 0; batch && first < values->count && status == CLT_OK; first += BATCH) {
        const int64_t count = clt_smaller(BATCH, values->count - first);
        for (int64_t i = 0; i < count; i++) {
            /* Each store is a whole clt_value, whose excess the next overwrites. */
            const clt_value element =
                clt_value_of(clt_float(value_at(values, first + i)), result->dtype);
            memcpy(batch + i * size, &element, sizeof element);
        }
        status = clt_write_bytes(result, first * size, batch, count * size);
    }
    free(batch);
    return status;
}

static clt_status linspace(clt_tensor **result, clt_context *context, clt_dtype dtype,
                           clt_scalar start, clt_scalar end, int64_t steps) {
    CLT_REQUIRE(result);
    CLT_TRY(clt_check_dtype(dtype));
    if (dtype == CLT_BOOL)
        return clt_fail(CLT_BAD_DTYPE, "a range cannot be bool");
    if (steps < 0)
        return clt_fail(CLT_BAD_ARGUMENT, "steps is %" PRId64 ", and must not be negative", steps);
    spacing values = {.count = steps};
    CLT_TRY(read_bound(&values.start, start, "start", dtype));
    CLT_TRY(read_bound(&values.end, end, "end", dtype));
    values.step = (values.end - values.start) / (double)clt_larger(steps - 1, 1);
    clt_tensor *made = NULL;
    CLT_TRY(clt_empty(&made, context, dtype, 1, &steps));
    return clt_deliver(result, made, write_values(&made->view, &values));
}

clt_status clt_linspace(clt_tensor **result, clt_context *context, clt_dtype dtype,
                        clt_scalar start, clt_scalar end, int64_t steps) {
    return CLT_PUBLIC_CALL("linspace", linspace(result, context, dtype, start, end, steps));
}
