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

/* The kernels of one program, while it is not known whether they can run. */
typedef struct {
    cl_kernel handles[CLT_MOST_KERNELS_IN_PROGRAM];
    size_t count;
    size_t group_limit; /* the lowest that the driver sets for any of them */
} new_kernels;

static void release_new_kernels(new_kernels *made) {
    while (made->count > 0)
        clReleaseKernel(made->handles[--made->count]);
}

static clt_status create_kernels(new_kernels *made, const clt_cl_device *device, cl_program program,
                                 size_t count) {
    made->group_limit = SIZE_MAX;
    while (made->count < count) {
        char name[32];
        snprintf(name, sizeof name, "kernel_%zu", made->count);
        cl_int code = CL_SUCCESS;
        cl_kernel handle = clCreateKernel(program, name, &code);
        CLT_TRY(clt_cl_check(code, "clCreateKernel"));
        made->handles[made->count++] = handle;
        size_t limit = 0;
        CLT_TRY(CLT_CL(clGetKernelWorkGroupInfo, handle, device->id, CL_KERNEL_WORK_GROUP_SIZE,
                       sizeof limit, &limit, NULL));
        made->group_limit = limit < made->group_limit ? limit : made->group_limit;
    }
    return CLT_OK;
}

static clt_status compile_kernels(new_kernels *made, clt_context *context,
                                  const clt_dialect *dialect, const clt_variant *variants,
                                  size_t count) {
    char *source = NULL;
    CLT_TRY(clt_program_source(&source, dialect, variants, count));
    cl_program program = NULL;
    clt_status status = clt_cl_compile(&program, context, source);
    free(source);
    CLT_TRY(status);
    status = create_kernels(made, context->opencl, program, count);
    clReleaseProgram(program); /* its kernels keep it */
    if (status != CLT_OK)
        release_new_kernels(made);
    return status;
}

/* A kernel's own limit depends on its registers, and so is known only once it is compiled. */
clt_status clt_cl_build(clt_context *context, const clt_variant *variants, size_t count) {
    clt_cl_kernel *kernels[CLT_MOST_KERNELS_IN_PROGRAM];
    size_t least_group_size = 1;
    for (size_t i = 0; i < count; i++) {
        CLT_TRY(find_or_add(&kernels[i], context->opencl, &variants[i]));
        least_group_size = clt_larger((int64_t)least_group_size, variants[i].least_group_size);
    }
    clt_dialect dialect = context->opencl->dialect;
    new_kernels made = {0};
    while (dialect.group_size >= least_group_size) {
        CLT_TRY(compile_kernels(&made, context, &dialect, variants, count));
        const size_t allowed = clt_cl_fit_group_size(dialect.group_size, made.group_limit);
        if (allowed == dialect.group_size)
            break;
        release_new_kernels(&made);
        clt_write_log("%s: the driver limits a kernel to groups of %zu", context->device.id,
                      made.group_limit);
        dialect.group_size = allowed;
    }
    for (size_t i = 0; i < count; i++) {
        kernels[i]->is_too_large = made.count == 0;
        kernels[i]->handle = kernels[i]->is_too_large ? NULL : made.handles[i];
        kernels[i]->group_size = dialect.group_size;
    }
    return CLT_OK;
}

static clt_status build_once(clt_cl_kernel **kernel, clt_context *context) {
    if (!(*kernel)->handle && !(*kernel)->is_too_large)
        CLT_TRY(clt_cl_build(context, &(*kernel)->variant, 1));
    if ((*kernel)->is_too_large)
        *kernel = NULL;
    return CLT_OK;
}

clt_status clt_cl_kernel_for(clt_cl_kernel **kernel, clt_context *context,
                             const clt_variant *variant) {
    CLT_TRY(find_or_add(kernel, context->opencl, variant));
    return build_once(kernel, context);
}

clt_status clt_cl_kernel_if_worthwhile(clt_cl_kernel **kernel, clt_context *context,
                                       const clt_variant *variant, int64_t work) {
    CLT_TRY(find_or_add(kernel, context->opencl, variant));
    if ((*kernel)->handle)
        return CLT_OK;
    (*kernel)->work_without += clt_smaller(work, WORK_WORTH_COMPILING) + WORK_PER_LAUNCH;
    if ((*kernel)->work_without >= WORK_WORTH_COMPILING || clt_warming_up ||
        context->kernels == CLT_KERNELS_SPECIALIZED)
        return build_once(kernel, context);
    *kernel = NULL;
    return CLT_OK;
}

clt_cl_kernel *clt_cl_kernel_if_built(clt_cl_device *device, const clt_variant *variant) {
    clt_cl_kernel *kernel = *slot_of(device, variant);
    return kernel != NULL &&kernel->handle ? kernel : NULL;
}

void clt_cl_release_kernels(clt_cl_device *device) {
    for (size_t bucket = 0; bucket < CLT_KERNEL_BUCKETS; bucket++) {
        while (device->kernels[bucket]) {
            clt_cl_kernel *kernel = device->kernels[bucket];
            device->kernels[bucket] = kernel->next;
            if (kernel->handle)
                clReleaseKernel(kernel->handle);
            free(kernel);
        }
    }
}
