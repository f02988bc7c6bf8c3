/* How a GPU's forms cut a product into items. */
#include "ops/matmul/kernel.h"

#include <string.h>

enum {
    QUAD = 4,
    SHORT_ITEM = 1, /* these three are the rows that a work-item can make */
    USUAL_ITEM = 4,
    TALL_ITEM = 8,
    SLICE_DEPTH = 16,
    UNROLLED_DEPTH = 4,
    WIDE_SLICE_DEPTH = 8, /* so that the widest tile fits 32 KiB of local memory */
    FEWEST_TILE_OUTPUTS = 64,
    MOST_SPLIT_SUMS = 1 << 25,
    LARGEST_OFFSET = 1 << 30,
};

/* The shape of a tile. It has only bytes, and so no padding. */
typedef struct {
    uint8_t right_layout;
    uint8_t item_rows, item_quads;
    uint8_t rows_of_items; /* in a work-group */
    uint8_t depth;
    uint8_t unrolled;
    bool has_whole_quads;
} product_key;

void clt_define_product_macros(FILE *out, const void *key) {
    const product_key *own = key;
    clt_define_number(out, "RIGHT_LAYOUT", own->right_layout);
    clt_define_number(out, "ITEM_ROWS", own->item_rows);
    clt_define_number(out, "ITEM_QUADS", own->item_quads);
    clt_define_number(out, "TILE_DEPTH", own->depth);
    clt_define_number(out, "UNROLLED_DEPTH", own->unrolled);
    clt_define_number(out, "WHOLE_QUADS", own->has_whole_quads);
}

static uint8_t find_right_layout(const clt_product *product) {
    if (product->has_windows)
        return CLT_RIGHT_BY_WINDOWS;
    return product->right.row == 1 ? CLT_RIGHT_BY_COLUMNS : CLT_RIGHT_BY_ROWS;
}

static void set_key(clt_variant *variant, product_key key) {
    memcpy(variant->key, &key, sizeof key);
    variant->key_bytes = sizeof key;
}

static int64_t tile_rows(const product_key *key) {
    return (int64_t)key->rows_of_items * key->item_rows;
}

static int64_t tile_columns(const product_key *key) {
    return (int64_t)CLT_GPU_TILE_COLUMNS * key->item_quads;
}

static int64_t count_tiles(const clt_product *product, const product_key *key) {
    return product->outer * product->inner * clt_count_split_blocks(product) *
           clt_divide_up(product->rows, tile_rows(key)) *
           clt_divide_up(product->columns, tile_columns(key));
}

/* Two slices of each operand, in 8-byte words. */
static int64_t count_local_words(clt_dtype dtype, const product_key *key) {
    const int64_t across = tile_rows(key) + tile_columns(key) + 2L * QUAD;
    return 2 * across * key->depth * clt_item_size(clt_compute_dtype(dtype)) / 8;
}

static product_key usual_tile(const clt_product *product, const clt_processor *processor) {
    const size_t rows_of_items = processor->group_size / CLT_GPU_TILE_QUADS;
    return (product_key){find_right_layout(product),
                         USUAL_ITEM,
                         1,
                         (uint8_t)clt_larger((int64_t)rows_of_items, 1),
                         SLICE_DEPTH,
                         UNROLLED_DEPTH};
}

static bool has_few_rows(const clt_product *product) {
    return !product->has_windows && product->rows <= CLT_GPU_FEW_ROWS && product->columns >= QUAD;
}

bool clt_gpu_needs_split(const clt_product *product, const clt_processor *processor) {
    const int64_t blocks = clt_count_blocks(product);
    const product_key usual = usual_tile(product, processor);
    return blocks > 1 && clt_work(blocks, clt_count_outputs(product)) <= MOST_SPLIT_SUMS &&
           (has_few_rows(product) || count_tiles(product, &usual) < processor->busy_items);
}

/* `along` is the stride within a quad, and `across` the matrix's other stride. */
static bool has_quads(const clt_launch *launch, int operand, const clt_matrix_strides *strides,
                      int64_t along, int64_t across) {
    const int64_t offset = clt_launch_operand(launch, operand)->offset;
    return along == 1 && (offset | strides->outer | strides->inner | across) % QUAD == 0;
}

static bool left_has_quads(const clt_launch *launch) {
    const clt_product *product = launch->geometry;
    return has_quads(launch, CLT_PRODUCT_LEFT, &product->left, 1, product->left.row);
}

static bool right_has_quads(const clt_launch *launch, int layout) {
    const clt_matrix_strides *right = &((const clt_product *)launch->geometry)->right;
    return layout == CLT_RIGHT_BY_ROWS
               ? has_quads(launch, CLT_PRODUCT_RIGHT, right, right->column, right->row)
               : has_quads(launch, CLT_PRODUCT_RIGHT, right, right->row, right->column);
}

static bool has_whole_quads(const clt_launch *launch, const product_key *key) {
    const clt_product *product = launch->geometry;
    const int layout = key->right_layout;
    return product->depth % key->depth == 0 && left_has_quads(launch) &&
           (layout == CLT_RIGHT_BY_WINDOWS || right_has_quads(launch, layout)) &&
           (layout != CLT_RIGHT_BY_ROWS || product->columns % QUAD == 0);
}

static bool fills_device(const clt_product *product, const product_key *key,
                         const clt_processor *processor) {
    return product->rows >= tile_rows(key) && count_tiles(product, key) >= processor->busy_items;
}

/* A larger tile reads less local memory for each fma, but leaves fewer tiles to share out. */
bool clt_choose_product_tile(clt_variant *variant, const clt_launch *launch,
                             const clt_processor *processor) {
    const clt_product *product = launch->geometry;
    product_key key = usual_tile(product, processor);
    product_key tall = key;
    tall.item_rows = TALL_ITEM;
    product_key wide = tall;
    wide.item_quads = 2;
    wide.depth = wide.unrolled = WIDE_SLICE_DEPTH;
    const bool has_registers = launch->dtype != CLT_FLOAT64 && !processor->has_few_registers;
    if (has_registers && product->columns >= tile_columns(&wide) &&
        fills_device(product, &wide, processor))
        key = wide;
    else if (has_registers && fills_device(product, &tall, processor))
        key = tall;
    else if (product->rows <= 2L * key.rows_of_items)
        key.item_rows = SHORT_ITEM;
    key.has_whole_quads = has_whole_quads(launch, &key);
    set_key(variant, key);
    return product->rows >= QUAD && product->rows * product->columns >= FEWEST_TILE_OUTPUTS;
}

bool clt_choose_few_rows_layout(clt_variant *variant, const clt_launch *launch,
                                CLT_UNUSED const clt_processor *processor) {
    set_key(variant, (product_key){find_right_layout(launch->geometry), CLT_GPU_FEW_ROWS});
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

static clt_product_tiles *plan_quads(clt_grid *grid, const clt_launch *launch,
                                     const product_key *key) {
    const clt_product *product = launch->geometry;
    const clt_matrix_strides *out = &product->out;
    clt_product_tiles *tiles = CLT_PARAMETERS(clt_product_tiles, grid);
    *tiles = (clt_product_tiles){
        .product = *product,
        .left_has_quads = left_has_quads(launch),
        .right_has_quads = right_has_quads(launch, key->right_layout),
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
    if (!suits_key(launch, key) || processor->group_size < CLT_GPU_TILE_COLUMNS ||
        (key->has_whole_quads && !has_whole_quads(launch, key)))
        return false;
    clt_product_tiles *tiles = plan_quads(grid, launch, key);
    tiles->row_pieces = clt_divide_up(product->rows, tile_rows(key));
    tiles->column_pieces = clt_divide_up(product->columns, tile_columns(key));
    grid->items = count_tiles(product, key);
    grid->work_items_per_item = CLT_WHOLE_GROUP;
    grid->variant.least_group_size = grid->variant.most_group_size =
        key->rows_of_items * CLT_GPU_TILE_QUADS;
    grid->variant.local_words = (uint16_t)count_local_words(launch->dtype, key);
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
