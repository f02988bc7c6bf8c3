/* Turns a product of views of any strides into one that the kernel takes, and does well.
 *
 * The kernel treats its two factors differently, but the transposed product has the same bits. So
 * either factor can be given either part. */
#include "ops/matmul/factors.h"
#include "ops/matmul/kernel.h"
#include "program/run.h"

enum { MATRIX_RANK = 2, KERNEL_RANK = 4, VIEW_COUNT = 4 };

typedef struct {
    clt_view *each[VIEW_COUNT];
} view_list;

static view_list list_views(clt_factors *factors) {
    return (view_list){
        {&factors->out.view, &factors->left.view, &factors->right.view, &factors->bias.view}};
}

/* Gives the view out's rank, and out's sizes in all but its last `own_dims` dims. A dim of size 1
 * gets a stride of 0. */
static void expand(clt_view *view, const clt_view *out, int own_dims) {
    const clt_view own = *view;
    view->rank = out->rank;
    for (int dim = 0; dim < out->rank; dim++) {
        const bool is_own = dim >= out->rank - own_dims;
        view->sizes[dim] = is_own ? own.sizes[dim - out->rank + own.rank] : out->sizes[dim];
        view->strides[dim] = clt_broadcast_stride(&own, dim, out->rank);
    }
}

static void expand_all(clt_factors *factors) {
    const clt_view *out = &factors->out.view;
    expand(&factors->left.view, out, MATRIX_RANK);
    expand(&factors->right.view, out, MATRIX_RANK);
    expand(&factors->bias.view, out, 0);
    expand(&factors->out.view, out, 0);
}

static bool can_merge(const clt_view *view, int dim) {
    return view->sizes[dim] == 1 || view->sizes[dim + 1] == 1 ||
           view->strides[dim] == view->sizes[dim + 1] * view->strides[dim + 1];
}

/* Joins a dim to the next. */
static void merge(clt_view *view, int dim) {
    if (view->sizes[dim + 1] == 1)
        view->strides[dim + 1] = view->strides[dim];
    view->sizes[dim + 1] *= view->sizes[dim];
    clt_view_remove_dims(view, 1U << dim);
}

static void merge_batch_dims(clt_factors *factors) {
    const view_list views = list_views(factors);
    for (int dim = factors->out.view.rank - MATRIX_RANK - 2; dim >= 0; dim--) {
        bool merges = true;
        for (int i = 0; i < VIEW_COUNT; i++)
            merges &= can_merge(views.each[i], dim);
        for (int i = 0; merges && i < VIEW_COUNT; i++)
            merge(views.each[i], dim);
    }
}

/* Matrices of left that all meet one of right are the rows of one taller matrix. */
static void merge_batch_into_rows(clt_factors *factors) {
    const int dim = factors->out.view.rank - MATRIX_RANK - 1;
    if (dim < 0 || factors->right.view.strides[dim] != 0 || !can_merge(&factors->out.view, dim) ||
        !can_merge(&factors->left.view, dim) || !can_merge(&factors->bias.view, dim))
        return;
    merge(&factors->out.view, dim);
    merge(&factors->left.view, dim);
    merge(&factors->bias.view, dim);
    clt_view_remove_dims(&factors->right.view, 1U << dim);
}

static void transpose(clt_factors *factors) {
    const clt_factor left = factors->left;
    factors->left = factors->right;
    factors->right = left;
    const view_list views = list_views(factors);
    for (int i = 0; i < VIEW_COUNT; i++)
        clt_swap_dims(views.each[i], views.each[i]->rank - MATRIX_RANK);
}

static clt_status copy_whole(clt_factor *factor) {
    return clt_make_dense(&factor->view, &factor->copy, factor->view.dtype, NULL);
}

/* Leaves the kernel's two dims of batch at most. out must be dense if it has more. */
static clt_status simplify_batch(clt_factors *factors) {
    expand_all(factors);
    merge_batch_dims(factors);
    if (factors->out.view.rank > KERNEL_RANK) {
        CLT_TRY(copy_whole(&factors->left));
        CLT_TRY(copy_whole(&factors->right));
        if (factors->has_bias)
            CLT_TRY(copy_whole(&factors->bias));
        merge_batch_dims(factors);
    }
    for (int turn = 0; turn < 2 && factors->out.view.rank > MATRIX_RANK; turn++) {
        merge_batch_into_rows(factors);
        transpose(factors);
    }
    return CLT_OK;
}

static int64_t size_from_end(const clt_view *view, int place) {
    return place <= view->rank ? view->sizes[view->rank - place] : 1;
}

static int64_t stride_from_end(const clt_view *view, int place) {
    return size_from_end(view, place) > 1 ? view->strides[view->rank - place] : 0;
}

static bool is_dense_from_end(const clt_view *view, int place) {
    return size_from_end(view, place) <= 1 || stride_from_end(view, place) == 1;
}

/* One way round to do a product. */
typedef struct {
    double rows, columns, depth;
    bool copies_left, transposes_right, transposes_out;
} orientation;

static orientation orient(const clt_factors *factors, bool is_transposed) {
    const clt_view *left = is_transposed ? &factors->right.view : &factors->left.view;
    const clt_view *right = is_transposed ? &factors->left.view : &factors->right.view;
    const int across = is_transposed ? 2 : 1;
    return (orientation){
        .rows = (double)size_from_end(&factors->out.view, 3 - across),
        .columns = (double)size_from_end(&factors->out.view, across),
        .depth = (double)size_from_end(left, across),
        .copies_left =
            !is_dense_from_end(left, across) || left->dtype != clt_compute_dtype(left->dtype),
        .transposes_right = !is_dense_from_end(right, across),
        .transposes_out = !is_dense_from_end(&factors->out.view, across),
    };
}

/* In cycles of a core with two fma of 16 lanes. Only the comparison of two such costs matters. */
static double cost_on_cpu(orientation way) {
    static const double lanes = 16;
    static const double per_fma = 1.0 / 32;
    static const double per_move = 1.0 / 12;
    static const double per_transposition = 1.0 / 5;
    static const double per_copy = 1.0 / 2;
    static const double one_vector_penalty = 1.4; /* such a tile waits for its own sums */
    const double columns = ceil(way.columns / lanes) * lanes;
    const double packings = ceil(way.rows / CLT_MOST_PIECE_ROWS);
    const double per_step = per_fma * (columns == lanes ? one_vector_penalty : 1);
    return way.rows * columns * way.depth * per_step +
           columns * way.depth * packings * (way.transposes_right ? per_transposition : per_move) +
           way.rows * columns * (way.transposes_out ? per_transposition : per_move) +
           way.rows * way.depth * (way.copies_left ? per_copy : 0);
}

/* In steps of a chain. Tiles can be short but not narrow, and they store along their rows. */
static double cost_on_gpu(orientation way) {
    static const double per_slow_access = 32;
    const double columns = ceil(way.columns / CLT_GPU_TILE_COLUMNS) * CLT_GPU_TILE_COLUMNS;
    return way.rows * columns * way.depth +
           way.rows * way.columns * (way.transposes_out ? per_slow_access : 0) +
           way.rows * way.depth * (way.copies_left ? per_slow_access : 0);
}

static bool is_better_transposed(const clt_factors *factors) {
    const clt_view *out = &factors->out.view;
    double (*cost)(orientation) =
        clt_is_tuned_for(clt_view_context(out), out->dtype, CLT_ON_GPU) ? cost_on_gpu : cost_on_cpu;
    return cost(orient(factors, true)) < cost(orient(factors, false));
}

static clt_status prepare_left(clt_factor *left) {
    const clt_dtype wide = clt_compute_dtype(left->view.dtype);
    if (left->view.dtype == wide && is_dense_from_end(&left->view, 1))
        return CLT_OK;
    /* Even if it repeats along k, the kernel reads an element for each. */
    if (stride_from_end(&left->view, 1) == 0 && size_from_end(&left->view, 1) > 1)
        return clt_make_dense(&left->view, &left->copy, wide, NULL);
    return clt_pack_factor(left, wide, NULL);
}

static clt_matrix_strides strides_of(const clt_view *view) {
    return (clt_matrix_strides){stride_from_end(view, 4), stride_from_end(view, 3),
                                stride_from_end(view, 2), stride_from_end(view, 1)};
}

clt_status clt_multiply_matrices(clt_factors *factors, CLT_UNUSED const void *context) {
    CLT_TRY(simplify_batch(factors));
    if (is_better_transposed(factors))
        transpose(factors);
    CLT_TRY(prepare_left(&factors->left));
    const clt_view *out = &factors->out.view;
    const clt_view *left = &factors->left.view;
    const clt_product product = {
        .outer = size_from_end(out, 4),
        .inner = size_from_end(out, 3),
        .rows = size_from_end(out, 2),
        .columns = size_from_end(out, 1),
        .depth = size_from_end(left, 1),
        .out = strides_of(out),
        .left = strides_of(left),
        .right = strides_of(&factors->right.view),
        .bias = strides_of(&factors->bias.view),
        .alpha_bits = clt_value_of(factors->alpha, left->dtype).u64,
        .beta_bits = clt_value_of(factors->beta, left->dtype).u64,
    };
    return clt_launch_product(&product, out, left, &factors->right.view,
                              factors->has_bias ? &factors->bias.view : NULL);
}
