/* What we know of particular drivers, and cannot ask them. */
#ifndef CLT_BACKENDS_OPENCL_DRIVERS_H
#define CLT_BACKENDS_OPENCL_DRIVERS_H

#include <cltensor/context.h>

/* A driver that we do not know has none of these, and so gets standard OpenCL C 1.2. */
typedef enum {
    CLT_DRIVER_TAKES_ATTRIBUTES = 1 << 0,           /* always_inline and noinline */
    CLT_DRIVER_IS_CLANG_ON_CPU = 1 << 1,            /* which the cpu profile's kernels need */
    CLT_DRIVER_COMPILES_LARGE_GRIDS_APART = 1 << 2, /* so a probe must match the size of the grid */
    CLT_DRIVER_NEEDS_NO_FLUSH = 1 << 3,             /* flushing early would gain nothing */
    CLT_DRIVER_FMA_LOSES_ZERO_SIGN = 1 << 4,
    CLT_DRIVER_TAKES_INLINE_PTX = 1 << 5,    /* which has shuffles */
    CLT_DRIVER_HAS_SUB_GROUPS_OF_8 = 1 << 6, /* or larger ones */
    CLT_DRIVER_HAS_SUB_GROUPS_OF_32 = 1 << 7,
    CLT_DRIVER_HAS_FEW_REGISTERS = 1 << 8,
} clt_driver_trait;

/* A bit for each trait of the device's driver. */
unsigned clt_driver_traits(const clt_device_info *device);

/* Writes the reason for each of them to the log. */
void clt_log_driver_traits(const clt_device_info *device);

#endif
