/* Measures how fast a device can move memory, which is the limit that benchmarks compare with. */
#include "program/run.h"

enum { LEAST_ROUNDS = 9, MOST_ROUNDS = 201 };
static const double enough_seconds = 0.02;

static clt_status copy_by_driver(const clt_view *to, const clt_view *from) {
    clt_context *context = clt_view_context(to);
    return context->backend->copy(context, to->storage->memory, from->storage->memory,
                                  clt_view_bytes(from));
}

/* Raises *rate to the median of this way of copying, if that is higher. */
static clt_status try_copy(double *rate, clt_status (*copy)(const clt_view *, const clt_view *),
                           const clt_view *to, const clt_view *from) {
    double sorted[MOST_ROUNDS];
    int rounds = 0;
    for (double total = 0;
         rounds < LEAST_ROUNDS || (rounds < MOST_ROUNDS && total < enough_seconds);) {
        const double start = clt_seconds_now();
        CLT_TRY(copy(to, from));
        CLT_TRY(clt_synchronize(clt_view_context(to)));
        const double seconds = clt_seconds_now() - start;
        total += rounds ? seconds : 0; /* the first may have compiled a kernel */
        int place = rounds++;
        for (; place > 0 && sorted[place - 1] > seconds; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = seconds;
    }
    *rate = fmax(*rate, 2 * (double)clt_view_bytes(from) / sorted[rounds / 2]);
    return CLT_OK;
}

static clt_status measure_on(double *rate, clt_context *context, size_t footprint) {
    const int64_t count = clt_larger((int64_t)(footprint / 2 / sizeof(int32_t)), 1);
    clt_tensor *from = NULL;
    clt_tensor *to = NULL;
    clt_warming_up = true;
    clt_status status = clt_full(&from, context, CLT_INT32, 1, &count, clt_int(0x12345678));
    if (status == CLT_OK)
        status = clt_full(&to, context, CLT_INT32, 1, &count, clt_int(1));
    if (status == CLT_OK)
        status = try_copy(rate, clt_copy_view, &to->view, &from->view);
    if (status == CLT_OK)
        status = try_copy(rate, copy_by_driver, &to->view, &from->view);
    clt_warming_up = false;
    clt_release(from);
    clt_release(to);
    return status;
}

static clt_status measure(double *bytes_per_second, clt_context *context, size_t footprint) {
    CLT_REQUIRE(bytes_per_second);
    CLT_REQUIRE(context);
    double rate = 0;
    CLT_TRY(measure_on(&rate, context, footprint));
    if (context->device.kind == CLT_DEVICE_CPU) {
        clt_context *host = NULL;
        CLT_TRY(clt_context_create(&host, &(clt_context_options){.device = "host"}));
        const clt_status status = measure_on(&rate, host, footprint);
        clt_context_release(host);
        CLT_TRY(status);
    }
    *bytes_per_second = rate;
    return CLT_OK;
}

clt_status clt_measure_copy_rate(double *bytes_per_second, clt_context *context, size_t footprint) {
    return CLT_PUBLIC_CALL("measure_copy_rate", measure(bytes_per_second, context, footprint));
}
