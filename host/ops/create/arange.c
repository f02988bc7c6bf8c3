/* Evenly spaced numbers. */
#include "core/tensor.h"
#include "ops/create/arange_kernel.h"

/* Element i is start + i * step: exact in int64 for an integer dtype, else rounded from float64. */
typedef struct {
    clt_dtype dtype;
    clt_value start;
    clt_value step;
    int64_t count;
} sequence;

static clt_status count_floats(sequence *numbers, clt_value end) {
    const double count = ceil((end.f64 - numbers->start.f64) / numbers->step.f64);
    if (!(count < 0x1p62))
        return clt_fail(CLT_BAD_SHAPE, "the range is too long");
    numbers->count = (int64_t)count;
    return CLT_OK;
}

static clt_status count_integers(sequence *numbers, clt_value end) {
    const bool rises = numbers->step.i64 > 0;
    const uint64_t distance = rises ? end.u64 - numbers->start.u64 : numbers->start.u64 - end.u64;
    const uint64_t step = rises ? numbers->step.u64 : 0 - numbers->step.u64;
    const uint64_t count = distance / step + (distance % step != 0);
    if (count > INT64_MAX)
        return clt_fail(CLT_BAD_SHAPE, "the range is too long");
    numbers->count = (int64_t)count;
    return CLT_OK;
}

static clt_status plan_sequence(sequence *numbers, clt_dtype dtype, const clt_scalar bounds[3]) {
    static const char *const names[] = {"start", "end", "step"};
    CLT_TRY(clt_check_dtype(dtype));
    if (dtype == CLT_BOOL)
        return clt_fail(CLT_BAD_DTYPE, "a range cannot be bool");
    const bool floats = clt_dtype_is_float(dtype);
    numbers->dtype = floats ? CLT_FLOAT64 : CLT_INT64;
    for (int i = 0; i < 3; i++) {
        CLT_TRY(clt_check_scalar(bounds[i], names[i]));
        const double number = clt_scalar_to_double(bounds[i]);
        if (!isfinite(number) ||
            (!floats && (number != floor(number) || !clt_scalar_fits(bounds[i], CLT_INT64))))
            return clt_fail(CLT_BAD_ARGUMENT, "%s is %s, and must be %s", names[i],
                            clt_scalar_text(bounds[i]).text, floats ? "finite" : "an int64");
    }
    numbers->start = clt_value_of(bounds[0], numbers->dtype);
    numbers->step = clt_value_of(bounds[2], numbers->dtype);
    const clt_value start = numbers->start;
    const clt_value end = clt_value_of(bounds[1], numbers->dtype);
    const double step = clt_scalar_to_double(bounds[2]);
    const bool rises = floats ? end.f64 > start.f64 : end.i64 > start.i64;
    const bool falls = floats ? end.f64 < start.f64 : end.i64 < start.i64;
    if (step == 0 || (step > 0 ? falls : rises))
        return clt_fail(CLT_BAD_ARGUMENT, "a step of %s does not lead from %s to %s",
                        clt_scalar_text(bounds[2]).text, clt_scalar_text(bounds[0]).text,
                        clt_scalar_text(bounds[1]).text);
    return floats ? count_floats(numbers, end) : count_integers(numbers, end);
}

static clt_status arange(clt_tensor **result, clt_context *context, clt_dtype dtype,
                         const clt_scalar bounds[3]) {
    CLT_REQUIRE(result);
    sequence numbers;
    CLT_TRY(plan_sequence(&numbers, dtype, bounds));
    clt_tensor *made = NULL;
    CLT_TRY(clt_empty(&made, context, dtype, 1, &numbers.count));
    const clt_status status =
        numbers.count ? clt_launch_arange(&made->view, numbers.start, numbers.step) : CLT_OK;
    return clt_deliver(result, made, status);
}

clt_status clt_arange(clt_tensor **result, clt_context *context, clt_dtype dtype, clt_scalar start,
                      clt_scalar end, clt_scalar step) {
    const clt_scalar bounds[] = {start.kind ? start : clt_int(0), end,
                                 step.kind ? step : clt_int(1)};
    return CLT_PUBLIC_CALL("arange", arange(result, context, dtype, bounds));
}
