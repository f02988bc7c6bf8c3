/* Template: a CPU's form of a product with up to CLT_FEW_ROWS rows, whose speed is that at which
 * right can be read. So right is not packed: it goes into registers a square at a time, in the
 * order in which it lies in memory, and each row's chains take a step through the square. */
#include "kernels/matmul/pack_cpu_of.h"
#include "kernels/matmul/pieces_cpu.h"
#include "kernels/matmul/store_cpu_of.h"

typedef struct {
    CLT_GLOBAL const CLT_WIDE *left;
    CLT_GLOBAL const CLT_T *right; /* the item's first column */
    CLT_GLOBAL CLT_WIDE *sums;     /* of the current block */
    CLT_GLOBAL CLT_WIDE *edge;     /* room for a square */
    clt_i64 left_stride, row_stride, column_stride, sums_stride, depth;
    int rows, columns;
} CLT_FN(few_rows_job);

CLT_INLINE void CLT_FN(step_through_square)(const CLT_FN(few_rows_job) *job,
                                            const CLT_VECTOR *square, clt_i64 k, int column) {
    CLT_GLOBAL const CLT_WIDE *left = job->left + k;
    CLT_GLOBAL CLT_WIDE *sums = job->sums + column;
    CLT_AS_WRITTEN
    for (int row = 0; row < job->rows; row++, left += job->left_stride, sums += job->sums_stride) {
        CLT_VECTOR sum = CLT_WIDE_FN(load_vector)(sums);
        CLT_UNROLL
        for (int i = 0; i < CLT_VECTOR_LANES; i++)
            sum = CLT_WIDE_FN(vector_fma)(CLT_WIDE_FN(broadcast)(left[i]), square[i], sum);
        CLT_WIDE_FN(store_vector)(sums, sum);
    }
}

/* For a square that the depth or the columns cut short. */
CLT_CALLED void CLT_FN(step_through_edge)(CLT_FN(few_rows_job) job, clt_i64 k, int depth,
                                          int column) {
    const CLT_FN(matrix) edge = {job.right + k * job.row_stride + column * job.column_stride,
                                 job.row_stride, job.column_stride, depth,
                                 (int)clt_smaller(job.columns - column, CLT_VECTOR_LANES)};
    CLT_FN(pack_matrix)(job.edge, CLT_VECTOR_LANES, &edge);
    CLT_AS_WRITTEN
    for (int row = 0; row < job.rows; row++) {
        CLT_GLOBAL const CLT_WIDE *left = job.left + row * job.left_stride + k;
        CLT_GLOBAL CLT_WIDE *sums = job.sums + row * job.sums_stride + column;
        CLT_VECTOR sum = CLT_WIDE_FN(load_vector)(sums);
        CLT_AS_WRITTEN
        for (clt_i64 i = 0; i < depth; i++)
            sum = CLT_WIDE_FN(vector_fma)(CLT_WIDE_FN(broadcast)(left[i]),
                                          CLT_WIDE_FN(load_vector)(job.edge + i * CLT_VECTOR_LANES),
                                          sum);
        CLT_WIDE_FN(store_vector)(sums, sum);
    }
}

/* Short columns that are dense along k end before the processor has learnt to follow them. Near
 * their ends, this asks for the start of the next item's columns. */
CLT_INLINE void CLT_FN(ask_for_columns)(const CLT_FN(few_rows_job) *job, size_t square, clt_i64 k) {
    enum { AHEAD = 5 * CLT_CACHE_LINE / sizeof(CLT_T) };
    if (k * sizeof(CLT_T) % CLT_CACHE_LINE != 0 ||
        job->depth * sizeof(CLT_T) >= CLT_LONG_COLUMN_BYTES)
        return;
    const clt_i64 to_next_item = job->columns * job->column_stride - job->depth;
    size_t address = square + (AHEAD + (k + AHEAD < job->depth ? 0 : to_next_item)) * sizeof(CLT_T);
    CLT_UNROLL
    for (int i = 0; i < CLT_VECTOR_LANES; i++, address += job->column_stride * sizeof(CLT_T)) {
        CLT_HIDE(address);
        clt_prefetch_soon(address);
    }
}

/* Gives a vector of columns for each k. */
CLT_INLINE void CLT_FN(fetch_square)(CLT_VECTOR *square, const CLT_FN(few_rows_job) *job, clt_i64 k,
                                     int column) {
    CLT_GLOBAL const CLT_T *from = job->right + k * job->row_stride + column * job->column_stride;
    if (job->column_stride == 1) {
        CLT_FN(load_square)(square, from, job->row_stride);
        return;
    }
    CLT_FN(ask_for_columns)(job, (size_t)from, k);
    CLT_FN(load_square)(square, from, job->column_stride);
    CLT_WIDE_FN(transpose_square)(square);
}

CLT_CALLED void CLT_FN(sum_block)(CLT_FN(few_rows_job) job, clt_i64 first_k, clt_i64 end_k) {
    CLT_AS_WRITTEN
    for (clt_i64 k = first_k; k < end_k; k += CLT_VECTOR_LANES) {
        const int depth = (int)clt_smaller(end_k - k, CLT_VECTOR_LANES);
        int column = 0;
        CLT_AS_WRITTEN
        for (; depth == CLT_VECTOR_LANES && column + CLT_VECTOR_LANES <= job.columns;
             column += CLT_VECTOR_LANES) {
            CLT_VECTOR square[CLT_VECTOR_LANES];
            CLT_FN(fetch_square)(square, &job, k, column);
            CLT_FN(step_through_square)(&job, square, k, column);
        }
        CLT_AS_WRITTEN
        for (; column < job.columns; column += CLT_VECTOR_LANES)
            CLT_FN(step_through_edge)(job, k, depth, column);
    }
}

CLT_FORM(CLT_FN(few_rows_cpu), clt_product_operands, clt_product_pieces, pieces) {
    const clt_product *product = &pieces->product;
    const clt_product_piece piece = clt_find_piece(pieces, number, sizeof(CLT_WIDE));
    const clt_i64 stride = clt_round_up(piece.columns.count, CLT_VECTOR_LANES);
    const clt_i64 count = stride * piece.rows.count;
    CLT_GLOBAL CLT_WIDE *totals = (CLT_GLOBAL CLT_WIDE *)scratch;
    const CLT_FN(few_rows_job) job = {(CLT_GLOBAL const CLT_WIDE *)at.left + piece.offsets.left,
                                      (CLT_GLOBAL const CLT_T *)at.right + piece.offsets.right +
                                          piece.columns.first * product->right.column,
                                      totals + count,
                                      totals + 2 * count,
                                      product->left.row,
                                      product->right.row,
                                      product->right.column,
                                      stride,
                                      product->depth,
                                      piece.rows.count,
                                      piece.columns.count};
    const CLT_VECTOR zeros = CLT_WIDE_FN(broadcast)(0);
    CLT_AS_WRITTEN
    for (clt_i64 i = 0; i < 2 * count; i += CLT_VECTOR_LANES)
        CLT_WIDE_FN(store_vector)(totals + i, zeros);
    CLT_AS_WRITTEN
    for (clt_i64 k = 0; k < product->depth; k += CLT_PRODUCT_BLOCK) {
        CLT_FN(sum_block)(job, k, clt_smaller(k + CLT_PRODUCT_BLOCK, product->depth));
        CLT_AS_WRITTEN
        for (clt_i64 i = 0; i < count; i += CLT_VECTOR_LANES) {
            const CLT_VECTOR sums = CLT_WIDE_FN(load_vector)(job.sums + i);
            CLT_WIDE_FN(store_vector)(totals + i, CLT_WIDE_FN(load_vector)(totals + i) + sums);
            CLT_WIDE_FN(store_vector)(job.sums + i, zeros);
        }
    }
    const CLT_FN(destination) to = CLT_FN(find_destination)(product, at, piece);
    CLT_FN(store_block)(product, &to, totals, stride);
    return 0;
}
