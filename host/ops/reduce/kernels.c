#include "ops/reduce/kernels.h"

#include "backends/cpu/loop.h"
#include "ops/reduce/probes.h"

enum {
    GPU_ITEMS = 1 << 16, /* enough work-items to fill a GPU */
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

/* Single work-items read well enough when their lines are short, or are many and side by side. */
static bool plan_groups(clt_grid *grid, const clt_launch *launch, const clt_processor *processor) {
    const clt_lines *lines = launch->geometry;
    if (lines->length < CLT_LANES || (lines->from.line != 1 && clt_part_count(lines) >= GPU_ITEMS))
        return false;
    return clt_plan_line_groups(grid, launch, processor);
}

CLT_DEFINE_CPU_FORM(sum_cpu, "kernels/reduce/sum_cpu_of.h", plan_sum_tiles);
CLT_DEFINE_GPU_FORM(sum_gpu, "kernels/reduce/sum_gpu_of.h", plan_groups);
CLT_DEFINE_REFERENCE_FORM(sum_reference, "kernels/reduce/sum_of.h", clt_plan_parts);
const clt_kernel clt_sum_kernel = {"sum", &clt_sum_probes, {&sum_cpu, &sum_gpu, &sum_reference}};

CLT_DEFINE_CPU_FORM(extreme_cpu, "kernels/reduce/extreme_cpu_of.h", plan_unordered_tiles);
CLT_DEFINE_GPU_FORM(extreme_gpu, "kernels/reduce/extreme_gpu_of.h", plan_groups);
CLT_DEFINE_REFERENCE_FORM(extreme_reference, "kernels/reduce/extreme_of.h", clt_plan_parts);
const clt_kernel clt_extreme_kernel = {
    "extreme", &clt_extreme_probes, {&extreme_cpu, &extreme_gpu, &extreme_reference}};

CLT_DEFINE_CPU_FORM(argmax_cpu, "kernels/reduce/argmax_cpu_of.h", plan_unordered_tiles);
CLT_DEFINE_GPU_FORM(argmax_gpu, "kernels/reduce/argmax_gpu_of.h", plan_groups);
CLT_DEFINE_REFERENCE_FORM(argmax_reference, "kernels/reduce/argmax_of.h", clt_plan_parts);
const clt_kernel clt_argmax_kernel = {
    "argmax", &clt_argmax_probes, {&argmax_cpu, &argmax_gpu, &argmax_reference}};
