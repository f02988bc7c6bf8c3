#include "ops/reduce/kernels.h"

#include "backends/cpu/loop.h"
#include "ops/reduce/probes.h"

enum {
    ENTRY_WORK = 4096, /* to place one entry of top-k's lists */
};

static bool plan_sum_tiles(clt_grid *grid, const clt_launch *launch,
                           const clt_processor *processor) {
    clt_plan_line_tiles(grid, launch, processor, clt_kind_of(launch->dtype) == CLT_KIND_FLOAT, 0);
    return true;
}

static bool plan_unordered_tiles(clt_grid *grid, const clt_launch *launch,
                                 const clt_processor *processor) {
    clt_plan_line_tiles(grid, launch, processor, false, 0);
    return true;
}

static clt_team_work sum_work(const clt_launch *launch) {
    const bool is_float = clt_kind_of(launch->dtype) == CLT_KIND_FLOAT;
    const int size = clt_item_size(launch->dtype);
    /* As in kernels/maths/wide.h. */
    const int total_bytes = size > (is_float ? 4 : 2) ? 8 : 4;
    return (clt_team_work){CLT_FOLD_PARTS, .folds = 1, .total_bytes = total_bytes};
}

static clt_team_work extreme_work(const clt_launch *launch) {
    return (clt_team_work){CLT_FOLD_PARTS, .folds = 1, .total_bytes = clt_item_size(launch->dtype)};
}

/* A total is a rank and a 32-bit position. */
static clt_team_work argmax_work(const clt_launch *launch) {
    const int total_bytes = 2 * (int)clt_larger(clt_item_size(launch->dtype), 4);
    return (clt_team_work){CLT_FOLD_PARTS, .folds = 1, .total_bytes = total_bytes};
}

CLT_DEFINE_CPU_FORM(sum_cpu, "kernels/reduce/sum_cpu_of.h", plan_sum_tiles);
CLT_DEFINE_TEAM_FORMS(sum_gpu, "kernels/reduce/sum_gpu_of.h", clt_plan_teams, sum_work,
                      clt_draw_sum_probe);
CLT_DEFINE_REFERENCE_FORM(sum_reference, "kernels/reduce/sum_of.h", clt_plan_parts);
const clt_kernel clt_sum_kernel = {
    "sum", &clt_sum_probes, {&sum_cpu, CLT_TEAM_FORMS(sum_gpu), &sum_reference}};

CLT_DEFINE_CPU_FORM(extreme_cpu, "kernels/reduce/extreme_cpu_of.h", plan_unordered_tiles);
CLT_DEFINE_TEAM_FORMS(extreme_gpu, "kernels/reduce/extreme_gpu_of.h", clt_plan_teams, extreme_work,
                      clt_draw_extreme_probe);
CLT_DEFINE_REFERENCE_FORM(extreme_reference, "kernels/reduce/extreme_of.h", clt_plan_parts);
const clt_kernel clt_extreme_kernel = {
    "extreme",
    &clt_extreme_probes,
    {&extreme_cpu, CLT_TEAM_FORMS(extreme_gpu), &extreme_reference}};

CLT_DEFINE_CPU_FORM(argmax_cpu, "kernels/reduce/argmax_cpu_of.h", plan_unordered_tiles);
CLT_DEFINE_TEAM_FORMS(argmax_gpu, "kernels/reduce/argmax_gpu_of.h", clt_plan_teams, argmax_work,
                      clt_draw_argmax_probe);
CLT_DEFINE_REFERENCE_FORM(argmax_reference, "kernels/reduce/argmax_of.h", clt_plan_parts);
const clt_kernel clt_argmax_kernel = {
    "argmax", &clt_argmax_probes, {&argmax_cpu, CLT_TEAM_FORMS(argmax_gpu), &argmax_reference}};

static int64_t count_list_entries(const clt_lines *lines) {
    return clt_part_count(lines) * clt_smaller(lines->k, lines->span);
}

static bool plan_topk(clt_grid *grid, const clt_launch *launch, const clt_processor *processor) {
    clt_plan_parts(grid, launch, processor);
    grid->work = clt_larger(grid->work, clt_work(count_list_entries(launch->geometry), ENTRY_WORK));
    return true;
}

static bool plan_dense_topk(clt_grid *grid, const clt_launch *launch,
                            const clt_processor *processor) {
    const clt_lines *lines = launch->geometry;
    return lines->from.line == 1 && plan_topk(grid, launch, processor);
}

static bool plan_sort(clt_grid *grid, const clt_launch *launch, const clt_processor *processor) {
    const clt_lines *lines = launch->geometry;
    if (lines->length <= CLT_LONGEST_UNSORTED_LINE || lines->span > CLT_SPAN ||
        __builtin_popcountll(lines->span) != 1)
        return false;
    grid->work_items_per_item = CLT_WHOLE_GROUP;
    grid->variant.least_group_size = CLT_LANES;
    grid->variant.local_words = CLT_SORT_WORDS;
    return plan_topk(grid, launch, processor);
}

CLT_DEFINE_CPU_FORM(topk_cpu, "kernels/reduce/topk_cpu_of.h", plan_dense_topk);
CLT_DEFINE_GPU_FORM(topk_gpu, "kernels/reduce/topk_gpu_of.h", plan_sort);
CLT_DEFINE_REFERENCE_FORM(topk_reference, "kernels/reduce/topk_of.h", plan_topk);
const clt_kernel clt_topk_kernel = {
    "topk", &clt_topk_probes, {&topk_cpu, &topk_gpu, &topk_reference}};

static bool plan_merge(clt_grid *grid, const clt_launch *launch, const clt_processor *processor) {
    clt_plan_parts(grid, launch, processor);
    grid->items = count_list_entries(launch->geometry);
    grid->work = clt_work(grid->items, ENTRY_WORK);
    return true;
}

CLT_DEFINE_REFERENCE_FORM(merge_reference, "kernels/reduce/merge_of.h", plan_merge);
const clt_kernel clt_merge_kernel = {"merge", &clt_merge_probes, {&merge_reference}};
