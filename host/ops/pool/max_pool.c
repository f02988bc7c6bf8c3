/* Max-pool. */
#include "ops/pool/max_pool.h"

#include "backends/cpu/loop.h"
#include "ops/pool/probes.h"
#include "ops/pool/stages/stages.h"

#include <string.h>

enum {
    WORK_PER_TAP = 32,
    WINDOW_OVERHEAD = 32, /* finding a window takes as long as this many taps */
};

static bool plan_windows(clt_grid *grid, const clt_launch *launch,
                         CLT_UNUSED const clt_processor *processor) {
    const clt_pool_geometry *pool = launch->geometry;
    *CLT_PARAMETERS(clt_pool_geometry, grid) = *pool;
    grid->items = pool->count;
    grid->work =
        clt_work(pool->count, clt_work(clt_pool_taps(pool) + WINDOW_OVERHEAD, WORK_PER_TAP));
    return true;
}

/* A CPU has separate forms for a pool with indices, since keeping indices is slow. */

static bool plan_small(clt_grid *grid, const clt_launch *launch, const clt_processor *processor) {
    return !clt_wants_indices(launch) && clt_plan_small_windows(grid, launch, processor);
}

static bool plan_small_indexed(clt_grid *grid, const clt_launch *launch,
                               const clt_processor *processor) {
    return clt_wants_indices(launch) && clt_plan_small_windows(grid, launch, processor);
}

static bool plan_tiles(clt_grid *grid, const clt_launch *launch, const clt_processor *processor) {
    return !clt_wants_indices(launch) && clt_plan_pool_tiles(grid, launch, processor);
}

static bool plan_indexed_tiles(clt_grid *grid, const clt_launch *launch,
                               const clt_processor *processor) {
    return clt_wants_indices(launch) && clt_plan_pool_tiles(grid, launch, processor);
}

CLT_DEFINE_CPU_FORM(small_max_pool_cpu, "kernels/pool/small_max_pool_cpu.h", plan_small,
                    .specialise = clt_small_windows_pay);
CLT_DEFINE_CPU_FORM(small_max_pool_indexed_cpu, "kernels/pool/small_max_pool_cpu.h",
                    plan_small_indexed, .specialise = clt_small_windows_pay);
CLT_DEFINE_CPU_FORM(max_pool_cpu, "kernels/pool/max_pool_cpu_of.h", plan_tiles);
CLT_DEFINE_CPU_FORM(max_pool_indexed_cpu, "kernels/pool/max_pool_cpu_of.h", plan_indexed_tiles);
CLT_DEFINE_REFERENCE_FORM(max_pool_reference, "kernels/pool/max_pool_of.h", plan_windows);
static const clt_kernel max_pool_kernel = {"max_pool",
                                           &clt_max_pool_probes,
                                           {&small_max_pool_cpu, &small_max_pool_indexed_cpu,
                                            &max_pool_cpu, &max_pool_indexed_cpu,
                                            &clt_max_pool_strips, &max_pool_reference}};

void clt_core_max_pool_variant(clt_variant *variant, const clt_processor *processor) {
    const clt_form *form = processor->kind == CLT_ON_GPU ? &max_pool_reference : &max_pool_cpu;
    clt_init_variant(variant, form->source, CLT_FLOAT32,
                     sizeof(clt_pool_operands) / sizeof(void *));
}

clt_status clt_launch_max_pool(const clt_pool_geometry *pool, const clt_view *input,
                               const clt_view *values, const clt_view *indices) {
    return clt_dispatch(&(clt_launch){
        .kernel = &max_pool_kernel,
        .context = clt_view_context(input),
        .dtype = input->dtype,
        .outputs = CLT_VIEWS(values, indices),
        .inputs = CLT_VIEWS(input),
        .geometry = pool,
    });
}

clt_status clt_run_max_pool(const clt_pooling *pooling, const clt_view *values,
                            const clt_view *indices) {
    if (pooling->pooled == 3 && !indices) {
        bool ran = false;
        CLT_TRY(clt_try_pooling_by_layers(&ran, pooling, values));
        if (ran)
            return CLT_OK;
    }
    clt_pool_geometry pool;
    clt_find_pool_geometry(&pool, pooling->windows, pooling->pooled, pooling->input, values,
                           indices);
    if (clt_is_tuned_for(clt_view_context(values), values->dtype, CLT_ON_GPU) &&
        !clt_suits_strips(&pool))
        return clt_max_pool_in_stages(&pool, pooling->input, values, indices);
    return clt_launch_max_pool(&pool, pooling->input, values, indices);
}

enum { CEIL_MODE_PARAM = 5, RETURN_INDICES_PARAM };

static clt_status find_pooling(clt_pooling *pooling, const clt_op_call *call) {
    return clt_find_pooling(pooling, call, clt_view_arg(call, 0),
                            clt_arg_of(call, CEIL_MODE_PARAM)->flag);
}

static clt_status infer(clt_op_call *call) {
    clt_pooling *pooling = CLT_NOTES(clt_pooling, call);
    CLT_TRY(find_pooling(pooling, call));
    call->results[0] = pooling->result;
    clt_view_pack_like(&call->results[0], &pooling->input, 1);
    return clt_infer_wanted_indices(call, clt_arg_of(call, RETURN_INDICES_PARAM)->flag);
}

static clt_status lower(const clt_op_call *call, const clt_view *const *outputs) {
    return clt_run_max_pool(CLT_NOTES(const clt_pooling, call), outputs[0],
                            call->result_count > 1 ? outputs[1] : NULL);
}

const clt_op_logic clt_max_pool_logic = {
    .infer = infer, .lower = lower, .needs = CLT_WRITES_STRIDED};

bool clt_find_max_pool_windows(clt_pool_dim windows[3], const clt_op *op, const clt_arg *args) {
    const clt_op_call call = {.row = (const clt_op_row *)op, .args = args};
    clt_pooling pooling;
    if (call.row->logic != &clt_max_pool_logic || find_pooling(&pooling, &call) != CLT_OK)
        return false;
    memcpy(windows, pooling.windows, pooling.pooled * sizeof *windows);
    return true;
}
