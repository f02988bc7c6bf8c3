/* The operands and the parameters of arange. Its forms make bits, and so are compiled once for each
 * size of element. */
#ifndef CLT_CREATE_ARANGE_H
#define CLT_CREATE_ARANGE_H

#include "kernels/base/form.h"
#include "kernels/maths/casts.h"

typedef struct {
    CLT_GLOBAL void *values; /* dense, and aligned to 16 bytes */
} clt_arange_operands;

/* What the elements are. CLT_RANGE_OF_FLOATS means IEEE's floats of the template's size. */
enum { CLT_RANGE_OF_INTEGERS, CLT_RANGE_OF_FLOATS, CLT_RANGE_OF_BFLOAT16 };

/* Element i is start + i * step. For integers that wraps in 64 bits. For floats the product and the
 * sum are each rounded to float64, and then cast. */
typedef struct {
    clt_i64 count;
    clt_i64 kind;
    clt_u64 start, step; /* the bits of an int64, or of a float64 */
} clt_range;

/* The parameters of a GPU's form. */
typedef struct {
    clt_range range;
    /* Whether the floats are all whole and fit an int32, which spares a GPU its slow float64. */
    clt_i64 is_whole;
    clt_i32 whole_start, whole_step;
} clt_gpu_range;

/* An item of a CPU's form has this many elements. */
#define CLT_ARANGE_TILE 4096

#endif
