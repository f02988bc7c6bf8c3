#include "ops/select/kernels.h"

#include "backends/cpu/loop.h"
#include "ops/select/probes.h"

enum {
    ENTRY_WORK = 4096, /* to place one entry of top-k's lists */
};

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

CLT_DEFINE_CPU_FORM(topk_cpu, "kernels/select/topk_cpu_of.h", plan_dense_topk);
CLT_DEFINE_GPU_FORM(topk_gpu, "kernels/select/topk_gpu_of.h", plan_sort);
CLT_DEFINE_REFERENCE_FORM(topk_reference, "kernels/select/topk_of.h", plan_topk);
const clt_kernel clt_topk_kernel = {
    "topk", &clt_topk_probes, {&topk_cpu, &topk_gpu, &topk_reference}};

static bool plan_merge(clt_grid *grid, const clt_launch *launch, const clt_processor *processor) {
    clt_plan_parts(grid, launch, processor);
    grid->items = count_list_entries(launch->geometry);
    grid->work = clt_work(grid->items, ENTRY_WORK);
    return true;
}

CLT_DEFINE_REFERENCE_FORM(merge_reference, "kernels/select/merge_of.h", plan_merge);
const clt_kernel clt_merge_kernel = {"merge", &clt_merge_probes, {&merge_reference}};
