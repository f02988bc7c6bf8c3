#include "ops/statistics/kernels.h"

#include "backends/cpu/loop.h"
#include "ops/reduce/kernels.h"
#include "ops/reduce/probes.h"

#include <string.h>

/* The product of ordinary values would soon overflow or vanish, and so hide a wrong factor. */
static clt_status draw_prod_probe(clt_probe *probe) {
    enum { INPUT = 2 }; /* as in clt_reduce_operands */
    CLT_TRY(clt_draw_sum_probe(probe));
    const clt_dtype dtype = probe->launch.dtype;
    const size_t size = (size_t)clt_item_size(dtype);
    char *elements = clt_probe_elements(probe, INPUT);
    for (int64_t i = 0; i < probe->operands[INPUT].view.sizes[0]; i++) {
        const int64_t odd = 2 * clt_draw_below(probe, 200) - 199;
        const clt_value factor = clt_value_of(
            dtype == CLT_INT64 ? clt_int(odd) : clt_float(1 + (double)odd / 2001), dtype);
        memcpy(elements + i * size, &factor, size);
    }
    return CLT_OK;
}

static const clt_probes prod_probes = {CLT_PROBED_LINE_SHAPES, draw_prod_probe};

CLT_DEFINE_CPU_FORM(sum_magnitudes_cpu, "kernels/statistics/sum_magnitudes_cpu_of.h",
                    clt_plan_sum_tiles);
CLT_DEFINE_TEAM_FORMS(sum_magnitudes_gpu, "kernels/statistics/sum_magnitudes_gpu_of.h",
                      clt_plan_teams, clt_sum_work, clt_draw_sum_probe);
CLT_DEFINE_REFERENCE_FORM(sum_magnitudes_reference, "kernels/statistics/sum_magnitudes_of.h",
                          clt_plan_parts);
const clt_kernel clt_sum_magnitudes_kernel = {
    "sum_magnitudes",
    &clt_sum_probes,
    {&sum_magnitudes_cpu, CLT_TEAM_FORMS(sum_magnitudes_gpu), &sum_magnitudes_reference}};

CLT_DEFINE_CPU_FORM(sum_squares_cpu, "kernels/statistics/sum_squares_cpu_of.h", clt_plan_sum_tiles);
CLT_DEFINE_TEAM_FORMS(sum_squares_gpu, "kernels/statistics/sum_squares_gpu_of.h", clt_plan_teams,
                      clt_sum_work, clt_draw_sum_probe);
CLT_DEFINE_REFERENCE_FORM(sum_squares_reference, "kernels/statistics/sum_squares_of.h",
                          clt_plan_parts);
const clt_kernel clt_sum_squares_kernel = {
    "sum_squares",
    &clt_sum_probes,
    {&sum_squares_cpu, CLT_TEAM_FORMS(sum_squares_gpu), &sum_squares_reference}};

CLT_DEFINE_CPU_FORM(prod_cpu, "kernels/statistics/prod_cpu_of.h", clt_plan_sum_tiles);
CLT_DEFINE_TEAM_FORMS(prod_gpu, "kernels/statistics/prod_gpu_of.h", clt_plan_teams, clt_sum_work,
                      draw_prod_probe);
CLT_DEFINE_REFERENCE_FORM(prod_reference, "kernels/statistics/prod_of.h", clt_plan_parts);
const clt_kernel clt_prod_kernel = {
    "prod", &prod_probes, {&prod_cpu, CLT_TEAM_FORMS(prod_gpu), &prod_reference}};
