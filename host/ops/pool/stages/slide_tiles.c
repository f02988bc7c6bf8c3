/* Plans a GPU's form of a slide (kernels/pool/stages/slide_gpu_of.h). */
#include "ops/pool/stages/kernels.h"

enum {
    /* A tile has room for this many columns of blocks, a scan for each work-item, if they fit. */
    MOST_SCANS = CLT_LARGEST_GROUP,
    MOST_LOCAL_BYTES = 32 << 10,
    FEWEST_SCANS = 3, /* a head and two tails */
    /* A tile reads one block more of tails than of heads, so it has this many before it widens. */
    AMPLE_BLOCKS = 7,
};

/* It has only bytes, and so no padding. */
typedef struct {
    bool sums;
    bool indexed;
} slide_key;

static int64_t bytes_per_scan(const clt_launch *launch, const slide_key *key) {
    const int64_t total = clt_item_size(clt_total_dtype(launch->dtype, key->sums));
    return CLT_SLIDE_BLOCK_ROWS * (total + (key->indexed ? (int64_t)sizeof(int32_t) : 0));
}

/* One word is kept to align the indices. */
static bool specialise(clt_variant *variant, const clt_launch *launch,
                       const clt_processor *processor) {
    slide_key *key = (slide_key *)variant->key;
    variant->key_bytes = sizeof *key;
    *key = (slide_key){clt_stage_sums(launch), launch->outputs.views[1] != NULL};
    const int64_t each = bytes_per_scan(launch, key);
    const int64_t room = clt_smaller(MOST_LOCAL_BYTES, (int64_t)processor->local_bytes) / 8 - 1;
    const int64_t scans = clt_smaller(room * 8 / each, MOST_SCANS);
    variant->local_words = clt_divide_up(clt_larger(scans, FEWEST_SCANS) * each, 8) + 1;
    return true;
}

static bool fits_31_bits(const clt_pool_slide *slide) {
    const clt_pool_dim *dim = &slide->dim;
    const double rows = (double)(slide->blocks + 2) * CLT_POOL_BLOCK + (double)dim->taps;
    const double reach =
        (rows * (double)dim->dilation + (double)dim->input_size) * (double)slide->inner;
    const int64_t longest =
        clt_larger(clt_larger(dim->input_size, dim->output_size), slide->blocks * dim->dilation);
    return reach < INT32_MAX && slide->plane <= INT32_MAX &&
           (double)slide->outers * (double)longest * (double)slide->inner < INT32_MAX;
}

/* The extent that cuts a size into the fewest even tiles of at most `most`. */
static int64_t even_extent(int64_t size, int64_t most) {
    return clt_divide_up(size, clt_divide_up(size, clt_larger(most, 1)));
}

static bool plan(clt_grid *grid, const clt_launch *launch,
                 CLT_UNUSED const clt_processor *processor) {
    const clt_pool_slide *slide = launch->geometry;
    const clt_pool_dim *dim = &slide->dim;
    clt_tile_finish finish;
    if (!fits_31_bits(slide) || !clt_make_tile_finish(&finish, &slide->finish))
        return false;
    const int64_t scans = (grid->variant.local_words - 1L) * 8 /
                          bytes_per_scan(launch, (const slide_key *)grid->variant.key);
    const int64_t row = dim->dilation * slide->inner;
    const int64_t columns =
        even_extent(row, scans / (2 * clt_smaller(slide->blocks, AMPLE_BLOCKS) + 1));
    const int64_t blocks = even_extent(slide->blocks, (scans / columns - 1) / 2);
    const int64_t outers = even_extent(slide->outers, scans / columns / (2 * blocks + 1));
    clt_slide_tiles *tiles = CLT_PARAMETERS(clt_slide_tiles, grid);
    *tiles = (clt_slide_tiles){
        .finish = finish,
        .outers = clt_make_radix(outers),
        .blocks = clt_make_radix(blocks),
        .columns = clt_make_radix(columns),
        .stored_blocks = clt_make_radix(2 * blocks + 1),
        .block_tiles = clt_make_radix(clt_divide_up(slide->blocks, blocks)),
        .column_tiles = clt_make_radix(clt_divide_up(row, columns)),
        .inner = clt_make_radix(slide->inner),
        .stride = clt_make_radix(dim->stride),
        .lanes = clt_make_radix(slide->lanes),
        .plane = clt_make_radix(slide->plane),
        .axis = (clt_i32)slide->axis,
        .all_outers = (clt_i32)slide->outers,
        .all_blocks = (clt_i32)slide->blocks,
        .first_block = (clt_i32)slide->first_block,
        .blocks_to_tail = (clt_i32)clt_blocks_to_tail(dim),
        .leftover_taps = (clt_i32)(dim->taps % CLT_POOL_BLOCK),
        .row_elements = (clt_i32)row,
        .line_elements = (clt_i32)(dim->input_size * slide->inner),
        .padding_elements = (clt_i32)(dim->padding * slide->inner),
        .outputs = (clt_i32)dim->output_size,
    };
    grid->items =
        clt_divide_up(slide->outers, outers) * tiles->block_tiles.size * tiles->column_tiles.size;
    grid->work_items_per_item = CLT_WHOLE_GROUP;
    return true;
}

static void define_macros(FILE *out, const void *bytes) {
    const slide_key *key = bytes;
    clt_define_number(out, "CLT_POOL_SUMS", key->sums);
    clt_define_number(out, "INDEXED", key->indexed);
}

static clt_status draw_probe(clt_probe *probe) {
    return clt_draw_slide(probe, ((const slide_key *)probe->variant->key)->indexed);
}

static const clt_probes probes = {CLT_SLIDE_PROBES, draw_probe};

const clt_form clt_max_slide_gpu = {
    .runs_on = CLT_ON_GPU,
    .specialise = specialise,
    .plan = plan,
    .probes = &probes,
    .source = &(const clt_form_source){"kernels/pool/stages/slide_gpu_of.h", "max_slide_gpu",
                                       define_macros},
};

const clt_form clt_average_slide_gpu = {
    .runs_on = CLT_ON_GPU,
    .specialise = specialise,
    .plan = plan,
    .probes = &probes,
    .source = &(const clt_form_source){"kernels/pool/stages/slide_gpu_of.h", "average_slide_gpu",
                                       define_macros},
};
