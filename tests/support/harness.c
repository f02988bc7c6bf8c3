#include "support/harness.h"

#include "support/model.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A rejected kernel must fail a test, which would otherwise compare the host with itself. */
__attribute__((constructor)) static void be_strict(void) {
    setenv("CLT_STRICT", "1", 0);
}

enum { MOST_KEPT = 1 << 15 };

clt_context *context;
clt_context *reference;
clt_tensor *pending_result;

static clt_tensor *kept[MOST_KEPT];
static clt_tensor_list kept_lists[MOST_KEPT];
static size_t kept_count;
static size_t kept_list_count;

const char *test_device(void) {
    const char *name = getenv("CLT_TEST_DEVICE");
    return !BUILT_WITH_OPENCL ? "host" : name ? name : "opencl";
}

bool on_host(void) {
    return clt_context_device(context)->kind == CLT_DEVICE_HOST;
}

uint64_t setting(const char *name, uint64_t usual) {
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : usual;
}

static int run_group(const clt_context_options *options, const char *name,
                     const struct CMUnitTest *tests, size_t count) {
    static const char *const kernels[] = {"", ", general kernels", ", specialised kernels"};
    const clt_status status = clt_context_create(&context, options);
    if (status == CLT_NO_DEVICE && options->isa)
        return 0;
    if (status != CLT_OK) {
        fprintf(stderr, "%s: %s\n", name, clt_last_error());
        return 1;
    }
    const clt_device_info *device = clt_context_device(context);
    printf("%s on %s, %s profile%s\n", name, device->name, clt_profile_name(device->profile),
           kernels[options->kernels]);
    const int failures = _cmocka_run_group_tests(name, tests, count, NULL, NULL);
    clt_context_release(context);
    return failures;
}

int run_tests_on(targets where, const char *name, const struct CMUnitTest *tests, size_t count) {
    static const char *const isas[] = {"baseline", "avx2", "avx512"};
    static const targets by_kernels[] = {ON_OPENCL, ON_INTERPRETER, ON_SPECIALIZED};
    static const targets left_out[] = {[CLT_PROFILE_CPU] = NOT_CPU,
                                       [CLT_PROFILE_GPU] = NOT_GPU,
                                       [CLT_PROFILE_MOBILE] = NOT_MOBILE};
    const clt_context_options simplest = {.device = "host", .kernels = CLT_KERNELS_REFERENCE};
    if (clt_context_create(&reference, &simplest) != CLT_OK)
        return 1;
    if ((where & SLOW_ON_MOBILE) && !setting("CLT_TEST_ALL", 0))
        where |= NOT_MOBILE;
    int failures = 0;
    if (where & ON_HOST)
        failures += run_group(&(clt_context_options){.device = "host"}, name, tests, count);
    for (size_t i = 0; (where & ON_EACH_ISA) && i < COUNT(isas); i++) {
        const clt_context_options options = {.device = "host", .isa = isas[i], .threads = 3};
        failures += run_group(&options, name, tests, count);
    }
    for (clt_kernel_choice kernels = 0; BUILT_WITH_OPENCL && kernels < COUNT(by_kernels);
         kernels++) {
        for (clt_profile profile = CLT_PROFILE_CPU; profile <= CLT_PROFILE_MOBILE; profile++) {
            const clt_context_options options = {test_device(), profile, .kernels = kernels};
            if ((where & by_kernels[kernels]) && !(where & left_out[profile]))
                failures += run_group(&options, name, tests, count);
        }
    }
    clt_context_release(reference);
    return failures;
}

int release_all(void **state) {
    (void)state;
    while (kept_count > 0)
        clt_release(kept[--kept_count]);
    while (kept_list_count > 0)
        clt_list_release(&kept_lists[--kept_list_count]);
    return clt_context_stats(context).bytes_live + clt_context_stats(reference).bytes_live != 0;
}

void check_ok(clt_status status, const char *call, const char *file, int line) {
    if (status != CLT_OK) {
        print_error("%s failed: %s\n", call, clt_last_error());
        _fail(file, line);
    }
}

void check_refused(clt_status status, clt_status expected, const char *text, const char *file,
                   int line) {
    if (status != expected || !strstr(clt_last_error(), text)) {
        print_error("expected status %d with '%s', got %d with '%s'\n", expected, text, status,
                    status == CLT_OK ? "" : clt_last_error());
        _fail(file, line);
    }
}

clt_tensor **slot(void) {
    assert_true(kept_count < MOST_KEPT);
    kept[kept_count] = NULL;
    return &kept[kept_count++];
}

clt_tensor *keep(clt_tensor *tensor) {
    return *slot() = tensor;
}

clt_tensor_list *list(void) {
    assert_true(kept_list_count < MOST_KEPT);
    return &kept_lists[kept_list_count++];
}

clt_tensor *take_pending(clt_status status, const char *call, const char *file, int line) {
    check_ok(status, call, file, line);
    clt_tensor *result = pending_result;
    pending_result = NULL;
    return keep(result);
}

/* With no values, it counts. */
clt_tensor *tensor_of(clt_dtype dtype, shape extents, size_t count, const double *values) {
    clt_tensor **tensor = slot();
    OK(clt_empty(tensor, context, dtype, extents.rank, extents.sizes));
    char *data = malloc(clt_nbytes(*tensor) + 1);
    for (int64_t i = 0; i < clt_numel(*tensor); i++)
        model_store(data, i, dtype, count ? values[i % count] : (double)i);
    OK(clt_upload(*tensor, data, clt_nbytes(*tensor)));
    free(data);
    return *tensor;
}

clt_tensor *counting(clt_dtype dtype, shape extents) {
    return tensor_of(dtype, extents, 0, NULL);
}

clt_tensor *resizable(clt_resize_mode mode, shape extents) {
    clt_tensor *tensor = FLOATS(extents, 0);
    OK(clt_set_resize_mode(tensor, mode));
    return tensor;
}

void *bytes_of(const clt_tensor *tensor) {
    void *data = malloc(clt_nbytes(tensor) + 1);
    OK(clt_download(tensor, data, clt_nbytes(tensor)));
    return data;
}

void check_same(const clt_tensor *actual, const clt_tensor *expected, const char *file, int line) {
    const clt_dtype dtype = clt_dtype_of(expected);
    _assert_true(actual != NULL, "actual != NULL", file, line);
    _assert_int_equal(clt_dtype_of(actual), dtype, file, line);
    _assert_int_equal(clt_rank(actual), clt_rank(expected), file, line);
    for (int dim = 0; dim < clt_rank(expected); dim++)
        _assert_int_equal(clt_sizes(actual)[dim], clt_sizes(expected)[dim], file, line);
    void *got = bytes_of(actual);
    void *wanted = bytes_of(expected);
    const int64_t index = model_first_difference(got, wanted, clt_numel(expected), dtype);
    if (index >= 0)
        print_error("element %" PRId64 " of %" PRId64 " (%s) is %.20Lg, not %.20Lg\n", index,
                    clt_numel(expected), clt_dtype_name(dtype), model_load(got, index, dtype),
                    model_load(wanted, index, dtype));
    free(got);
    free(wanted);
    if (index >= 0)
        _fail(file, line);
}

void check_layout(const clt_tensor *tensor, shape extents, const int64_t *strides, const char *file,
                  int line) {
    _assert_int_equal(clt_rank(tensor), extents.rank, file, line);
    for (int dim = 0; dim < extents.rank; dim++) {
        _assert_int_equal(clt_sizes(tensor)[dim], extents.sizes[dim], file, line);
        _assert_int_equal(clt_strides(tensor)[dim], strides[dim], file, line);
    }
}

void check_close(const clt_tensor *tensor, size_t count, const double *values, const char *file,
                 int line) {
    _assert_int_equal(clt_numel(tensor), count, file, line);
    void *data = bytes_of(tensor);
    bool close = true;
    for (size_t i = 0; i < count; i++)
        close &= fabsl(model_load(data, (int64_t)i, clt_dtype_of(tensor)) - values[i]) <= 1e-6;
    free(data);
    _assert_true(close, "the values are within 1e-6", file, line);
}
