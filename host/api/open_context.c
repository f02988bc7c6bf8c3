/* Turns options and the environment into a device, and opens it. */
#include "backends/cpu/backend.h"
#include "backends/opencl/backend.h"
#include "check/checker.h"
#include "kernels/base/dialect.h"
#include "ops/pool/max_pool.h"
#include "os/limits.h"
#include "program/kernel.h"

#include <cltensor/opencl.h>

#include <stdlib.h>
#include <string.h>

#define HOST_INDEX SIZE_MAX

/* NULL if the variable is unset or empty. */
static const char *environment(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static clt_status read_switch(bool *is_on, const char *name) {
    const char *text = environment(name);
    *is_on = text && strcmp(text, "1") == 0;
    if (text && !*is_on && strcmp(text, "0") != 0)
        return clt_fail(CLT_BAD_ARGUMENT, "%s is '%s', not 0 or 1", name, text);
    return CLT_OK;
}

static clt_status choose_threads(int *threads, int option) {
    const char *text = option ? NULL : environment("CLT_THREADS");
    if (text) {
        char *end = NULL;
        const long count = strtol(text, &end, 10);
        if (*end || count < 1 || count > CLT_MAX_THREADS)
            return clt_fail(CLT_BAD_ARGUMENT, "CLT_THREADS is '%s', and must be from 1 to %d", text,
                            CLT_MAX_THREADS);
        option = (int)count;
    }
    if (option < 0 || option > CLT_MAX_THREADS)
        return clt_fail(CLT_BAD_ARGUMENT, "threads is %d, and must be from 1 to %d", option,
                        CLT_MAX_THREADS);
    *threads = option ? option : (int)clt_smaller(clt_usable_cpus(), CLT_MAX_THREADS);
    return CLT_OK;
}

const char *clt_device_kind_name(clt_device_kind kind) {
    static const char *const names[] = {"host", "cpu", "gpu", "other"};
    return (unsigned)kind <= CLT_DEVICE_OTHER ? names[kind] : NULL;
}

const char *clt_profile_name(clt_profile profile) {
    static const char *const names[] = {"default", "cpu", "gpu", "mobile"};
    return (unsigned)profile <= CLT_PROFILE_MOBILE ? names[profile] : NULL;
}

static clt_status choose_profile(clt_profile *profile, clt_profile option) {
    const char *text = option ? NULL : environment("CLT_PROFILE");
    for (*profile = CLT_PROFILE_DEFAULT; *profile <= CLT_PROFILE_MOBILE; ++*profile) {
        if (text ? strcmp(text, clt_profile_name(*profile)) == 0 : *profile == option)
            return CLT_OK;
    }
    return text ? clt_fail(CLT_BAD_ARGUMENT, "CLT_PROFILE is '%s', not cpu, gpu or mobile", text)
                : clt_fail(CLT_BAD_ARGUMENT, "%d is not a profile", (int)option);
}

static int tier_of(const clt_device_info *device) {
    enum { EMULATED_GPU, CPU, ACCELERATOR, INTEGRATED_GPU, DISCRETE_GPU };
    if (device->kind == CLT_DEVICE_GPU)
        return device->integrated ? INTEGRATED_GPU : DISCRETE_GPU;
    if (device->kind == CLT_DEVICE_CPU)
        return device->profile == CLT_PROFILE_CPU ? CPU : EMULATED_GPU;
    return ACCELERATOR;
}

/* Vendors count compute units differently, so memory says more about a discrete card. */
static bool is_better(const clt_device_info *device, const clt_device_info *other) {
    if (tier_of(device) != tier_of(other))
        return tier_of(device) > tier_of(other);
    const bool is_discrete = device->kind == CLT_DEVICE_GPU && !device->integrated;
    const uint64_t gibibytes = (device->memory_bytes + (1 << 29)) >> 30;
    const uint64_t other_gibibytes = (other->memory_bytes + (1 << 29)) >> 30;
    if (is_discrete && gibibytes != other_gibibytes)
        return gibibytes > other_gibibytes;
    return device->compute_units > other->compute_units;
}

/* One that can run the library comes before any that cannot. NULL if there is no candidate. */
static const clt_device_info *best_device(const clt_device_info *devices, size_t count,
                                          bool needs_gpu) {
    const clt_device_info *best = NULL;
    for (const clt_device_info *device = devices; device < devices + count; device++) {
        if (needs_gpu && device->kind != CLT_DEVICE_GPU)
            continue;
        if (!best || (!device->unusable && (best->unusable || is_better(device, best))))
            best = device;
    }
    return best;
}

static bool names_the_host(const char *name) {
    return strcmp(name, "host") == 0 || strcmp(name, "cpu") == 0;
}

static clt_status choose_device(size_t *index, const char *name) {
    *index = HOST_INDEX;
    if (names_the_host(name))
        return CLT_OK;
    const bool automatic = strcmp(name, "auto") == 0;
    const bool needs_gpu = automatic || strcmp(name, "gpu") == 0;
    const char *number = strncmp(name, "opencl:", 7) == 0 ? name + 7 : NULL;
    const bool numbered = number && *number && !number[strspn(number, "0123456789")];
    if (!needs_gpu && !numbered && strcmp(name, "opencl") != 0)
        return clt_fail(CLT_BAD_ARGUMENT,
                        "unknown device '%s'; use host (or cpu), opencl, opencl:N, gpu or auto",
                        name);

    clt_device_info devices[CLT_MAX_OPENCL_DEVICES];
    size_t count = 0;
    if (!automatic)
        CLT_TRY(clt_opencl_available());
    CLT_TRY(clt_opencl_list(devices, &count));
    if (count == 0 && !automatic)
        return clt_fail(CLT_NO_DEVICE,
                        "no OpenCL device is installed for '%s'; install the GPU's driver, or "
                        "PoCL (Debian: pocl-opencl-icd)",
                        name);
    if (numbered) {
        *index = strtoul(number, NULL, 10);
        return *index < count ? CLT_OK
                              : clt_fail(CLT_NO_DEVICE, "there is no %s; the last is opencl:%zu",
                                         name, count - 1);
    }
    const clt_device_info *best = best_device(devices, count, needs_gpu);
    if (automatic && (!best || best->unusable))
        return CLT_OK;
    if (!best)
        return clt_fail(CLT_NO_DEVICE, "no OpenCL device is a GPU; opencl:0 is %s",
                        devices[0].name);
    *index = (size_t)(best - devices); /* if it is unusable, opening it says why */
    return CLT_OK;
}

static uint64_t usable_memory(const clt_device_info *device) {
    const bool is_the_hosts =
        device->kind == CLT_DEVICE_HOST || device->kind == CLT_DEVICE_CPU || device->integrated;
    return is_the_hosts ? (uint64_t)clt_smaller((int64_t)device->memory_bytes, clt_memory_limit())
                        : device->memory_bytes;
}

static size_t list_core_variants(clt_variant *variants, const clt_processor *processor) {
    const size_t count = clt_core_elementwise_variants(variants, processor);
    clt_core_max_pool_variant(&variants[count], processor);
    return count + 1;
}

static clt_probe_policy choose_probe_policy(const clt_context_options *options) {
    if (options->skip_probes)
        return CLT_SKIP_PROBES;
    if (options->check)
        return options->strict ? CLT_REPORT_FAILED_KERNELS : CLT_SKIP_PROBES;
    return options->strict ? CLT_FAIL_ON_FAILED_KERNELS : CLT_REPLACE_FAILED_KERNELS;
}

static clt_status open_backend(clt_context *context, const clt_context_options *options,
                               struct _cl_command_queue *queue) {
    size_t index = HOST_INDEX;
    clt_profile profile = CLT_PROFILE_DEFAULT;
    if ((unsigned)options->kernels > CLT_KERNELS_SPECIALIZED)
        return clt_fail(CLT_BAD_ARGUMENT, "%d is not a choice of kernels", (int)options->kernels);
    context->kernels = options->kernels;
    context->probe_policy = choose_probe_policy(options);
    context->on_rejection = options->on_rejection;
    context->rejection_data = options->rejection_data;
    CLT_TRY(choose_profile(&profile, options->profile));
    CLT_TRY(clt_host_open(context, options->isa));
    if (!queue)
        CLT_TRY(choose_device(&index, options->device));
    if (!queue && index == HOST_INDEX) {
        context->backend = &clt_host_backend;
        clt_host_describe(&context->device, context, context->threads.workers.count);
        context->processor = context->host_processor;
    } else {
        CLT_TRY(clt_opencl_open(context, (clt_opencl_choice){queue, index}, profile,
                                options->cache_dir, list_core_variants));
    }
    clt_size_buffer_pool(&context->pool, options->pool_bytes, usable_memory(&context->device));
    return CLT_OK;
}

/* options->device is not NULL. A queue, if there is one, wins over it. */
static clt_status create_unchecked(clt_context **context, const clt_context_options *options,
                                   struct _cl_command_queue *queue) {
    int threads = 1;
    clt_context *made = NULL;
    CLT_TRY(choose_threads(&threads, options->threads));
    CLT_TRY(clt_context_new(&made, threads));
    const clt_status status = open_backend(made, options, queue);
    if (status == CLT_OK)
        *context = made;
    else
        clt_context_unref(made);
    return status;
}

static clt_status create_checked(clt_context **context, const clt_context_options *options,
                                 struct _cl_command_queue *queue) {
    const clt_context_options simplest = {
        .device = "host", .threads = options->threads, .kernels = CLT_KERNELS_REFERENCE};
    if (names_the_host(options->device))
        return clt_fail(
            CLT_NO_DEVICE,
            "check mode needs an OpenCL device, and would compare the host with itself");
    clt_context *made = NULL;
    clt_context *reference = NULL;
    CLT_TRY(create_unchecked(&made, options, queue));
    clt_status status = create_unchecked(&reference, &simplest, NULL);
    if (status == CLT_OK)
        status = clt_checker_open(made, reference);
    if (status == CLT_OK)
        *context = made;
    else
        clt_context_unref(made);
    return status;
}

static clt_status create(clt_context **context, clt_context_options options,
                         struct _cl_command_queue *queue) {
    CLT_REQUIRE(context);
    static const clt_context_options defaults;
    if (memcmp(options.reserved, defaults.reserved, sizeof options.reserved) != 0)
        return clt_fail(CLT_UNSUPPORTED,
                        "the options are not cleared, or use a later release's fields");
    bool switched_on = false;
    bool is_strict = false;
    bool skips_probes = false;
    bool logs = false;
    CLT_TRY(read_switch(&switched_on, "CLT_CHECK"));
    CLT_TRY(read_switch(&logs, "CLT_LOG"));
    CLT_TRY(read_switch(&is_strict, "CLT_STRICT"));
    CLT_TRY(read_switch(&skips_probes, "CLT_SKIP_PROBES"));
    clt_log_is_on = logs;
    options.skip_probes |= skips_probes;
    options.strict |= is_strict;
    /* A program under $CLT_CHECK may well keep some tensors on the host, but there must be a
     * device. */
    const bool beside_device = !options.check && options.device && names_the_host(options.device);
    size_t index = 0;
    if (switched_on && beside_device)
        CLT_TRY(choose_device(&index, "opencl"));
    options.check |= switched_on && !beside_device;
    options.device = options.device ? options.device : environment("CLT_DEVICE");
    if (!options.device || strcmp(options.device, "auto") == 0)
        options.device = options.check ? "opencl" : "auto";
    return options.check ? create_checked(context, &options, queue)
                         : create_unchecked(context, &options, queue);
}

clt_status clt_context_create(clt_context **context, const clt_context_options *options) {
    return CLT_PUBLIC_CALL("context_create",
                           create(context, options ? *options : (clt_context_options){0}, NULL));
}

static clt_status adopt(clt_context **context, struct _cl_command_queue *queue,
                        clt_context_options options) {
    CLT_REQUIRE(queue);
    if (options.device)
        return clt_fail(CLT_BAD_ARGUMENT,
                        "the options name the device '%s', but a queue has its own",
                        options.device);
    options.device = "opencl";
    return create(context, options, queue);
}

clt_status clt_opencl_adopt(clt_context **context, struct _cl_command_queue *queue,
                            const clt_context_options *options) {
    return CLT_PUBLIC_CALL("opencl_adopt",
                           adopt(context, queue, options ? *options : (clt_context_options){0}));
}

static clt_status list_devices(clt_device_info *devices, size_t capacity, size_t *count) {
    CLT_REQUIRE(count);
    if (capacity > 0)
        CLT_REQUIRE(devices);
    int threads = 1;
    CLT_TRY(choose_threads(&threads, 0));
    clt_device_info all[1 + CLT_MAX_OPENCL_DEVICES];
    clt_host_describe(&all[0], NULL, threads);
    size_t found = 0;
    CLT_TRY(clt_opencl_list(all + 1, &found));
    *count = 1 + found;
    for (size_t i = 0; i < *count && i < capacity; i++)
        devices[i] = all[i];
    return CLT_OK;
}

clt_status clt_list_devices(clt_device_info *devices, size_t capacity, size_t *count) {
    return CLT_PUBLIC_CALL("list_devices", list_devices(devices, capacity, count));
}
