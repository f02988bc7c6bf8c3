/* What the GPU's forms of top-k's kernels share. */
#ifndef CLT_SELECT_SELECT_GPU_H
#define CLT_SELECT_SELECT_GPU_H

#include "kernels/base/packets_gpu.h"
#include "kernels/select/select.h"

/* A form is written for a fixed number of workers. In a smaller group, a work-item is several. */
#define EACH_WORKER(worker)                                                              \
    for (uint turn = 0, worker = get_local_id(0); turn < CLT_LARGEST_GROUP / GROUP_SIZE; \
         turn++, worker += GROUP_SIZE)

#define EACH_OF(i, count) \
    CLT_UNROLL            \
    for (int i = 0; i < (count); i++)

/* For the preprocessor, which has no sizeof. */
#define CLT_BYTES_OF_i8 1
#define CLT_BYTES_OF_i16 2
#define CLT_BYTES_OF_i32 4
#define CLT_BYTES_OF_i64 8
#define CLT_ITEM_BYTES CLT_PASTE(CLT_BYTES_OF_, CLT_TAG)

typedef struct {
    uint outer, part, column;
} clt_grid_place;

CLT_INLINE clt_grid_place clt_find_grid_place(const clt_selection_grid *grid, uint number) {
    const uint row = clt_divide_by(number, grid->by_columns);
    const uint outer = clt_divide_by(row, grid->by_parts);
    const clt_grid_place place = {outer, row - outer * grid->parts, number - row * grid->columns};
    return place;
}

/* Whether `count` positions from the first on are all before the end. The first may have wrapped.
 */
CLT_INLINE bool clt_are_before(uint first, uint count, uint end) {
    return first < end && first + count <= end;
}

#endif
