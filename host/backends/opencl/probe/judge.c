/* Holds what a probe left on the device against what it left on the host. */
#include "backends/opencl/probe/trial.h"
#include "kernels/base/signals.h"

#include <inttypes.h>
#include <string.h>

static bool is_nan(const void *element, clt_dtype dtype) {
    return clt_kind_of(dtype) == CLT_KIND_FLOAT && isnan(clt_scalar_at(element, 0, dtype).f);
}

static bool may_differ(const clt_trial *trial, int number, int64_t element) {
    const clt_view *view = &trial->probe->operands[number].view;
    if (number >= trial->probe->launch.outputs.count || element < view->offset ||
        element >= view->offset + view->sizes[0])
        return false;
    if (trial->expected.flag & CLT_FOUND_BAD_DATA) /* the results are undefined */
        return true;
    const int size = clt_item_size(view->dtype);
    const uint8_t *expected = trial->expected.memory[number] + element * size;
    const uint8_t *flushed = trial->flushed.memory[number];
    if (flushed && memcmp(flushed + element * size, expected, size) != 0)
        return true; /* a denormal had a part in it */
    return is_nan(expected, view->dtype) &&
           is_nan(trial->observed.memory[number] + element * size, view->dtype);
}

typedef struct {
    int64_t count;
    int64_t first; /* in the operand's memory, guards included */
} differences;

static differences compare_operand(clt_trial *trial, int number) {
    const clt_probe_operand *operand = &trial->probe->operands[number];
    const int size = clt_item_size(operand->view.dtype);
    const uint8_t *observed = trial->observed.memory[number];
    uint8_t *expected = trial->expected.memory[number];
    differences found = {0};
    if (!operand->memory || memcmp(observed, expected, operand->bytes) == 0)
        return found;
    for (int64_t element = (int64_t)operand->bytes / size - 1; element >= 0; element--) {
        const int64_t start = element * size;
        if (memcmp(observed + start, expected + start, size) == 0)
            continue;
        if (may_differ(trial, number, element))
            memcpy(expected + start, observed + start, size);
        else
            found = (differences){found.count + 1, element};
    }
    return found;
}

static clt_status report_differences(const clt_trial *trial, int number, differences found) {
    const clt_view *view = &trial->probe->operands[number].view;
    const clt_scalar observed =
        clt_scalar_at(trial->observed.memory[number], found.first, view->dtype);
    const clt_scalar expected =
        clt_scalar_at(trial->expected.memory[number], found.first, view->dtype);
    return clt_fail(CLT_MISMATCH,
                    "in probe %d, the %" PRId64 " %s elements of operand %d have %" PRId64
                    " wrong in and around them; element %" PRId64 " is %s, and the host has %s",
                    trial->probe->number, view->sizes[0], clt_dtype_name(view->dtype), number,
                    found.count, found.first - view->offset, clt_scalar_text(observed).text,
                    clt_scalar_text(expected).text);
}

static clt_status judge_flag(clt_trial *trial) {
    static const struct {
        cl_uint bit;
        const char *fault;
    } faults[] = {
        {CLT_FOUND_BAD_DATA, "it and the host disagree on whether an index or a divisor is bad"},
        {CLT_NANS_ARE_IGNORED, "the driver assumes that there are no NaNs"},
        {CLT_SUMS_ARE_REORDERED, "the driver reorders additions"},
        {CLT_FMA_IS_UNFUSED, "the driver's fma rounds twice"},
        {CLT_PRODUCTS_ARE_FUSED, "the driver fuses a multiplication with an addition"},
        {CLT_DIVISION_IS_INEXACT, "the driver's division is not correctly rounded"},
        {CLT_DENORMALS_ARE_FLUSHED,
         "the device flushes denormals, though it says that it has them"},
    };
    cl_uint judged = trial->probe->needs_exact_arithmetic ? ~0U : CLT_FOUND_BAD_DATA;
    if (!trial->probe->launch.context->device.denormals)
        judged &= ~(cl_uint)CLT_DENORMALS_ARE_FLUSHED;
    trial->expected.flag |= trial->observed.flag & ~judged;
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        if ((trial->observed.flag ^ trial->expected.flag) & faults[i].bit)
            return clt_fail(CLT_MISMATCH, "in probe %d, %s", trial->probe->number, faults[i].fault);
    }
    return CLT_OK;
}

clt_status clt_judge_trial(clt_trial *trial) {
    clt_status status = judge_flag(trial);
    for (int i = 0; i < CLT_MOST_LAUNCH_OPERANDS; i++) {
        const differences found = compare_operand(trial, i);
        if (found.count && status == CLT_OK)
            status = report_differences(trial, i, found);
    }
    return status;
}
