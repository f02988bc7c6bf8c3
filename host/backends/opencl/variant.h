/* A variant is one kernel: a .cl file and everything that specialises it. */
#ifndef CLT_BACKENDS_OPENCL_VARIANT_H
#define CLT_BACKENDS_OPENCL_VARIANT_H

#include "kernels/steps.h"

/* The .cl files, by name. */
#define CLT_KERNEL_FILES(X)                             \
    X(ELEMENTWISE_INTERPRETED, elementwise_interpreted) \
    X(ELEMENTWISE_TILES, elementwise_tiles)             \
    X(ELEMENTWISE_PACKETS, elementwise_packets)         \
    X(ELEMENTWISE_SQUARES, elementwise_squares)         \
    X(POOL_WINDOWS, pool_windows)                       \
    X(POOL_TILES, pool_tiles)                           \
    X(POOL_STRIPS, pool_strips)                         \
    X(ROUTINE, routine)

#define CLT_FILE_ENUMERATOR(code, name) CLT_FILE_##code,
typedef enum { CLT_KERNEL_FILES(CLT_FILE_ENUMERATOR) } clt_kernel_file;

/* See elementwise_packets.cl and elementwise_squares.cl. */
typedef enum {
    CLT_ACCESS_SCATTERED,
    CLT_ACCESS_LINEAR,
    CLT_ACCESS_PACKED,
    CLT_ACCESS_REPEATED,
    CLT_ACCESS_TRANSPOSED
} clt_access;

/* Only bytes, so that it has no padding and can be hashed. Fields that do not apply are zero. */
typedef struct {
    uint8_t file;
    uint8_t lanes;
    uint8_t least_group_size; /* below which it would not work */

    uint8_t rank;
    uint8_t operand_count;
    uint8_t packets;
    uint8_t side;
    bool wide_index;
    bool has_functions;
    uint8_t scalar_count;
    uint8_t access[CLT_MAX_OPERANDS];

    uint8_t dtype; /* of a pool or a routine */
    uint8_t routine, shape;
    bool indexed;
    uint8_t used_dims;
    uint8_t strip;
    uint8_t taps_h, taps_w, stride_h, dilation_h, dilation_w;

    uint8_t step_count;
    clt_step steps[CLT_MAX_STEPS];
} clt_variant;

/* The bytes that tell variants apart. The steps beyond the count may hold anything. */
static inline size_t clt_variant_bytes(const clt_variant *variant) {
    return offsetof(clt_variant, steps) + variant->step_count * sizeof(clt_step);
}

/* What all of a device's kernels are compiled with; see kernels/dialect.h. */
typedef struct {
    bool float64;
    bool exact_division;
    bool spoil_division;
    bool has_attributes;
    bool clang_on_cpu;
    bool cpu_shaped;
    bool guard_fma;
    size_t group_size; /* a kernel gets a smaller one if its driver asks for that */
    size_t local_bytes;
} clt_dialect;

/* The source of a program whose kernels are named kernel_0, kernel_1 and so on. The caller frees
 * it. NULL if memory runs out. */
char *clt_program_source(const clt_dialect *dialect, const clt_variant *variants, size_t count);

#endif
