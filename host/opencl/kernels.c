/* A device's kernels, by variant. */
#include "opencl/compile.h"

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

static clt_status create_kernels(clt_cl_device *device, cl_program program,
                                 const clt_variant *variants, size_t count) {
    for (size_t i = 0; i < count; i++) {
        clt_cl_kernel *kernel = NULL;
        CLT_TRY(find_or_add(&kernel, device, &variants[i]));
        char name[32];
        snprintf(name, sizeof name, "kernel_%zu", i);
        cl_int code = CL_SUCCESS;
        kernel->handle = clCreateKernel(program, name, &code);
        CLT_TRY(clt_cl_check(code, "clCreateKernel"));
    }
    return CLT_OK;
}

clt_status clt_cl_build(clt_context *context, const clt_variant *variants, size_t count) {
    char *source = clt_program_source(&context->opencl->dialect, variants, count);
    if (!source)
        return clt_fail(CLT_OUT_OF_MEMORY, "cannot allocate memory for a kernel's source");
    cl_program program = NULL;
    clt_status status = clt_cl_compile(&program, context, source);
    free(source);
    CLT_TRY(status);
    status = create_kernels(context->opencl, program, variants, count);
    clReleaseProgram(program); /* its kernels keep it */
    return status;
}

clt_status clt_cl_kernel_for(clt_cl_kernel **kernel, clt_context *context,
                             const clt_variant *variant) {
    CLT_TRY(find_or_add(kernel, context->opencl, variant));
    return (*kernel)->handle ? CLT_OK : clt_cl_build(context, variant, 1);
}

clt_status clt_cl_kernel_if_worthwhile(clt_cl_kernel **kernel, clt_context *context,
                                       const clt_variant *variant, int64_t work) {
    CLT_TRY(find_or_add(kernel, context->opencl, variant));
    if ((*kernel)->handle)
        return CLT_OK;
    (*kernel)->work_without += clt_smaller(work, WORK_WORTH_COMPILING) + WORK_PER_LAUNCH;
    if ((*kernel)->work_without >= WORK_WORTH_COMPILING || clt_warming_up ||
        context->kernels == CLT_KERNELS_SPECIALIZED)
        return clt_cl_build(context, variant, 1);
    *kernel = NULL;
    return CLT_OK;
}

clt_cl_kernel *clt_cl_kernel_if_built(clt_cl_device *device, const clt_variant *variant) {
    clt_cl_kernel *kernel = *slot_of(device, variant);
    return kernel &&kernel->handle ? kernel : NULL;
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
