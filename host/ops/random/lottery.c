/* Draws categories with replacement, by searching the running totals of their weights. */
#include "kernels/random/lottery.h"
#include "backends/cpu/loop.h"
#include "dispatch/probe.h"
#include "ops/random/random.h"

enum { WORK_PER_WEIGHT = 32, WORK_PER_DRAW = 1024 };

/* Parts about as long as the root of the length keep the work of any one item small. */
static clt_tally_geometry cut_into_parts(int64_t rows, int64_t length) {
    int64_t part_length = 1;
    while (part_length * part_length < length)
        part_length *= 2;
    return (clt_tally_geometry){rows, length, clt_divide_up(length, part_length), part_length, 1};
}

static int64_t count_totals(const clt_tally_geometry *tally) {
    return tally->rows * tally->parts * tally->part_length;
}

static bool plan_parts(clt_grid *grid, const clt_launch *launch,
                       CLT_UNUSED const clt_processor *processor) {
    const clt_tally_geometry *tally = launch->geometry;
    *CLT_PARAMETERS(clt_tally_geometry, grid) = *tally;
    grid->items = tally->rows * tally->parts;
    grid->work = clt_work(count_totals(tally), WORK_PER_WEIGHT);
    return true;
}

static clt_status draw_tally_probe(clt_probe *probe) {
    enum { TOTALS, WEIGHTS };
    clt_tally_geometry *tally = CLT_PROBE_GEOMETRY(clt_tally_geometry, probe);
    *tally = cut_into_parts(70, 29);
    tally->stride = 2;
    CLT_TRY(clt_add_probe_operand(probe, TOTALS, CLT_INT64, count_totals(tally)));
    return clt_add_probe_input(probe, WEIGHTS, CLT_INT64,
                               tally->rows * tally->length * tally->stride, (clt_probe_values){0});
}

static const clt_probes tally_probes = {1, draw_tally_probe};

CLT_DEFINE_REFERENCE_FORM(tally_reference, "kernels/random/tally_of.h", plan_parts);
static const clt_kernel tally_kernel = {"tally", &tally_probes, {&tally_reference}};

static bool plan_draws(clt_grid *grid, const clt_launch *launch,
                       CLT_UNUSED const clt_processor *processor) {
    const clt_lottery_geometry *lottery = launch->geometry;
    *CLT_PARAMETERS(clt_lottery_geometry, grid) = *lottery;
    grid->items = lottery->tally.rows * lottery->samples;
    grid->work = clt_work(grid->items, WORK_PER_DRAW);
    return true;
}

/* Every weight is the same, and fills more than 32 bits. */
static clt_status draw_lottery_probe(clt_probe *probe) {
    enum { CATEGORIES, WITHIN_PARTS, OF_PARTS };
    const int64_t weight = 0x123456789a;
    const clt_tally_geometry tally = cut_into_parts(3, 80);
    clt_lottery_geometry *lottery = CLT_PROBE_GEOMETRY(clt_lottery_geometry, probe);
    *lottery = (clt_lottery_geometry){{0x0123456789abcdef, 0xfedcba9876543210}, tally, 201};
    CLT_TRY(clt_add_probe_operand(probe, CATEGORIES, CLT_INT64, tally.rows * lottery->samples));
    CLT_TRY(clt_add_probe_operand(probe, WITHIN_PARTS, CLT_INT64, count_totals(&tally)));
    CLT_TRY(clt_add_probe_operand(probe, OF_PARTS, CLT_INT64, tally.rows * tally.parts));
    int64_t *within_parts = clt_probe_elements(probe, WITHIN_PARTS);
    int64_t *of_parts = clt_probe_elements(probe, OF_PARTS);
    for (int64_t i = 0; i < count_totals(&tally); i++)
        within_parts[i] = (i % tally.part_length + 1) * weight;
    for (int64_t i = 0; i < tally.rows * tally.parts; i++)
        of_parts[i] = (i % tally.parts + 1) * tally.part_length * weight;
    return CLT_OK;
}

static const clt_probes lottery_probes = {1, draw_lottery_probe};

CLT_DEFINE_REFERENCE_FORM(lottery_reference, "kernels/random/lottery_of.h", plan_draws);
static const clt_kernel lottery_kernel = {"lottery", &lottery_probes, {&lottery_reference}};

static clt_status add_up(clt_tensor **totals, const clt_view *weights,
                         const clt_tally_geometry *tally) {
    clt_context *context = clt_view_context(weights);
    CLT_TRY(clt_empty(totals, context, CLT_INT64, 1, (int64_t[]){count_totals(tally)}));
    return clt_dispatch(&(clt_launch){
        .kernel = &tally_kernel,
        .context = context,
        .dtype = CLT_INT64,
        .outputs = CLT_VIEWS(&(*totals)->view),
        .inputs = CLT_VIEWS(weights),
        .geometry = tally,
    });
}

/* A part's weight is the last of its running totals. */
static clt_status add_up_parts(clt_tensor **of_parts, clt_view within_parts,
                               const clt_tally_geometry *tally) {
    const int64_t last = tally->part_length - 1;
    clt_view_narrow(&within_parts, 0, last, within_parts.sizes[0] - last);
    const clt_tally_geometry parts = {.rows = tally->rows,
                                      .length = tally->parts,
                                      .parts = 1,
                                      .part_length = tally->parts,
                                      .stride = tally->part_length};
    return add_up(of_parts, &within_parts, &parts);
}

clt_status clt_run_lottery(const clt_view *categories, const clt_view *weights,
                           clt_random_stream stream) {
    const clt_lottery_geometry lottery = {
        stream, cut_into_parts(weights->sizes[0], weights->sizes[1]), categories->sizes[1]};
    clt_tensor *within_parts = NULL;
    clt_tensor *of_parts = NULL;
    clt_status status = add_up(&within_parts, weights, &lottery.tally);
    if (status == CLT_OK)
        status = add_up_parts(&of_parts, within_parts->view, &lottery.tally);
    if (status == CLT_OK)
        status = clt_dispatch(&(clt_launch){
            .kernel = &lottery_kernel,
            .context = clt_view_context(weights),
            .dtype = CLT_INT64,
            .outputs = CLT_VIEWS(categories),
            .inputs = CLT_VIEWS(&within_parts->view, &of_parts->view),
            .geometry = &lottery,
        });
    clt_release(within_parts);
    clt_release(of_parts);
    return status;
}
