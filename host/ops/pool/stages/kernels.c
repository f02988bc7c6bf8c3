/* Lists the forms of stages and slides, and plans all but a GPU's. */
#include "ops/pool/stages/kernels.h"

#include "backends/cpu/loop.h"
#include "kernels/pool/stages/runs_cpu.h"

enum {
    RUN_ELEMENTS = 2048, /* a run's totals stay in the first-level cache */
    WORK_PER_BYTE = 6,
    WORK_PER_SCANNED_TAP = 32,
    TAPS_PER_SLID_OUTPUT = 2 * CLT_POOL_BLOCK,
};

bool clt_make_tile_finish(clt_tile_finish *made, const clt_pool_finish *finish) {
    made->division = finish->division;
    for (int i = 0; i < 3; i++) {
        if (!clt_fits_pool_axis(&finish->windows[i]))
            return false;
        made->windows[i] = clt_make_pool_axis(&finish->windows[i]);
    }
    return true;
}

static int64_t divide_down(int64_t a, int64_t b) {
    return a < 0 ? -clt_divide_up(-a, b) : a / b;
}

void clt_find_slide_blocks(clt_pool_slide *slide) {
    const clt_pool_dim *dim = &slide->dim;
    const int64_t block_span = CLT_POOL_BLOCK * dim->dilation;
    const int64_t last_start = (dim->output_size - 1) * dim->stride - dim->padding;
    slide->first_block = divide_down(-dim->padding, block_span);
    slide->blocks = divide_down(last_start, block_span) - slide->first_block + 1;
}

static int64_t streaming_work(const clt_launch *launch, int64_t elements) {
    return clt_work(elements, (int64_t)WORK_PER_BYTE * clt_item_size(launch->dtype));
}

static int64_t count_stage_taps(const clt_pool_stage *stage) {
    int64_t taps = stage->pool.count;
    for (int d = CLT_DEPTH; d <= CLT_WIDTH; d++)
        taps = clt_work(taps, clt_divide_up(clt_taps_in_reach(&stage->pool.dims[d]),
                                            stage->has_phases ? 1 : stage->pieces[d]));
    return taps;
}

static bool plan_stage_outputs(clt_grid *grid, const clt_launch *launch,
                               CLT_UNUSED const clt_processor *processor) {
    const clt_pool_stage *stage = launch->geometry;
    *CLT_PARAMETERS(clt_pool_stage, grid) = *stage;
    grid->items = stage->pool.count;
    grid->work = clt_work(count_stage_taps(stage), WORK_PER_SCANNED_TAP);
    return true;
}

static bool plan_stage_runs(clt_grid *grid, const clt_launch *launch,
                            CLT_UNUSED const clt_processor *processor) {
    const clt_pool_stage *stage = launch->geometry;
    const clt_pool_geometry *pool = &stage->pool;
    int64_t sizes[CLT_POOL_RANK];
    for (int d = 0; d < CLT_POOL_RANK; d++)
        sizes[d] = clt_stage_outputs(stage, d);
    const bool pools_one_way =
        clt_is_unpooled(&pool->dims[CLT_WIDTH]) ||
        (clt_is_unpooled(&pool->dims[CLT_DEPTH]) && clt_is_unpooled(&pool->dims[CLT_HEIGHT]));
    if (!pools_one_way || !clt_has_dense_rows(pool) ||
        !clt_is_dense_pool_layout(&pool->values, sizes))
        return false;
    const int64_t lanes = sizes[CLT_LANE];
    const int64_t columns = clt_smaller(clt_divide_up(RUN_ELEMENTS, lanes), sizes[CLT_WIDTH]);
    *CLT_PARAMETERS(clt_stage_runs, grid) = (clt_stage_runs){*stage, columns};
    grid->items =
        pool->count / (sizes[CLT_WIDTH] * lanes) * clt_divide_up(sizes[CLT_WIDTH], columns);
    grid->scratch_bytes = (size_t)(2 * columns * lanes) * sizeof(double);
    grid->work = streaming_work(launch, count_stage_taps(stage));
    return true;
}

static bool plan_slide_outputs(clt_grid *grid, const clt_launch *launch,
                               CLT_UNUSED const clt_processor *processor) {
    const clt_pool_slide *slide = launch->geometry;
    *CLT_PARAMETERS(clt_pool_slide, grid) = *slide;
    grid->items = slide->outers * slide->dim.output_size * slide->inner;
    grid->work = clt_work(grid->items, (int64_t)TAPS_PER_SLID_OUTPUT * WORK_PER_SCANNED_TAP);
    return true;
}

static bool plan_slide_runs(clt_grid *grid, const clt_launch *launch,
                            CLT_UNUSED const clt_processor *processor) {
    const clt_pool_slide *slide = launch->geometry;
    *CLT_PARAMETERS(clt_pool_slide, grid) = *slide;
    grid->items = slide->outers * clt_divide_up(slide->blocks, CLT_SLIDE_RUN) *
                  clt_divide_up(slide->inner, CLT_SLIDE_ELEMENTS);
    grid->scratch_bytes = CLT_SLIDE_SCRATCH * sizeof(double);
    grid->work =
        streaming_work(launch, slide->outers * slide->blocks * slide->inner * 3 * CLT_POOL_BLOCK);
    return true;
}

static void define_max(FILE *out, CLT_UNUSED const void *key) {
    clt_define_number(out, "CLT_POOL_SUMS", 0);
}

static void define_average(FILE *out, CLT_UNUSED const void *key) {
    clt_define_number(out, "CLT_POOL_SUMS", 1);
}

/* As the macros of backends/cpu/loop.h, for templates that have a further parameter. */
#define DEFINE_REFERENCE_FORM(name, path, planner, macros)                       \
    clt_host_loop clt_##name##_loop;                                             \
    static const clt_form name = {CLT_ON_ANY, true, planner,                     \
                                  &(const clt_form_source){path, #name, macros}, \
                                  CLT_PLAIN_LOOPS(clt_##name##_loop)}
#define DEFINE_CPU_FORM(name, path, planner, macros)                             \
    CLT_DECLARE_TUNED_LOOP(clt_##name##_loop);                                   \
    static const clt_form name = {CLT_ON_CPU, false, planner,                    \
                                  &(const clt_form_source){path, #name, macros}, \
                                  CLT_TUNED_LOOPS(clt_##name##_loop)}

DEFINE_REFERENCE_FORM(max_stage_reference, "kernels/pool/stages/stage_of.h", plan_stage_outputs,
                      define_max);
const clt_kernel clt_max_stage_kernel = {
    "max_pool_stage", &clt_stage_probes, {&clt_max_stage_gpu, &max_stage_reference}};

DEFINE_REFERENCE_FORM(max_slide_reference, "kernels/pool/stages/slide_of.h", plan_slide_outputs,
                      define_max);
const clt_kernel clt_max_slide_kernel = {
    "max_pool_slide", &clt_slide_probes, {&clt_max_slide_gpu, &max_slide_reference}};

DEFINE_CPU_FORM(average_stage_cpu, "kernels/pool/stages/runs_cpu_of.h", plan_stage_runs,
                define_average);
DEFINE_REFERENCE_FORM(average_stage_reference, "kernels/pool/stages/stage_of.h", plan_stage_outputs,
                      define_average);
const clt_kernel clt_average_stage_kernel = {
    "average_pool_stage",
    &clt_stage_probes,
    {&average_stage_cpu, &clt_average_stage_gpu, &average_stage_reference}};

DEFINE_CPU_FORM(average_slide_cpu, "kernels/pool/stages/runs_cpu_of.h", plan_slide_runs,
                define_average);
DEFINE_REFERENCE_FORM(average_slide_reference, "kernels/pool/stages/slide_of.h", plan_slide_outputs,
                      define_average);
const clt_kernel clt_average_slide_kernel = {
    "average_pool_slide",
    &clt_slide_probes,
    {&average_slide_cpu, &clt_average_slide_gpu, &average_slide_reference}};
