/* A device's kernels, by variant. */
#include "backends/opencl/compile/compile.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Work counts elements. A variant is compiled once the general kernels have done this much in its
 * place, so at once for a large op, and after about 64 calls for a tiny one. */
enum { WORK_WORTH_COMPILING = 1 << 16, WORK_PER_LAUNCH = 1 << 10 };

static clt_cl_kernel **slot_of(clt_cl_device *device, const clt_variant *variant) {
    clt_cl_kernel **slot =
        &device->kernels[XXH3_64bits(variant, clt_variant_bytes(variant)) % CLT_KERNEL_BUCKETS];
    while (*slot && memcmp(&(*slot)->variant, variant, clt_variant_bytes(variant)) != 0)
        slot = &(*slot)->next;
    return slot;
}

static clt_status find_or_add(clt_cl_kernel **kernel, clt_cl_device *device,
                              const clt_variant *variant) {
    clt_cl_kernel **slot = slot_of(device, variant);
    if (!*slot) {
        *slot = calloc(1, sizeof **slot);
        if (!*slot)
            return clt_out_of_memory(sizeof **slot);
        (*slot)->variant = *variant;
    }
    *kernel = *slot;
    return CLT_OK;
}

/* Takes a kernel back to before it was built. */
static void unbuild(clt_cl_kernel *kernel) {
    if (kernel->handle)
        clReleaseKernel(kernel->handle);
    clt_close_verdicts(&kernel->verdicts);
    free(kernel->source);
    kernel->handle = NULL;
    kernel->source = NULL;
}

/* The kernels of one program. */
typedef struct {
    const clt_variant *variants;
    clt_cl_kernel *kernels[CLT_MOST_KERNELS_IN_PROGRAM];
    size_t count;
    size_t group_limit; /* the lowest that the driver sets for any of them */
} kernel_batch;

static void unbuild_batch(const kernel_batch *batch) {
    for (size_t i = 0; i < batch->count; i++)
        unbuild(batch->kernels[i]);
}

static clt_status create_kernel(kernel_batch *batch, size_t number, const clt_cl_device *device,
                                const clt_cl_program *program, const char *source) {
    clt_cl_kernel *kernel = batch->kernels[number];
    snprintf(kernel->name, sizeof kernel->name, "kernel_%u", (uint8_t)number);
    cl_int code = CL_SUCCESS;
    kernel->handle = clCreateKernel(program->handle, kernel->name, &code);
    CLT_TRY(clt_cl_check(code, "clCreateKernel"));
    size_t limit = 0;
    CLT_TRY(CLT_CL(clGetKernelWorkGroupInfo, kernel->handle, device->id, CL_KERNEL_WORK_GROUP_SIZE,
                   sizeof limit, &limit, NULL));
    batch->group_limit = limit < batch->group_limit ? limit : batch->group_limit;
    if (device->case_dir && !(kernel->source = strdup(source)))
        return clt_out_of_memory(strlen(source));
    return clt_open_verdicts(&kernel->verdicts, program->path, &program->entry, number);
}

static clt_status compile_batch(kernel_batch *batch, clt_context *context,
                                const clt_dialect *dialect) {
    char *source = NULL;
    CLT_TRY(clt_program_source(&source, dialect, batch->variants, batch->count));
    clt_cl_program program;
    clt_status status = clt_cl_compile(&program, context, source);
    batch->group_limit = SIZE_MAX;
    for (size_t i = 0; i < batch->count && status == CLT_OK; i++)
        status = create_kernel(batch, i, context->opencl, &program, source);
    clt_cl_release_program(&program); /* its kernels keep it */
    free(source);
    if (status != CLT_OK)
        unbuild_batch(batch);
    return status;
}

/* A kernel's own limit depends on its registers, and so is known only once it is compiled. */
clt_status clt_cl_build(clt_context *context, const clt_variant *variants, size_t count) {
    kernel_batch batch = {.variants = variants, .count = count};
    clt_dialect dialect = context->opencl->dialect;
    size_t least_group_size = 1;
    for (size_t i = 0; i < count; i++) {
        CLT_TRY(find_or_add(&batch.kernels[i], context->opencl, &variants[i]));
        least_group_size = clt_larger((int64_t)least_group_size, variants[i].least_group_size);
        if (variants[i].most_group_size)
            dialect.group_size =
                clt_cl_fit_group_size(dialect.group_size, variants[i].most_group_size);
    }
    while (dialect.group_size >= least_group_size) {
        CLT_TRY(compile_batch(&batch, context, &dialect));
        const size_t allowed = clt_cl_fit_group_size(dialect.group_size, batch.group_limit);
        if (allowed == dialect.group_size)
            break;
        unbuild_batch(&batch);
        clt_write_log("%s: the driver limits a kernel to groups of %zu", context->device.id,
                      batch.group_limit);
        dialect.group_size = allowed;
    }
    for (size_t i = 0; i < count; i++) {
        batch.kernels[i]->is_too_large = !batch.kernels[i]->handle;
        batch.kernels[i]->group_size = dialect.group_size;
    }
    return CLT_OK;
}

static bool is_time_to_build(clt_cl_kernel *kernel, const clt_context *context,
                             const clt_grid *grid) {
    if (grid->compile != CLT_COMPILE_WHEN_IT_PAYS)
        return true;
    kernel->work_without += clt_smaller(grid->elements, WORK_WORTH_COMPILING) + WORK_PER_LAUNCH;
    return kernel->work_without >= WORK_WORTH_COMPILING || clt_warming_up ||
           context->kernels == CLT_KERNELS_SPECIALIZED;
}

clt_status clt_cl_kernel_for(clt_cl_kernel **kernel, clt_context *context, const clt_grid *grid) {
    if (grid->compile == CLT_COMPILE_NEVER) {
        *kernel = clt_cl_kernel_if_built(context->opencl, &grid->variant);
        return CLT_OK;
    }
    CLT_TRY(find_or_add(kernel, context->opencl, &grid->variant));
    clt_cl_kernel *found = *kernel;
    if (found->handle || found->is_too_large || found->rejection ||
        !is_time_to_build(found, context, grid))
        return CLT_OK;
    return clt_cl_build(context, &found->variant, 1);
}

clt_cl_kernel *clt_cl_kernel_if_built(clt_cl_device *device, const clt_variant *variant) {
    clt_cl_kernel *kernel = *slot_of(device, variant);
    const bool is_built = kernel &&kernel->handle;
    return is_built ? kernel : NULL;
}

void clt_cl_release_kernels(clt_cl_device *device) {
    for (size_t bucket = 0; bucket < CLT_KERNEL_BUCKETS; bucket++) {
        while (device->kernels[bucket]) {
            clt_cl_kernel *kernel = device->kernels[bucket];
            device->kernels[bucket] = kernel->next;
            unbuild(kernel);
            free(kernel->rejection);
            free(kernel);
        }
    }
}
