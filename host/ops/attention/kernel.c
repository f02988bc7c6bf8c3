/* Lists the forms of attention, and launches it. */
#include "ops/attention/kernel.h"

#include "backends/cpu/loop.h"
#include "core/tensor.h"

enum {
    WORK_PER_STEP = 64, /* of a chain, each of whose steps waits for the last */
    SPAN_KEYS = 2048,   /* the most that a GPU's work-group goes through in one launch */
};

static bool plan_queries(clt_grid *grid, const clt_launch *launch,
                         CLT_UNUSED const clt_processor *processor) {
    const clt_attention *attention = launch->geometry;
    *CLT_PARAMETERS(clt_attention, grid) = *attention;
    grid->items = clt_count_queries(attention) * attention->parts *
                  clt_divide_up(attention->columns, CLT_REFERENCE_COLUMNS);
    const int64_t steps = clt_work(attention->part_keys + attention->earlier_parts,
                                   attention->depth + CLT_REFERENCE_COLUMNS);
    grid->work = clt_work(grid->items, clt_work(steps, WORK_PER_STEP));
    return true;
}

CLT_DEFINE_CPU_FORM(few_queries_cpu, "kernels/attention/few_queries_cpu_of.h",
                    clt_plan_few_queries);
CLT_DEFINE_CPU_FORM(attention_bands_cpu, "kernels/attention/bands_cpu_of.h", clt_plan_bands);
static const clt_form attention_gpu = {
    CLT_ON_GPU, false, clt_plan_attention_tiles,
    &(const clt_form_source){"kernels/attention/attention_gpu_of.h", "attention_gpu",
                             clt_define_attention_macros},
    .specialise = clt_choose_attention_tile};
CLT_DEFINE_REFERENCE_FORM(attention_reference, "kernels/attention/attention_of.h", plan_queries);
static const clt_kernel attention_kernel = {
    "attention",
    &clt_attention_probes,
    {&few_queries_cpu, &attention_bands_cpu, &attention_gpu, &attention_reference}};

/* It writes states if it is given a tensor for them, and otherwise the results. */
static clt_status launch(clt_attention attention, const clt_view *const *views,
                         const clt_tensor *earlier_states, const clt_tensor *states) {
    const clt_view *out = views[CLT_ATTENTION_OUT];
    attention.earlier_parts = earlier_states ? earlier_states->view.sizes[0] : 0;
    attention.writes_states = states != NULL;
    return clt_dispatch(&(clt_launch){
        .kernel = &attention_kernel,
        .context = clt_view_context(out),
        .dtype = out->dtype,
        .outputs = CLT_VIEWS(states ? &states->view : out),
        .inputs = CLT_VIEWS(views[CLT_ATTENTION_QUERY], views[CLT_ATTENTION_KEY],
                            views[CLT_ATTENTION_VALUE], views[CLT_ATTENTION_MASK],
                            earlier_states ? &earlier_states->view : NULL),
        .geometry = &attention,
    });
}

static clt_status allocate_states(clt_tensor **states, const clt_attention *attention,
                                  const clt_view *out) {
    const int64_t sizes[] = {attention->parts, clt_count_queries(attention),
                             attention->columns + CLT_STATE_EXTRAS};
    clt_view layout;
    CLT_TRY(clt_view_init(&layout, clt_compute_dtype(out->dtype), 3, sizes));
    return clt_tensor_allocate(states, clt_view_context(out), &layout);
}

/* One launch makes a state of each block, and a second, with no keys, merges those. */
static clt_status launch_blocks_apart(clt_attention attention, const clt_view *const *views) {
    attention.parts = clt_divide_up(attention.keys, CLT_ATTENTION_BLOCK);
    attention.part_keys = CLT_ATTENTION_BLOCK;
    clt_tensor *states = NULL;
    CLT_TRY(allocate_states(&states, &attention, views[CLT_ATTENTION_OUT]));
    clt_status status = launch(attention, views, NULL, states);
    attention.parts = 1;
    attention.part_keys = 0;
    if (status == CLT_OK)
        status = launch(attention, views, states, NULL);
    clt_release(states);
    return status;
}

/* Each launch takes the states on from the one before, so none runs for long. */
static clt_status launch_spans(clt_attention attention, const clt_view *const *views) {
    attention.part_keys = SPAN_KEYS;
    clt_tensor *earlier_states = NULL;
    clt_status status = CLT_OK;
    for (; status == CLT_OK && attention.first_key < attention.keys;
         attention.first_key += SPAN_KEYS) {
        clt_tensor *states = NULL;
        if (attention.keys - attention.first_key > SPAN_KEYS)
            status = allocate_states(&states, &attention, views[CLT_ATTENTION_OUT]);
        if (status == CLT_OK)
            status = launch(attention, views, earlier_states, states);
        clt_release(earlier_states);
        earlier_states = states;
    }
    clt_release(earlier_states);
    return status;
}

clt_status clt_launch_attention(const clt_attention *attention, const clt_view *const *views) {
    const clt_view *out = views[CLT_ATTENTION_OUT];
    const clt_context *context = clt_view_context(out);
    clt_attention whole = *attention;
    clt_attend_to_all_keys(&whole);
    if (!clt_is_tuned_for(context, out->dtype, CLT_ON_GPU))
        return launch(whole, views, NULL, NULL);
    return clt_gpu_needs_blocks_apart(&whole, &context->processor)
               ? launch_blocks_apart(whole, views)
               : launch_spans(whole, views);
}
