/* How a GPU's forms cut a product into items. */
#include "ops/matmul/kernel.h"

#include <string.h>

enum {
    QUAD = 4,
    SHORT_ITEM = 1, /* these three are the rows that a work-item can make */
    USUAL_ITEM = 4,
    TALL_ITEM = 8,
    FEWEST_TILE_OUTPUTS = 64,
    MOST_SPLIT_SUMS = 1 << 25,
    LARGEST_OFFSET = 1 << 30,
};

typedef struct {
    uint8_t right_layout;
    uint8_t item_rows;
} product_key;

void clt_define_product_macros(FILE *out, const void *key) {
    const product_key *own = key;
    clt_define_number(out, "RIGHT_LAYOUT", own->right_layout);
    clt_define_number(out, "ITEM_ROWS", own->item_rows);
}

static void set_key(clt_variant *variant, const clt_product *product, int item_rows) {
    product_key key = {CLT_RIGHT_BY_ROWS, (uint8_t)item_rows};
    if (product->has_windows)
        key.right_layout = CLT_RIGHT_BY_WINDOWS;
    else if (product->right.row == 1)
        key.right_layout = CLT_RIGHT_BY_COLUMNS;
    memcpy(variant->key, &key, sizeof key);
    variant->key_bytes = sizeof key;
}

static int64_t tile_rows(int item_rows, const clt_processor *processor) {
    return clt_larger((int64_t)processor->group_size / CLT_GPU_TILE_QUADS, 1) * item_rows;
}

static int64_t count_tiles(const clt_product *product, int item_rows,
                           const clt_processor *processor) {
    return product->outer * product->inner * clt_count_split_blocks(product) *
           clt_divide_up(product->rows, tile_rows(item_rows, processor)) *
           clt_divide_up(product->columns, CLT_GPU_TILE_COLUMNS);
}

/* A slice of each operand, in 8-byte words. */
static int64_t count_local_words(const clt_launch *launch, int item_rows,
                                 const clt_processor *processor) {
    const int64_t across = tile_rows(item_rows, processor) + CLT_GPU_TILE_COLUMNS + 2L * QUAD;
    return across * CLT_GPU_TILE_DEPTH * clt_item_size(clt_compute_dtype(launch->dtype)) / 8;
}

static bool has_few_rows(const clt_product *product) {
    return !product->has_windows && product->rows <= CLT_GPU_FEW_ROWS && product->columns >= QUAD;
}

bool clt_gpu_needs_split(const clt_product *product, const clt_processor *processor) {
    const int64_t blocks = clt_count_blocks(product);
    return blocks > 1 && clt_work(blocks, clt_count_outputs(product)) <= MOST_SPLIT_SUMS &&
           (has_few_rows(product) ||
            count_tiles(product, USUAL_ITEM, processor) < processor->busy_items);
}

bool clt_choose_product_tile(clt_variant *variant, const clt_launch *launch,
                             const clt_processor *processor) {
    const clt_product *product = launch->geometry;
    const bool is_tall = launch->dtype != CLT_FLOAT64 &&
                         product->rows >= tile_rows(TALL_ITEM, processor) &&
                         count_tiles(product, TALL_ITEM, processor) >= processor->busy_items;
    const bool is_short = product->rows <= 2 * tile_rows(SHORT_ITEM, processor);
    set_key(variant, product, is_tall ? TALL_ITEM : is_short ? SHORT_ITEM : USUAL_ITEM);
    return product->rows >= QUAD && product->rows * product->columns >= FEWEST_TILE_OUTPUTS;
}

bool clt_choose_few_rows_layout(clt_variant *variant, const clt_launch *launch,
                                CLT_UNUSED const clt_processor *processor) {
    set_key(variant, launch->geometry, CLT_GPU_FEW_ROWS);
    return true;
}

static bool suits_key(const clt_launch *launch, const product_key *key) {
    const clt_product *product = launch->geometry;
    return clt_kind_of(launch->dtype) == CLT_KIND_FLOAT && product->depth > 0 &&
           (key->right_layout == CLT_RIGHT_BY_WINDOWS) == (product->has_windows != 0) &&
           (!product->has_windows || clt_has_small_windows(product)) &&
           clt_larger(clt_larger(product->rows, product->columns), product->depth) <
               LARGEST_OFFSET &&
           product->rows * product->left.row < LARGEST_OFFSET &&
           clt_span_of_right(product) < LARGEST_OFFSET;
}

/* `along` is the stride within a quad, and `across` the matrix's other stride. */
static bool has_quads(const clt_launch *launch, int operand, const clt_matrix_strides *strides,
                      int64_t along, int64_t across) {
    const int64_t offset = clt_launch_operand(launch, operand)->offset;
    return along == 1 && (offset | strides->outer | strides->inner | across) % QUAD == 0;
}

static clt_product_tiles *plan_quads(clt_grid *grid, const clt_launch *launch,
                                     const product_key *key) {
    const clt_product *product = launch->geometry;
    const clt_matrix_strides *right = &product->right;
    const clt_matrix_strides *out = &product->out;
    clt_product_tiles *tiles = CLT_PARAMETERS(clt_product_tiles, grid);
    *tiles = (clt_product_tiles){
        .product = *product,
        .left_has_quads = has_quads(launch, CLT_PRODUCT_LEFT, &product->left, 1, product->left.row),
        .right_has_quads =
            key->right_layout == CLT_RIGHT_BY_ROWS
                ? has_quads(launch, CLT_PRODUCT_RIGHT, right, right->column, right->row)
                : has_quads(launch, CLT_PRODUCT_RIGHT, right, right->row, right->column),
        .out_has_quads = !product->block_stride &&
                         has_quads(launch, CLT_PRODUCT_OUT, out, out->column, out->row),
    };
    if (product->has_windows) {
        tiles->by_taps = clt_make_divider((uint32_t)(product->y.taps * product->x.taps));
        tiles->by_taps_along_x = clt_make_divider((uint32_t)product->x.taps);
    }
    return tiles;
}

bool clt_plan_product_tiles(clt_grid *grid, const clt_launch *launch,
                            const clt_processor *processor) {
    const clt_product *product = launch->geometry;
    const product_key *key = (const product_key *)grid->variant.key;
    if (!suits_key(launch, key) || processor->group_size < CLT_GPU_TILE_COLUMNS)
        return false;
    clt_product_tiles *tiles = plan_quads(grid, launch, key);
    tiles->row_pieces = clt_divide_up(product->rows, tile_rows(key->item_rows, processor));
    tiles->column_pieces = clt_divide_up(product->columns, CLT_GPU_TILE_COLUMNS);
    grid->items = count_tiles(product, key->item_rows, processor);
    grid->work_items_per_item = CLT_WHOLE_GROUP;
    /* The size of a tile depends on that of the group. */
    grid->variant.least_group_size = (uint16_t)processor->group_size;
    grid->variant.local_words = (uint16_t)count_local_words(launch, key->item_rows, processor);
    return true;
}

bool clt_plan_few_rows_on_gpu(clt_grid *grid, const clt_launch *launch,
                              CLT_UNUSED const clt_processor *processor) {
    const clt_product *product = launch->geometry;
    const product_key *key = (const product_key *)grid->variant.key;
    if (!has_few_rows(product) || !suits_key(launch, key) ||
        clt_count_split_blocks(product) != clt_count_blocks(product))
        return false;
    clt_product_tiles *tiles = plan_quads(grid, launch, key);
    tiles->column_pieces = clt_divide_up(product->columns, QUAD);
    grid->items =
        product->outer * product->inner * clt_count_blocks(product) * tiles->column_pieces;
    return true;
}
