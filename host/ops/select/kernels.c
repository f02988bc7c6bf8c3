#include "ops/select/kernels.h"

#include "backends/cpu/loop.h"
#include "ops/select/probes.h"

enum {
    ENTRY_WORK = 4096, /* to place one entry of top-k's lists */
    SORTED_ENTRY_WORK = 512,
    MERGED_ENTRY_WORK = 128,
    SMALLEST_GROUP = 32,
};

int64_t clt_network_span(int64_t length) {
    int64_t span = CLT_OWN_ENTRIES;
    while (span < clt_smaller(length, CLT_TILE_ENTRIES))
        span *= 2;
    return span;
}

static bool outer_lines_are_aligned(const clt_selection *selection, int64_t lanes) {
    const clt_lines *lines = &selection->lines;
    return selection->input_phase % lanes == 0 &&
           (lines->outer == 1 || lines->from.outer % lanes == 0);
}

void clt_cut_into_chunks(clt_selection *selection, clt_dtype dtype, int chunk_bits) {
    clt_lines *lines = &selection->lines;
    const int64_t lanes = clt_select_lanes(dtype);
    selection->chunk_bits = chunk_bits;
    selection->skew_mask =
        clt_are_dense_rows(lines) && !outer_lines_are_aligned(selection, lanes) ? lanes - 1 : 0;
    clt_cut_lines(lines, (int64_t)1 << chunk_bits, 1);
    lines->parts = clt_divide_up(lines->length + selection->skew_mask, lines->span);
    lines->to.outer = lines->parts * lines->columns;
}

/* An item is one part. */
static bool plan_parts(clt_grid *grid, const clt_launch *launch, const clt_processor *processor) {
    clt_plan_parts(grid, launch, processor);
    *CLT_PARAMETERS(clt_selection, grid) = *(const clt_selection *)launch->geometry;
    return true;
}

/* Numbers the columns and parts of all the outer lines, in 31 bits, and makes an item of each. */
static bool plan_gpu_grid(clt_grid *grid, const clt_selection *selection, int64_t columns,
                          int64_t parts, int64_t list_capacity) {
    grid->items = selection->lines.outer * columns * parts;
    if (grid->items > INT32_MAX - CLT_TILE_ENTRIES)
        return false;
    *CLT_PARAMETERS(clt_selection_grid, grid) = (clt_selection_grid){
        .selection = *selection,
        .count = (clt_u32)grid->items,
        .columns = (clt_u32)columns,
        .parts = (clt_u32)parts,
        .list_capacity = (clt_u32)list_capacity,
        .by_columns = clt_make_divider((clt_u32)columns),
        .by_parts = clt_make_divider((clt_u32)parts),
        .by_list_capacity = clt_make_divider((clt_u32)list_capacity),
    };
    return true;
}

static void give_items_to_groups(clt_grid *grid, int64_t items_per_group, int local_words) {
    grid->items = clt_divide_up(grid->items, items_per_group);
    grid->work_items_per_item = CLT_WHOLE_GROUP;
    grid->variant.least_group_size = SMALLEST_GROUP;
    grid->variant.local_words = local_words;
}

static int64_t count_list_entries(const clt_lines *lines) {
    return clt_part_count(lines) * clt_smaller(lines->k, lines->span);
}

static bool plan_topk(clt_grid *grid, const clt_launch *launch, const clt_processor *processor) {
    plan_parts(grid, launch, processor);
    grid->work = clt_larger(grid->work, clt_work(count_list_entries(launch->geometry), ENTRY_WORK));
    return true;
}

static bool plan_dense_topk(clt_grid *grid, const clt_launch *launch,
                            const clt_processor *processor) {
    const clt_lines *lines = launch->geometry;
    const bool has_shortlists = launch->inputs.views[1] != NULL;
    return lines->from.line == 1 && !has_shortlists && plan_topk(grid, launch, processor);
}

static bool suits_sorting(CLT_UNUSED clt_variant *variant, const clt_launch *launch,
                          CLT_UNUSED const clt_processor *processor) {
    const clt_lines *lines = launch->geometry;
    return clt_selects_by_sorting(lines->k, lines->span);
}

static bool plan_sorts(clt_grid *grid, const clt_launch *launch, const clt_processor *processor) {
    const clt_lines *lines = launch->geometry;
    const bool has_shortlists = launch->inputs.views[1] != NULL;
    if (has_shortlists || lines->span > CLT_LONGEST_SORTED_PART)
        return false;
    plan_parts(grid, launch, processor);
    grid->work = clt_work(grid->items * lines->span, SORTED_ENTRY_WORK);
    grid->scratch_bytes = (size_t)lines->span * 2 * CLT_SORTED_ENTRY_BYTES;
    return true;
}

static bool plan_network(clt_grid *grid, const clt_launch *launch,
                         CLT_UNUSED const clt_processor *processor) {
    const clt_selection *selection = launch->geometry;
    const clt_lines *lines = &selection->lines;
    if (lines->span != clt_network_span(lines->span) ||
        !plan_gpu_grid(grid, selection, lines->columns, lines->parts,
                       clt_smaller(lines->k, lines->span)))
        return false;
    give_items_to_groups(grid, CLT_TILE_ENTRIES / lines->span,
                         CLT_TILE_WORDS(clt_item_size(launch->dtype)));
    return true;
}

CLT_DEFINE_CPU_FORM(sort_cpu, "kernels/select/sort_cpu_of.h", plan_sorts,
                    .specialise = suits_sorting);
CLT_DEFINE_CPU_FORM(topk_cpu, "kernels/select/topk_cpu_of.h", plan_dense_topk);
CLT_DEFINE_GPU_FORM(topk_gpu, "kernels/select/topk_gpu_of.h", plan_network);
CLT_DEFINE_REFERENCE_FORM(topk_reference, "kernels/select/topk_of.h", plan_topk);
const clt_kernel clt_topk_kernel = {
    "topk", &clt_topk_probes, {&sort_cpu, &topk_cpu, &topk_gpu, &topk_reference}};

static bool plan_merge(clt_grid *grid, const clt_launch *launch, const clt_processor *processor) {
    plan_parts(grid, launch, processor);
    grid->items = count_list_entries(launch->geometry);
    grid->work = clt_work(grid->items, ENTRY_WORK);
    return true;
}

static bool plan_merged_stretches(clt_grid *grid, const clt_launch *launch,
                                  const clt_processor *processor) {
    const clt_selection *selection = launch->geometry;
    const clt_lines *lines = &selection->lines;
    if (selection->merged_lists != 2 || lines->from.line != 1)
        return false;
    plan_parts(grid, launch, processor);
    grid->items = lines->outer * lines->columns * clt_divide_up(lines->parts, 2) *
                  clt_divide_up(clt_smaller(lines->k, 2 * lines->span), CLT_MERGED_STRETCH);
    grid->work = clt_work(count_list_entries(lines), MERGED_ENTRY_WORK);
    grid->scratch_bytes = (size_t)CLT_MERGED_STRETCH * clt_item_size(launch->dtype);
    return true;
}

static bool plan_merge_paths(clt_grid *grid, const clt_launch *launch,
                             CLT_UNUSED const clt_processor *processor) {
    const clt_selection *selection = launch->geometry;
    const clt_lines *lines = &selection->lines;
    const int64_t tiles = clt_divide_up(clt_smaller(lines->k, 2 * lines->span), CLT_TILE_ENTRIES);
    if (selection->merged_lists != 2 || lines->from.line != 1 ||
        selection->input_length > INT32_MAX ||
        !plan_gpu_grid(grid, selection, lines->columns, clt_divide_up(lines->parts, 2) * tiles,
                       tiles))
        return false;
    give_items_to_groups(grid, 1, CLT_TILE_WORDS(clt_item_size(launch->dtype)) + 1);
    return true;
}

CLT_DEFINE_CPU_FORM(merge_cpu, "kernels/select/merge_cpu_of.h", plan_merged_stretches);
CLT_DEFINE_GPU_FORM(merge_gpu, "kernels/select/merge_gpu_of.h", plan_merge_paths);
CLT_DEFINE_REFERENCE_FORM(merge_reference, "kernels/select/merge_of.h", plan_merge);
const clt_kernel clt_merge_kernel = {
    "merge", &clt_merge_probes, {&merge_cpu, &merge_gpu, &merge_reference}};

static bool plan_peaks_along(clt_grid *grid, const clt_launch *launch,
                             CLT_UNUSED const clt_processor *processor) {
    const clt_selection *selection = launch->geometry;
    const clt_lines *lines = &selection->lines;
    const int64_t chunk_packets = lines->span / clt_select_lanes(launch->dtype);
    if (!clt_are_dense_rows(lines) || chunk_packets < 1 || chunk_packets > CLT_MOST_CHUNK_PACKETS ||
        !plan_gpu_grid(grid, selection, 1, lines->parts, 1))
        return false;
    const int keys = CLT_PEAK_PACKETS + CLT_PEAK_PACKETS / CLT_MOST_CHUNK_PACKETS;
    give_items_to_groups(grid, CLT_PEAK_PACKETS / chunk_packets,
                         keys * clt_item_size(launch->dtype) / 8);
    return true;
}

static bool plan_peaks_across(clt_grid *grid, const clt_launch *launch,
                              CLT_UNUSED const clt_processor *processor) {
    const clt_selection *selection = launch->geometry;
    const clt_lines *lines = &selection->lines;
    const int64_t lanes = clt_select_lanes(launch->dtype);
    return lines->from.column == 1 && lines->columns % lanes == 0 &&
           lines->from.line % lanes == 0 && outer_lines_are_aligned(selection, lanes) &&
           plan_gpu_grid(grid, selection, lines->columns / lanes, lines->parts, 1);
}

CLT_DEFINE_GPU_FORM(peaks_along_gpu, "kernels/select/peaks_along_gpu_of.h", plan_peaks_along);
CLT_DEFINE_GPU_FORM(peaks_across_gpu, "kernels/select/peaks_across_gpu_of.h", plan_peaks_across);
CLT_DEFINE_REFERENCE_FORM(peaks_reference, "kernels/select/peaks_of.h", plan_parts);
const clt_kernel clt_peaks_kernel = {
    "peaks", &clt_peaks_probes, {&peaks_along_gpu, &peaks_across_gpu, &peaks_reference}};
