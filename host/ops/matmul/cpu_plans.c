/* How a CPU's forms cut a product into items. */
#include "ops/matmul/kernel.h"

enum {
    FEWEST_STEPS = 128,     /* in one matrix, for its vectors to pay for setting them up */
    FEWEST_PIECE_ROWS = 48, /* to pay for packing a panel again */
    PIECES_PER_THREAD = 8,  /* with this many, it matters little if they do not share out evenly */
    DEPTHWISE_PIECE_CHANNELS = 64,
};

static int64_t wide_size(const clt_launch *launch) {
    return clt_item_size(clt_compute_dtype(launch->dtype));
}

static int64_t count_threads(const clt_processor *processor) {
    return clt_larger(processor->busy_items / 2, 1);
}

static bool suits_vectors(const clt_launch *launch) {
    const clt_product *product = launch->geometry;
    return clt_kind_of(launch->dtype) == CLT_KIND_FLOAT && !product->block_stride &&
           product->depth > 0 && (!product->has_windows || clt_has_small_windows(product));
}

static bool is_worth_vectors(const clt_product *product) {
    const int64_t outputs = product->rows * product->columns;
    return outputs > 2 && clt_work(outputs, product->depth) >= FEWEST_STEPS;
}

/* The fewest pieces, from `least` up to `most`, that give each thread the same number of items if
 * there are `others` items for each piece. */
static int64_t even_out(int64_t least, int64_t most, int64_t others,
                        const clt_processor *processor) {
    const int64_t threads = count_threads(processor);
    int64_t pieces = least;
    while (pieces < most && pieces * others % threads != 0 &&
           pieces * others < PIECES_PER_THREAD * threads)
        pieces++;
    return pieces;
}

static void plan_pieces(clt_grid *grid, const clt_launch *launch, int64_t batch, int64_t row_pieces,
                        int64_t column_pieces) {
    const clt_product *product = launch->geometry;
    const int64_t right_span = (product->outer - 1) * product->right.outer +
                               (product->inner - 1) * product->right.inner +
                               clt_span_of_right(product);
    *CLT_PARAMETERS(clt_product_pieces, grid) =
        (clt_product_pieces){*product, row_pieces, column_pieces, right_span};
    grid->items = batch * row_pieces * column_pieces;
    /* A step of a chain takes about as long as copying an eighth of an element. Reading right, and
     * storing the result, take as long as a few more rows and steps. */
    const int64_t steps = clt_work(product->rows + CLT_FEW_ROWS, product->depth + 8);
    const int64_t columns = product->outer * product->inner * product->columns;
    grid->work = clt_work(clt_work(columns, steps), wide_size(launch)) / 8;
}

bool clt_plan_panels(clt_grid *grid, const clt_launch *launch, const clt_processor *processor) {
    const clt_product *product = launch->geometry;
    if (!suits_vectors(launch) || !is_worth_vectors(product) ||
        (product->has_windows && product->x.step != 1))
        return false;
    const int64_t batch = product->outer * product->inner;
    const int64_t panels = clt_divide_up(product->columns, CLT_PANEL_BYTES / wide_size(launch));
    const int64_t row_pieces =
        even_out(clt_divide_up(product->rows, CLT_MOST_PIECE_ROWS),
                 product->rows / FEWEST_PIECE_ROWS, batch * panels, processor);
    plan_pieces(grid, launch, batch, row_pieces, panels);
    const int64_t most_rows = clt_round_up(clt_divide_up(product->rows, row_pieces), CLT_TILE_ROWS);
    grid->scratch_bytes =
        CLT_WHOLE_PANEL_BYTES + CLT_PANEL_RUNS_BYTES + most_rows * CLT_PANEL_BYTES;
    return true;
}

/* A right that is dense along its rows is read in runs that are as long as they can be. Otherwise
 * two granules have enough chains to hide each other's latency, but main memory does better with
 * the fewer streams of one if they are short. */
static int64_t widest_piece_of_few_rows(const clt_launch *launch, const clt_processor *processor) {
    const clt_product *product = launch->geometry;
    if (product->right.column == 1)
        return CLT_FEW_ROWS_BYTES;
    const int64_t bytes = clt_span_of_right(product) * clt_item_size(launch->dtype);
    const bool has_short_columns =
        product->depth * clt_item_size(launch->dtype) < CLT_LONG_COLUMN_BYTES;
    return (has_short_columns && bytes > (int64_t)processor->cache_bytes ? 1L : 2L) *
           CLT_GRANULE_BYTES;
}

bool clt_plan_few_rows_on_cpu(clt_grid *grid, const clt_launch *launch,
                              const clt_processor *processor) {
    const clt_product *product = launch->geometry;
    const bool is_dense_along_k = product->right.column != 1;
    if (!suits_vectors(launch) || !is_worth_vectors(product) || product->has_windows ||
        product->rows > CLT_FEW_ROWS || (is_dense_along_k && product->right.row != 1))
        return false;
    const int64_t batch = product->outer * product->inner;
    const int64_t bytes = product->columns * wide_size(launch);
    const int64_t widest = widest_piece_of_few_rows(launch, processor);
    const int64_t pieces =
        even_out(clt_divide_up(bytes, widest), bytes / CLT_PANEL_BYTES, batch, processor);
    plan_pieces(grid, launch, batch, 1, pieces);
    /* The totals, one block's sums, and a square. */
    grid->scratch_bytes = 2 * product->rows * widest + CLT_GRANULE_BYTES * CLT_GRANULE_BYTES / 4;
    return true;
}

static bool is_depthwise(const clt_launch *launch) {
    const clt_product *product = launch->geometry;
    return suits_vectors(launch) && product->has_windows && product->rows == 1 &&
           product->depth == product->y.taps * product->x.taps &&
           product->depth <= CLT_PRODUCT_BLOCK;
}

bool clt_plan_planar_depthwise(clt_grid *grid, const clt_launch *launch,
                               const clt_processor *processor) {
    const clt_product *product = launch->geometry;
    if (!is_depthwise(launch) || product->x.step != 1)
        return false;
    const int64_t window_pieces = clt_divide_up(product->columns, CLT_DEPTHWISE_WINDOWS);
    const int64_t channel_pieces = even_out(clt_divide_up(product->inner, DEPTHWISE_PIECE_CHANNELS),
                                            product->inner / CLT_DEPTHWISE_CHANNELS,
                                            product->outer * window_pieces, processor);
    plan_pieces(grid, launch, product->outer, channel_pieces, window_pieces);
    const int64_t totals_bytes =
        CLT_DEPTHWISE_CHANNELS * (CLT_DEPTHWISE_WINDOWS * wide_size(launch) + CLT_GRANULE_BYTES);
    grid->scratch_bytes = CLT_DEPTHWISE_MASK_BYTES + CLT_DEPTHWISE_WINDOWS * CLT_RUN_BYTES +
                          CLT_PRODUCT_BLOCK * sizeof(int64_t) + totals_bytes;
    return true;
}

bool clt_plan_interleaved_depthwise(clt_grid *grid, const clt_launch *launch,
                                    const clt_processor *processor) {
    const clt_product *product = launch->geometry;
    const int64_t bytes = product->inner * wide_size(launch);
    if (!is_depthwise(launch) || product->right.inner != 1 || bytes < CLT_GRANULE_BYTES)
        return false;
    /* The stretches are even, so that the last is a granule wide at least. */
    const int64_t channel_pieces = clt_divide_up(bytes, CLT_PIXEL_PIECE_BYTES);
    const int64_t window_pieces =
        even_out(clt_divide_up(product->columns, CLT_DEPTHWISE_WINDOWS),
                 product->columns / FEWEST_PIECE_ROWS, product->outer * channel_pieces, processor);
    plan_pieces(grid, launch, product->outer, channel_pieces, window_pieces);
    /* Rows of padding, of totals and of weights, and the table of pixels. */
    grid->scratch_bytes = (1 + CLT_DEPTHWISE_PIXELS + product->depth) * CLT_PIXEL_PIECE_BYTES +
                          product->depth * CLT_DEPTHWISE_PIXELS * sizeof(int64_t);
    return true;
}
