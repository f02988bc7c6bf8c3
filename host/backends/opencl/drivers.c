#include "backends/opencl/drivers.h"

#include "base/log.h"

#include <string.h>

/* clt_device_info's `driver` starts with the platform's name, and goes on with the version. */
#define POCL "Portable Computing Language"
#define INTEL "Intel(R) OpenCL"
#define NVIDIA "NVIDIA CUDA"
#define AMD "AMD Accelerated Parallel Processing"
#define MESA "rusticl"
#define OCLGRIND "Oclgrind"

typedef enum { ANY_DEVICE, CPU_ONLY, GPU_ONLY } device_scope;

typedef struct {
    const char *driver_prefix;
    device_scope scope;
    clt_driver_trait trait;
    const char *reason;
} driver_fact;

static const driver_fact facts[] = {
    {POCL, ANY_DEVICE, CLT_DRIVER_TAKES_ATTRIBUTES, "PoCL's compiler is clang"},
    {POCL, CPU_ONLY, CLT_DRIVER_IS_CLANG_ON_CPU, "PoCL compiles straight to the CPU's code"},
    {POCL, ANY_DEVICE, CLT_DRIVER_COMPILES_LARGE_GRIDS_APART,
     "PoCL may compile a kernel once for small grids, and again for large ones"},
    {POCL, CPU_ONLY, CLT_DRIVER_NEEDS_NO_FLUSH, "PoCL starts a command as it is enqueued"},
    {POCL, CPU_ONLY, CLT_DRIVER_HAS_SUB_GROUPS_OF_32,
     "PoCL makes a whole work-group one sub-group"},
    {INTEL, ANY_DEVICE, CLT_DRIVER_TAKES_ATTRIBUTES, "Intel's compilers are built on clang"},
    {INTEL, CPU_ONLY, CLT_DRIVER_IS_CLANG_ON_CPU,
     "Intel's CPU runtime takes clang's extensions, and reorders float sums without its pragmas"},
    {INTEL, GPU_ONLY, CLT_DRIVER_HAS_SUB_GROUPS_OF_8,
     "Intel's GPUs run 8, 16 or 32 work-items together"},
    {INTEL, GPU_ONLY, CLT_DRIVER_HAS_FEW_REGISTERS,
     "Intel's GPUs have at most 128 words of registers for a work-item"},
    {NVIDIA, ANY_DEVICE, CLT_DRIVER_TAKES_ATTRIBUTES, "NVIDIA's compiler is built on clang"},
    {NVIDIA, GPU_ONLY, CLT_DRIVER_TAKES_INLINE_PTX, "NVIDIA's compiler takes inline PTX"},
    {NVIDIA, GPU_ONLY, CLT_DRIVER_HAS_SUB_GROUPS_OF_32, "NVIDIA's warps have 32 work-items"},
    {AMD, ANY_DEVICE, CLT_DRIVER_TAKES_ATTRIBUTES, "AMD's compiler is clang"},
    {AMD, GPU_ONLY, CLT_DRIVER_HAS_SUB_GROUPS_OF_32, "AMD's wavefronts have 32 or 64 work-items"},
    {MESA, ANY_DEVICE, CLT_DRIVER_FMA_LOSES_ZERO_SIGN,
     "Mesa's software fma returns the product alone when the addend is zero"},
    {MESA, ANY_DEVICE, CLT_DRIVER_TAKES_ATTRIBUTES,
     "Mesa's compiler starts with clang, but ends the process on its built-ins"},
    {OCLGRIND, ANY_DEVICE, CLT_DRIVER_TAKES_ATTRIBUTES, "Oclgrind's compiler is clang"},
    {OCLGRIND, ANY_DEVICE, CLT_DRIVER_NEEDS_NO_FLUSH,
     "Oclgrind runs commands only inside a flush or a wait, and aborts if two threads do that"},
};

enum { FACT_COUNT = sizeof facts / sizeof *facts };

static bool applies(const driver_fact *fact, const clt_device_info *device) {
    const clt_device_kind kind = fact->scope == CPU_ONLY ? CLT_DEVICE_CPU : CLT_DEVICE_GPU;
    return strncmp(device->driver, fact->driver_prefix, strlen(fact->driver_prefix)) == 0 &&
           (fact->scope == ANY_DEVICE || device->kind == kind);
}

unsigned clt_driver_traits(const clt_device_info *device) {
    unsigned traits = 0;
    for (const driver_fact *fact = facts; fact < facts + FACT_COUNT; fact++) {
        if (applies(fact, device))
            traits |= fact->trait;
    }
    return traits;
}

void clt_log_driver_traits(const clt_device_info *device) {
    for (const driver_fact *fact = facts; fact < facts + FACT_COUNT; fact++) {
        if (applies(fact, device))
            clt_write_log("%s: known of this driver: %s", device->id, fact->reason);
    }
}
