#include "ops/reduce/kernels.h"

#include "backends/cpu/loop.h"
#include "ops/reduce/probes.h"

bool clt_plan_sum_tiles(clt_grid *grid, const clt_launch *launch, const clt_processor *processor) {
    clt_plan_line_tiles(grid, launch, processor, clt_kind_of(launch->dtype) == CLT_KIND_FLOAT, 0);
    return true;
}

static bool plan_unordered_tiles(clt_grid *grid, const clt_launch *launch,
                                 const clt_processor *processor) {
    clt_plan_line_tiles(grid, launch, processor, false, 0);
    return true;
}

clt_team_work clt_sum_work(const clt_launch *launch) {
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

CLT_DEFINE_CPU_FORM(sum_cpu, "kernels/reduce/sum_cpu_of.h", clt_plan_sum_tiles);
CLT_DEFINE_TEAM_FORMS(sum_gpu, "kernels/reduce/sum_gpu_of.h", clt_plan_teams, clt_sum_work,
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
