#include "ops/reduce/lines.h"

enum {
    /* With fewer elements than this, lines make better columns of a block than tiles of their own.
     */
    SHORT_TILE = 32,
    ROW_BYTES = 4096,        /* of a block's totals, which makes runs that memory can stream */
    COPIED_BYTES = 16 << 10, /* of a block that is copied, so that it stays in the cache */
    NARROWEST = 16,
    WIDEST_COPIED = 256,
};

bool clt_find_lines(clt_lines *lines, const clt_view *view, const int *order, unsigned dims) {
    enum { COLUMNS, LINE, OUTER };
    int64_t sizes[] = {1, 1, 1};
    int64_t strides[] = {1, 1, 0};
    bool regular = true;
    for (int i = 0, zone = COLUMNS; i < view->rank; i++) {
        const int dim = order[i];
        if (view->sizes[dim] == 1)
            continue;
        if (dims >> dim & 1)
            zone = LINE;
        else if (zone == LINE)
            zone = OUTER;
        if (sizes[zone] == 1)
            strides[zone] = view->strides[dim];
        regular &= view->strides[dim] == strides[zone] * sizes[zone];
        sizes[zone] *= view->sizes[dim];
    }
    lines->outer = sizes[OUTER];
    lines->length = sizes[LINE];
    lines->columns = sizes[COLUMNS];
    lines->from = (clt_line_strides){strides[OUTER], strides[LINE], strides[COLUMNS]};
    return regular;
}

void clt_cut_lines(clt_lines *lines, int64_t span, int64_t each) {
    lines->span = span;
    lines->parts = clt_divide_up(lines->length, span);
    lines->to = (clt_line_strides){lines->parts * each * lines->columns, lines->columns, 1};
    lines->width = lines->lanes = 1;
    lines->blocks = lines->columns;
    lines->totals_bytes = 0;
    lines->origin = 0;
}

bool clt_plan_parts(clt_grid *grid, const clt_launch *launch,
                    CLT_UNUSED const clt_processor *processor) {
    const clt_lines *lines = launch->geometry;
    *CLT_PARAMETERS(clt_lines, grid) = *lines;
    grid->items = clt_part_count(lines);
    grid->work =
        clt_work(lines->outer * lines->length * lines->columns, 2L * clt_item_size(launch->dtype));
    return true;
}

static void swap_outer_with_columns(clt_lines *lines) {
    const clt_lines old = *lines;
    lines->outer = old.columns;
    lines->columns = old.outer;
    lines->from = (clt_line_strides){old.from.column, old.from.line, old.from.outer};
    lines->to = (clt_line_strides){old.to.column, old.to.line, old.to.outer};
}

void clt_plan_line_tiles(clt_grid *grid, const clt_launch *launch, const clt_processor *processor,
                         bool keeps_order, int extra_bytes) {
    clt_plan_parts(grid, launch, processor);
    clt_lines *lines = CLT_PARAMETERS(clt_lines, grid);
    if (lines->length * lines->columns < SHORT_TILE && lines->outer > lines->columns)
        swap_outer_with_columns(lines);
    const int64_t size = clt_item_size(launch->dtype);
    const int64_t total_size = clt_larger(size, 4) * (keeps_order ? 1 : 2);
    const int64_t rows = clt_smaller(lines->span, lines->length);
    int64_t widest = ROW_BYTES / clt_larger(size, 4);
    if (lines->from.column != 1 || extra_bytes)
        widest = clt_larger(clt_smaller(COPIED_BYTES / (rows * size), WIDEST_COPIED), NARROWEST);
    while (lines->outer * lines->parts * clt_divide_up(lines->columns, widest) <
               processor->busy_items &&
           widest > WIDEST_COPIED / 2)
        widest /= 2;
    const int64_t even = clt_divide_up(lines->columns, clt_divide_up(lines->columns, widest));
    lines->width = clt_smaller(clt_round_up(even, NARROWEST), lines->columns);
    lines->blocks = clt_divide_up(lines->columns, lines->width);
    grid->items = lines->outer * lines->parts * lines->blocks;
    if (clt_tile_is_a_line(lines))
        return;
    lines->lanes = keeps_order ? CLT_LANES : 1;
    while (!keeps_order && lines->lanes * lines->width < 4L * NARROWEST)
        lines->lanes *= 2;
    lines->totals_bytes =
        clt_round_up(clt_smaller(lines->lanes, rows) * lines->width * total_size, 128);
    const int64_t element_bytes =
        extra_bytes + (extra_bytes || clt_block_is_copied(lines) ? size : 0);
    grid->scratch_bytes = (size_t)(lines->totals_bytes + rows * lines->width * element_bytes);
}
