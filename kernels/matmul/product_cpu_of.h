/* Template: a CPU's form of a product. An item is up to CLT_MOST_PIECE_ROWS rows of one panel's
 * columns. For each block of the depth it packs a panel of right, and passes that by each strip of
 * rows of left, which is read where it lies. The totals stay in the scratch until the last block.
 */
#include "kernels/matmul/pack_cpu_of.h"
#include "kernels/matmul/store_cpu_of.h"
#include "kernels/matmul/tile_cpu.h"
#include "kernels/matmul/windows_cpu_of.h"

#define CLT_PANEL_COLUMNS ((int)(CLT_PANEL_BYTES / sizeof(CLT_WIDE)))
#define CLT_PANEL_STRIDE ((clt_i64)(CLT_PANEL_STRIDE_BYTES / sizeof(CLT_WIDE)))

typedef struct {
    const clt_product *product;
    clt_product_operands at;
    clt_product_piece piece;
    clt_i64 right_span;
    CLT_GLOBAL CLT_WIDE *panel;
    CLT_GLOBAL CLT_WIDE *totals;
    CLT_GLOBAL CLT_FN(run) *runs;
    int run_count;
} CLT_FN(panel_job);

/* Packs one tap of a run, for each channel. `offset` is that of the first, in the image. */
CLT_INLINE void CLT_FN(pack_tap)(const CLT_FN(panel_job) *job, CLT_GLOBAL CLT_WIDE *to,
                                 clt_i64 offset, clt_i64 channels, CLT_MASK mask, int count) {
    CLT_GLOBAL const CLT_T *image = (CLT_GLOBAL const CLT_T *)job->at.right;
    const clt_i64 stride = job->product->x.stride;
    const clt_i64 plane = job->product->right.row;
    const clt_i64 to_step = job->product->y.taps * job->product->x.taps * CLT_PANEL_STRIDE;
    const clt_i64 span = job->right_span;
    CLT_AS_WRITTEN
    for (clt_i64 channel = 0; channel < channels; channel++, to += to_step, offset += plane) {
        if (__builtin_expect(CLT_FN(can_load_tap)(offset, stride, span), 1))
            CLT_WIDE_FN(store_vector)(to, CLT_FN(load_tap)(image + offset, stride, mask));
        else
            CLT_FN(gather_tap)(to, image, offset, stride, mask, count);
    }
}

/* Each run's spare lanes are overwritten by the next run, or fall after the panel's columns. */
CLT_CALLED void CLT_FN(pack_windows)(const CLT_FN(panel_job) *job, clt_i64 first_k, int depth) {
    const clt_product *product = job->product;
    const clt_i64 taps = product->y.taps * product->x.taps;
    CLT_AS_WRITTEN
    for (int k = 0; k < depth && k < taps; k++) {
        clt_i64 channel = first_k + k;
        const clt_i64 across = clt_take_digit(&channel, product->x.taps) * product->x.dilation;
        const clt_i64 down = clt_take_digit(&channel, product->y.taps) * product->y.dilation;
        const clt_i64 offset = job->piece.offsets.right + channel * product->right.row +
                               down * product->y.step + across;
        const clt_i64 channels = clt_quotient(depth - k + taps - 1, taps);
        CLT_AS_WRITTEN
        for (int i = 0; i < job->run_count; i++) {
            CLT_GLOBAL const CLT_FN(run) *run = job->runs + i;
            CLT_GLOBAL CLT_WIDE *to = job->panel + k * CLT_PANEL_STRIDE + run->column;
            const CLT_MASK mask = CLT_FN(mask_of_tap)(product, run, down, across);
            CLT_FN(pack_tap)(job, to, offset + run->offset, channels, mask, run->count);
        }
    }
}

CLT_INLINE void CLT_FN(pack_panel)(const CLT_FN(panel_job) *job, clt_i64 first_k, int depth) {
    const clt_matrix_strides strides = job->product->right;
    if (job->product->has_windows) {
        CLT_FN(pack_windows)(job, first_k, depth);
        return;
    }
    const CLT_FN(matrix) block = {(CLT_GLOBAL const CLT_T *)job->at.right +
                                      job->piece.offsets.right + first_k * strides.row +
                                      job->piece.columns.first * strides.column,
                                  strides.row, strides.column, depth, job->piece.columns.count};
    CLT_FN(pack_matrix)(job->panel, CLT_PANEL_STRIDE, &block);
}

/* The first few strips of a block each ask for a part of the panel that comes next: the next block,
 * or else the first of the next item. */
CLT_INLINE clt_lookahead CLT_FN(next_panel)(const CLT_FN(panel_job) *job, clt_i64 first_k,
                                            int strip) {
    enum {
        RUNS = CLT_PRODUCT_BLOCK / CLT_LOOKAHEAD_DEPTH,
        RUN = CLT_LOOKAHEAD_BYTES / sizeof(CLT_T)
    };
    const clt_product *product = job->product;
    const bool is_last = first_k + CLT_PRODUCT_BLOCK >= product->depth;
    const clt_i64 column = job->piece.columns.first + (is_last ? job->piece.columns.count : 0);
    const bool runs_along_k = product->right.row == 1;
    const clt_i64 skipped = (clt_i64)strip * (runs_along_k ? RUN : RUNS);
    clt_lookahead ahead = {0, 0};
    if (product->has_windows || skipped >= CLT_PRODUCT_BLOCK || column >= product->columns)
        return ahead;
    const clt_i64 k = (is_last ? 0 : first_k + CLT_PRODUCT_BLOCK) + skipped;
    const clt_i64 offset =
        job->piece.offsets.right + k * product->right.row + column * product->right.column;
    ahead.address = (size_t)job->at.right + offset * sizeof(CLT_T);
    ahead.stride = (runs_along_k ? product->right.column : product->right.row) * sizeof(CLT_T);
    return ahead;
}

/* Stores the totals of some of the piece's rows. */
CLT_INLINE void CLT_FN(store_strips)(const CLT_FN(panel_job) *job,
                                     CLT_GLOBAL const CLT_WIDE *totals, int first, int end) {
    clt_product_piece piece = job->piece;
    piece.rows.first += first;
    piece.rows.count = end - first;
    const CLT_FN(destination) to = CLT_FN(find_destination)(job->product, job->at, piece);
    CLT_FN(store_block)(job->product, &to, totals, CLT_PANEL_COLUMNS);
}

CLT_INLINE CLT_WIDE_FN(strip)
    CLT_FN(first_strip)(const CLT_FN(panel_job) *job, clt_i64 first_k, int depth) {
    const clt_i64 left_stride = job->product->left.row;
    const clt_i64 offset = job->piece.offsets.left + job->piece.rows.first * left_stride + first_k;
    const CLT_WIDE_FN(strip) strip = {.left = (CLT_GLOBAL const CLT_WIDE *)job->at.left + offset,
                                      .right = job->panel,
                                      .totals = job->totals,
                                      .left_stride = left_stride,
                                      .right_stride = CLT_PANEL_STRIDE,
                                      .totals_stride = CLT_PANEL_COLUMNS,
                                      .columns = job->piece.columns.count,
                                      .depth = depth,
                                      .is_first = first_k == 0};
    return strip;
}

/* The last block's rows are stored while they are still in the cache. A result that is transposed
 * as it is stored needs whole vectors of rows. */
CLT_INLINE void CLT_FN(multiply_panel)(const CLT_FN(panel_job) *job, clt_i64 first_k, int depth) {
    const clt_product *product = job->product;
    const int rows = job->piece.rows.count;
    const bool is_last = first_k + depth == product->depth;
    const int rows_to_store = product->out.column == 1 ? 1 : 8 * CLT_TILE_ROWS;
    CLT_WIDE_FN(strip) strip = CLT_FN(first_strip)(job, first_k, depth);
    CLT_GLOBAL CLT_WIDE *unstored = job->totals;
    CLT_AS_WRITTEN
    for (int row = 0, stored = 0, number = 0; row < rows; number++) {
        strip.rows = clt_rows_of_strip(rows - row);
        strip.ahead = CLT_FN(next_panel)(job, first_k, number);
        CLT_WIDE_FN(multiply_strip)(&strip);
        row += strip.rows;
        strip.left += strip.rows * strip.left_stride;
        strip.totals += strip.rows * strip.totals_stride;
        const bool leaves_enough = rows_to_store == 1 || rows - row >= CLT_VECTOR_LANES;
        if (is_last && (row == rows || (row - stored >= rows_to_store && leaves_enough))) {
            CLT_FN(store_strips)(job, unstored, stored, row);
            stored = row;
            if (strip.is_first) /* nothing is kept, so the same few lines will do again */
                strip.totals = job->totals;
            unstored = strip.totals;
        }
    }
}

CLT_FORM(CLT_FN(product_cpu), clt_product_operands, clt_product_pieces, pieces) {
    const clt_product *product = &pieces->product;
    CLT_FN(panel_job) job = {product, at, clt_find_piece(pieces, number, sizeof(CLT_WIDE))};
    job.right_span = pieces->right_span;
    job.panel = (CLT_GLOBAL CLT_WIDE *)scratch;
    job.runs = (CLT_GLOBAL CLT_FN(run) *)(scratch + CLT_WHOLE_PANEL_BYTES);
    job.totals = (CLT_GLOBAL CLT_WIDE *)(job.runs + CLT_PANEL_COLUMNS);
    if (product->has_windows)
        job.run_count = CLT_FN(find_runs)(job.runs, CLT_PANEL_COLUMNS, product, job.piece.columns);
    CLT_AS_WRITTEN
    for (clt_i64 first_k = 0; first_k < product->depth; first_k += CLT_PRODUCT_BLOCK) {
        const int depth = (int)clt_smaller(product->depth - first_k, CLT_PRODUCT_BLOCK);
        CLT_FN(pack_panel)(&job, first_k, depth);
        CLT_FN(multiply_panel)(&job, first_k, depth);
    }
    return 0;
}

#undef CLT_PANEL_COLUMNS
#undef CLT_PANEL_STRIDE
