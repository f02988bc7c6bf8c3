/* Template: a CPU's form of pad_of.h, for borders that are copied from the input. */
#include "kernels/index/pad_of.h"
#include "kernels/tiles/blocks.h"

CLT_INLINE clt_i64 CLT_FN(source_offset)(const clt_pad_geometry *pad, int dim, clt_i64 position) {
    clt_u32 source = 0;
    clt_find_pad_source(&source, (clt_u32)position, pad->befores[dim], pad->input_sizes[dim],
                        pad->mode);
    return (clt_i64)source * pad->input_strides[dim];
}

/* Part of a dense row, whose sources advance by -1, 0 or 1. */
typedef struct {
    clt_i64 first, count;
    clt_i64 source, step;
} CLT_FN(pad_run);

CLT_INLINE CLT_FN(pad_run)
    CLT_FN(find_pad_run)(const clt_pad_geometry *pad, clt_i64 first, clt_i64 end, clt_i64 step) {
    const CLT_FN(pad_run) run = {first, end - first, CLT_FN(source_offset)(pad, 0, first), step};
    return run;
}

/* Copies at least a chunk, going back from `from`. The last chunk overlaps the one before. A CPU's
 * own prefetching loses its way in rows that run backwards. So the reads go forwards, and the place
 * of later writes is prefetched. */
CLT_INLINE void CLT_FN(copy_reversed)(CLT_GLOBAL CLT_T *to, CLT_GLOBAL const CLT_T *from,
                                      clt_i64 count) {
    typedef CLT_T chunk __attribute__((vector_size(CLT_CHUNK_BYTES), aligned(1), may_alias));
    const int lanes = CLT_CHUNK_BYTES / sizeof(CLT_T);
    CLT_AS_WRITTEN
    for (clt_i64 next = 0; next < count; next += lanes) {
        const clt_i64 first = count - lanes - clt_smaller(next, count - lanes);
        clt_prefetch((size_t)(to + next) + CLT_PREFETCH_BYTES, 1);
        const chunk loaded = *(CLT_GLOBAL const chunk *)(from - first - (lanes - 1));
        chunk reversed = loaded;
        CLT_UNROLL
        for (int lane = 0; lane < lanes; lane++)
            reversed[lane] = loaded[lanes - 1 - lane];
        *(CLT_GLOBAL chunk *)(to + first) = reversed;
    }
}

CLT_INLINE void CLT_FN(copy_pad_run)(CLT_GLOBAL CLT_T *row, CLT_GLOBAL const CLT_T *input_row,
                                     CLT_FN(pad_run) run) {
    CLT_GLOBAL CLT_T *to = row + run.first;
    CLT_GLOBAL const CLT_T *from = input_row + run.source;
    const clt_i64 bytes = run.count * (clt_i64)sizeof(CLT_T);
    if (bytes >= CLT_CHUNK_BYTES && run.step == 1) {
        clt_copy_run((CLT_GLOBAL clt_u8 *)to, (CLT_GLOBAL const clt_u8 *)from, bytes);
    } else if (bytes >= CLT_CHUNK_BYTES && run.step == -1) {
        CLT_FN(copy_reversed)(to, from, run.count);
    } else {
        CLT_AS_WRITTEN
        for (clt_i64 i = 0; i < run.count; i++) {
            to[i] = from[i * run.step];
            __asm__(""); /* The run is short, so a vectorised loop would only be slower. */
        }
    }
}

/* Positions in the result, along dims 0 and 1. */
typedef struct {
    clt_i64 first_column, end_column;
    clt_i64 first_row, end_row;
} CLT_FN(pad_tile);

/* A dense row is three runs: the input's own row, and a border on each side. */
CLT_INLINE void CLT_FN(pad_by_rows)(const clt_pad_geometry *pad, CLT_GLOBAL CLT_T *to,
                                    CLT_GLOBAL const CLT_T *from, CLT_FN(pad_tile) tile) {
    const clt_i64 before = (clt_i32)pad->befores[0];
    const clt_i64 first = tile.first_column;
    const clt_i64 end = tile.end_column;
    /* A reflection can take in the input's first element, which makes a flipped row one run. */
    const clt_i64 inside = clt_smaller(
        clt_larger(before + (pad->mode == CLT_PAD_REFLECT && before + 1 == end), first), end);
    const clt_i64 after = clt_smaller(clt_larger(before + pad->input_sizes[0], first), end);
    const clt_i64 step = pad->mode == CLT_PAD_REFLECT ? -1 : pad->mode == CLT_PAD_CIRCULAR;
    const CLT_FN(pad_run) left = CLT_FN(find_pad_run)(pad, first, inside, step);
    const CLT_FN(pad_run) middle = CLT_FN(find_pad_run)(pad, inside, after, 1);
    const CLT_FN(pad_run) right = CLT_FN(find_pad_run)(pad, after, end, step);
    for (clt_i64 row = tile.first_row; row < tile.end_row; row++) {
        CLT_GLOBAL CLT_T *to_row = to + row * pad->strides[1];
        CLT_GLOBAL const CLT_T *from_row = from + CLT_FN(source_offset)(pad, 1, row);
        if (left.count)
            CLT_FN(copy_pad_run)(to_row, from_row, left);
        if (middle.count)
            CLT_FN(copy_pad_run)(to_row, from_row, middle);
        if (right.count)
            CLT_FN(copy_pad_run)(to_row, from_row, right);
    }
}

/* For rows that are short or have gaps. */
CLT_INLINE void CLT_FN(pad_by_columns)(const clt_pad_geometry *pad, CLT_GLOBAL CLT_T *to,
                                       CLT_GLOBAL const CLT_T *from, CLT_FN(pad_tile) tile,
                                       CLT_GLOBAL clt_i32 *row_offsets) {
    const clt_i64 rows = tile.end_row - tile.first_row;
    const clt_i64 stride = pad->strides[1];
    for (clt_i64 row = 0; row < rows; row++)
        row_offsets[row] = (clt_i32)CLT_FN(source_offset)(pad, 1, tile.first_row + row);
    for (clt_i64 column = tile.first_column; column < tile.end_column; column++) {
        CLT_GLOBAL CLT_T *to_column = to + tile.first_row * stride + column * pad->strides[0];
        CLT_GLOBAL const CLT_T *from_column = from + CLT_FN(source_offset)(pad, 0, column);
        CLT_SCALAR_LOOP
        for (clt_i64 row = 0; row < rows; row++)
            to_column[row * stride] = from_column[row_offsets[row]];
    }
}

/* For rows that are pixels of three channels, in an image that is flipped along dim 0 or dim 1. To
 * flip the pixels, their elements are all reversed, and then each pixel is turned back. */
CLT_INLINE void CLT_FN(flip_pixels)(const clt_pad_geometry *pad, CLT_GLOBAL CLT_T *to,
                                    CLT_GLOBAL const CLT_T *from, CLT_FN(pad_tile) tile,
                                    CLT_GLOBAL CLT_T *reversed) {
    const clt_i64 pixels = tile.end_row - tile.first_row;
    to += 3 * tile.first_row;
    from += CLT_FN(source_offset)(pad, 1, tile.first_row);
    if (pad->befores[1]) {
        const CLT_FN(pad_run) run = {0, 3 * pixels, 2, -1};
        CLT_FN(copy_pad_run)(reversed, from, run);
        from = reversed;
    }
    CLT_VECTORIZE
    for (clt_i64 i = 0; i < pixels; i++) {
        to[3 * i] = from[3 * i + 2];
        to[3 * i + 1] = from[3 * i + 1];
        to[3 * i + 2] = from[3 * i];
    }
}

CLT_FORM(CLT_FN(pad_cpu), clt_pad_operands, clt_pad_tiles, plan) {
    const clt_pad_geometry *pad = &plan->pad;
    const clt_i64 column = clt_take_digit(&number, plan->across) * plan->columns;
    const clt_i64 row = clt_take_digit(&number, plan->down) * plan->rows;
    const CLT_FN(pad_tile) tile = {column, clt_smaller(column + plan->columns, pad->sizes[0]), row,
                                   clt_smaller(row + plan->rows, pad->sizes[1])};
    CLT_GLOBAL CLT_T *to = (CLT_GLOBAL CLT_T *)at.result;
    CLT_GLOBAL const CLT_T *from = (CLT_GLOBAL const CLT_T *)at.input;
    for (int dim = 2; dim < pad->rank; dim++) {
        const clt_i64 position = clt_take_digit(&number, pad->sizes[dim]);
        to += position * pad->strides[dim];
        from += CLT_FN(source_offset)(pad, dim, position);
    }
    if (plan->traversal == CLT_PAD_BY_ROWS)
        CLT_FN(pad_by_rows)(pad, to, from, tile);
    else if (plan->traversal == CLT_PAD_BY_PIXELS)
        CLT_FN(flip_pixels)(pad, to, from, tile, (CLT_GLOBAL CLT_T *)scratch);
    else
        CLT_FN(pad_by_columns)(pad, to, from, tile, (CLT_GLOBAL clt_i32 *)scratch);
    return 0;
}
