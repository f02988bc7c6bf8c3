/* Runs a call on the device, repeats it on the host, and compares all that it could have changed.
 */
#include "check/case.h"
#include "compare/elements.h"
#include "ops/op.h"
#include "os/new_file.h"
#include "program/run.h"

#include <cltensor/check.h>

#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CASES = 20 };

typedef struct {
    /* This comes first, so that a pointer to it is also a pointer to the checker. */
    clt_call_hook hook;
    clt_context *reference;
    int cases_left;
    char case_dir[3072];
} clt_checker;

static clt_checker *checker_of(const clt_context *context) {
    return (clt_checker *)context->hook;
}

static _Thread_local char last_case[PATH_MAX];

typedef struct {
    clt_context *device;
    clt_context *host;
    clt_case before;
    size_t count;
    const clt_tensor *written[CLT_MAX_OUTS]; /* each result, wherever it went */
    FILE *findings;
} inspection;

clt_status clt_set_case_dir(clt_context *context, const char *dir) {
    clt_checker *checker = context ? checker_of(context) : NULL;
    if (!checker || (dir && strlen(dir) >= sizeof checker->case_dir))
        return clt_fail(CLT_BAD_ARGUMENT, "set_case_dir: %s",
                        checker ? "the path is too long" : "the context is not in check mode");
    pthread_mutex_lock(&checker->hook.lock);
    snprintf(checker->case_dir, sizeof checker->case_dir, "%s", dir ? dir : "");
    checker->cases_left = dir ? MOST_CASES : 0;
    pthread_mutex_unlock(&checker->hook.lock);
    return CLT_OK;
}

const char *clt_last_case(void) {
    return last_case;
}

/* Runs the call on the host. It writes to new outs, so that the case stays as it was and can be
 * saved. */
static clt_status run_reference(clt_tensor_list *expected, const inspection *check) {
    const clt_case *before = &check->before;
    const bool in_place = before->op->family == CLT_FAMILY_IN_PLACE;
    clt_arg args[CLT_MAX_PARAMS];
    clt_tensor *outs[CLT_MAX_OUTS] = {0};
    memcpy(args, before->args, sizeof args);
    clt_status status = in_place ? clt_to_context(outs, args[0].tensor, check->host) : CLT_OK;
    if (in_place)
        args[0].tensor = outs[0];
    for (size_t i = 0; i < CLT_MAX_OUTS && status == CLT_OK; i++) {
        if (before->outs[i] && i < check->count)
            status = clt_tensor_like(&outs[i], check->host, before->outs[i]->view.dtype,
                                     &before->outs[i]->view);
    }
    if (status == CLT_OK)
        status = clt_call(expected, before->op, args, in_place ? NULL : outs);
    for (size_t i = 0; i < CLT_MAX_OUTS; i++) {
        if (i < expected->count && !expected->items[i])
            expected->items[i] = outs[i];
        else
            clt_release(outs[i]);
    }
    return status;
}

static bool has_denormals(const clt_tensor *tensor) {
    const clt_view *view = &tensor->view;
    if (clt_compute_dtype(view->dtype) != CLT_FLOAT32)
        return false;
    for (int64_t i = 0; i < clt_view_count(view); i++) {
        int64_t position[CLT_MAX_RANK];
        clt_unravel(position, i, view);
        const double value = clt_host_element(view, position, view->rank).f;
        if (value != 0 && fabs(value) < FLT_MIN)
            return true;
    }
    return false;
}

/* A step within an op may give a denormal too, which a later step scales up a little. */
static bool is_as_small_as_a_denormal(const clt_comparison *difference, clt_dtype dtype) {
    return clt_compute_dtype(dtype) == CLT_FLOAT32 && difference->nan_mismatches == 0 &&
           difference->max_absolute > 0 && difference->max_absolute < 0x1p16 * FLT_MIN;
}

/* The promise of the same bits does not cover denormals on a device that flushes them. */
static bool may_differ_by_denormals(const inspection *check, const clt_tensor *expected,
                                    const clt_comparison *difference) {
    if (check->device->device.denormals)
        return false;
    bool found =
        is_as_small_as_a_denormal(difference, expected->view.dtype) || has_denormals(expected);
    for (const clt_arg *arg = check->before.args; arg < check->before.args + CLT_MAX_PARAMS;
         arg++) {
        const bool is_list = arg->kind == CLT_ARG_LIST;
        for (size_t i = 0; i < (is_list ? arg->list.count : 1); i++) {
            const clt_arg *item = is_list ? &arg->list.items[i] : arg;
            found |= item->kind == CLT_ARG_TENSOR && has_denormals(item->tensor);
        }
    }
    return found;
}

/* A kernel finds these errors in the data, so check mode requires that the host find them too. */
static bool depends_on_values(clt_status status) {
    return status == CLT_ZERO_DIVISION || status == CLT_BAD_INDEX;
}

static clt_status compare_results(const inspection *check, const clt_tensor_list *expected) {
    for (size_t i = 0; i < check->count; i++) {
        /* The result comes back as raw bytes, so that no other kernel of the device can affect
         * it. */
        const clt_view *view = &check->written[i]->view;
        const clt_region span = {view->storage, view->offset, NULL};
        clt_tensor *copy = NULL;
        clt_comparison found;
        clt_status status =
            clt_copy_region(&copy, &span, clt_view_span(view), view->dtype, check->host);
        if (status == CLT_OK) {
            copy->view = clt_view_in(copy, &span, view);
            status = clt_compare(&found, copy, expected->items[i], NULL);
        }
        clt_release(copy);
        CLT_TRY(status);
        if (found.agree || may_differ_by_denormals(check, expected->items[i], &found))
            continue;
        fprintf(check->findings, "\n  result %zu, %s", i,
                clt_describe_comparison(&found, "device", "host").text);
        clt_describe_inputs(check->findings, &check->before, &found);
    }
    return CLT_OK;
}

/* Reports any elements that differ between `now` and `was`. Both are 1-D host tensors, and `first`
 * is where they start in the device's storage. */
static void report_stray_writes(const inspection *check, const clt_tensor *now,
                                const clt_tensor *was, int64_t first, const clt_storage *storage) {
    const clt_dtype dtype = now->view.dtype;
    const size_t size = (size_t)clt_item_size(dtype);
    const char *const data[] = {now->view.storage->memory, was->view.storage->memory};
    if (clt_nbytes(now) == 0 || memcmp(data[0], data[1], clt_nbytes(now)) == 0)
        return;
    int64_t count = 0;
    int64_t first_changed = 0;
    for (int64_t i = clt_numel(now) - 1; i >= 0; i--) {
        const bool changed = memcmp(data[0] + i * size, data[1] + i * size, size) != 0;
        if (changed) {
            count++;
            first_changed = i;
        }
    }
    fprintf(check->findings,
            "\n  it wrote outside its output: %" PRId64 " elements, the first at offset %" PRId64
            " of a storage of %zu, from %s to %s",
            count, first + first_changed, storage->bytes / clt_item_size(dtype),
            clt_element_text(clt_scalar_at(data[1], first_changed, dtype), dtype).text,
            clt_element_text(clt_scalar_at(data[0], first_changed, dtype), dtype).text);
}

/* Looks for writes outside the outputs. Once the outputs' old values are put back, the region must
 * be just as it was before the call. */
static clt_status check_region(const inspection *check, const clt_region *region) {
    clt_tensor *now = NULL;
    clt_status status = clt_copy_region(&now, region, clt_numel(region->copy),
                                        region->copy->view.dtype, check->host);
    for (size_t i = 0; i < check->count && status == CLT_OK; i++) {
        const clt_view *view = &check->written[i]->view;
        if (view->storage == region->origin) {
            const clt_view to = clt_view_in(now, region, view);
            const clt_view from = clt_view_in(region->copy, region, view);
            status = clt_copy_view(&to, &from);
        }
    }
    if (status == CLT_OK)
        report_stray_writes(check, now, region->copy, region->first, region->origin);
    clt_release(now);
    return status;
}

/* A new result starts its storage, so only the guard bytes after it need checking. */
static clt_status check_guard(const inspection *check, const clt_view *result) {
    const int64_t count = CLT_GUARD_BYTES / clt_item_size(result->dtype);
    clt_region guard = {result->storage, clt_view_count(result), NULL};
    CLT_TRY(clt_empty(&guard.copy, check->host, result->dtype, 1, &count));
    memset(guard.copy->view.storage->memory, CLT_POISON, CLT_GUARD_BYTES);
    inspection nothing_written = *check;
    nothing_written.count = 0;
    const clt_status status = check_region(&nothing_written, &guard);
    clt_release(guard.copy);
    return status;
}

/* The caller can wrap one buffer twice, and what is written through one shows in the other. */
static bool is_written_by_alias(const inspection *check, const clt_storage *storage) {
    bool written = false;
    for (size_t i = 0; i < check->count; i++) {
        const clt_storage *output = check->written[i]->view.storage;
        written |= output != storage && output->memory == storage->memory;
    }
    return written;
}

static clt_status check_surroundings(const inspection *check) {
    for (int i = 0; i < check->before.region_count; i++) {
        const clt_storage *origin = check->before.regions[i].origin;
        if (origin && !is_written_by_alias(check, origin))
            CLT_TRY(check_region(check, &check->before.regions[i]));
    }
    for (size_t i = 0; i < check->count; i++) {
        const clt_view *view = &check->written[i]->view;
        if (view->storage->bytes && !clt_region_of(&check->before, view->storage))
            CLT_TRY(check_guard(check, view));
    }
    return CLT_OK;
}

/* Compares the device's call with the host's, and writes any differences to the findings. Returns
 * the status for the caller, which is the host's own or a failure to check. */
static clt_status inspect(inspection *check, clt_status on_device) {
    clt_tensor_list expected = {0};
    clt_status status = run_reference(&expected, check);
    if (status != on_device && (status == CLT_OK || depends_on_values(status))) {
        const char *finder = status == CLT_OK ? "device" : "host";
        const bool is_bad_index = status == CLT_BAD_INDEX || on_device == CLT_BAD_INDEX;
        fprintf(check->findings, "\n  only the %s found %s", finder,
                is_bad_index ? "an index out of range" : "a zero divisor");
    } else if (status == CLT_OK) {
        status = compare_results(check, &expected);
    }
    if (status == CLT_OK && on_device == CLT_OK)
        status = check_surroundings(check);
    clt_list_release(&expected);
    return status;
}

static void save_case(FILE *report, const char *text, const inspection *check) {
    clt_checker *checker = checker_of(check->device);
    if (checker->cases_left == 0)
        return;
    checker->cases_left--;
    snprintf(last_case, sizeof last_case, "%s/%s-XXXXXX", checker->case_dir,
             check->before.op->name);
    clt_make_folders_for(last_case, 0777);
    const clt_status status =
        mkdtemp(last_case) ? clt_save_case(&check->before, last_case, &check->device->device, text)
                           : clt_fail(CLT_IO_ERROR, "%s: %s", checker->case_dir, strerror(errno));
    if (status == CLT_OK) {
        fprintf(report, "\n  to run it again: cltensor replay %s", last_case);
    } else {
        fprintf(report, "\n  the case could not be saved: %s", clt_last_error());
        last_case[0] = '\0';
    }
}

static clt_status fail_with_report(const inspection *check, const clt_arg *args,
                                   clt_tensor *const *outs, const char *findings) {
    const clt_device_info *device = &check->device->device;
    char text[CLT_MESSAGE_BYTES] = "";
    FILE *report = fmemopen(text, sizeof text - 1, "w");
    last_case[0] = '\0';
    if (report) {
        fprintf(report, "%s (%s, %s profile) and the host's reference loops differ", device->id,
                device->name, clt_profile_name(device->profile));
        clt_describe_call(report, check->before.op, args, outs);
        fputs(findings, report);
        fflush(report);
        save_case(report, text, check);
        fclose(report);
    }
    return clt_fail(CLT_MISMATCH, "%s", text);
}

static void count_agreement(clt_context *device, const clt_op *op) {
    const uint64_t count = ++device->counters.checked_ops;
    clt_write_log("%s: checked op %" PRIu64 ", %s, agrees with the host", device->device.id, count,
                  op->name);
}

static clt_status run_and_inspect(clt_tensor_list *results, inspection *check, const clt_op *op,
                                  const clt_arg *args, clt_tensor *const *outs) {
    CLT_TRY(clt_capture_case(&check->before, check->host, op, args, outs));
    const uint64_t earlier_fallbacks = check->device->counters.fallbacks;
    const uint64_t earlier_launches = check->device->counters.launches;
    clt_tensor_list made = {0};
    const clt_status on_device = clt_call(&made, op, args, outs);
    if (on_device != CLT_OK && !depends_on_values(on_device))
        return on_device;
    const bool used_device_alone = check->device->counters.fallbacks == earlier_fallbacks &&
                                   check->device->counters.launches > earlier_launches;
    check->count = made.count;
    for (size_t i = 0; i < made.count; i++)
        check->written[i] = made.items[i] ? made.items[i] : outs[i];

    char findings[CLT_MESSAGE_BYTES] = "";
    check->findings = fmemopen(findings, sizeof findings - 1, "w");
    clt_status status = check->findings ? clt_capture_outs(&check->before, check->host, outs)
                                        : clt_out_of_memory(BUFSIZ);
    if (status == CLT_OK)
        status = inspect(check, on_device);
    if (check->findings)
        fclose(check->findings);
    if (findings[0])
        status = fail_with_report(check, args, outs, findings);
    if (used_device_alone && status == on_device)
        count_agreement(check->device, op);
    if (status == CLT_OK)
        *results = made;
    else
        clt_list_release(&made);
    return status;
}

static clt_status call_and_check(clt_tensor_list *results, const clt_op *op, const clt_arg *args,
                                 clt_tensor *const *outs) {
    clt_context *device = clt_context_of(clt_first_tensor(args, (size_t)op->param_count));
    inspection check = {.device = device, .host = checker_of(device)->reference};
    const clt_status status = run_and_inspect(results, &check, op, args, outs);
    clt_free_case(&check.before);
    return status;
}

static void close_checker(clt_call_hook *hook) {
    clt_context_unref(((clt_checker *)hook)->reference);
    pthread_mutex_destroy(&hook->lock);
    free(hook);
}

clt_status clt_checker_open(clt_context *context, clt_context *reference) {
    clt_checker *checker = calloc(1, sizeof *checker);
    if (!checker) {
        clt_context_release(reference);
        return clt_out_of_memory(sizeof *checker);
    }
    checker->hook.call = call_and_check;
    checker->hook.close = close_checker;
    clt_init_recursive_lock(&checker->hook.lock);
    checker->reference = reference;
    context->hook = &checker->hook;
    const char *dir = getenv("CLT_CASE_DIR");
    return clt_set_case_dir(context, dir && *dir ? dir : "cltensor-cases");
}
