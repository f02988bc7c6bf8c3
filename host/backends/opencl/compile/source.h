/* The text that a driver compiles. */
#ifndef CLT_BACKENDS_OPENCL_COMPILE_SOURCE_H
#define CLT_BACKENDS_OPENCL_COMPILE_SOURCE_H

#include "dispatch/variant.h"

typedef struct {
    const char *path;
    const char *text;
} clt_kernel_file;

/* Every file under kernels/. cmake/embed_kernels.cmake defines these. */
extern const clt_kernel_file clt_kernel_files[];
extern const size_t clt_kernel_file_count;

/* What all of a device's kernels are compiled with; see kernels/base/dialect.h. */
typedef struct {
    bool float64;
    bool exact_division;
    bool spoil_division;
    bool has_attributes;
    bool clang_on_cpu;
    bool for_cpu;
    bool guard_fma;
    bool has_inline_ptx;
    bool has_intel_shuffles;
    int shuffle_width;
    size_t group_size; /* a kernel gets a smaller one if its driver asks for that */
} clt_dialect;

/* The source of a program whose kernels are named kernel_0, kernel_1 and so on. The caller frees
 * it. */
clt_status clt_program_source(char **source, const clt_dialect *dialect,
                              const clt_variant *variants, size_t count);

#endif
