#include "dispatch/form.h"

/* Clearing all of a grid would slow a small call down. */
static void reset_grid(clt_grid *grid, const clt_form *form, const clt_launch *launch) {
    grid->work = 0;
    grid->scratch_bytes = 0;
    grid->work_items_per_item = 1;
    grid->compile = CLT_COMPILE_NOW;
    clt_init_variant(&grid->variant, form->source, launch->dtype, clt_operand_count(launch));
}

const clt_form *clt_plan_next_form(clt_grid *grid, int *next, const clt_launch *launch,
                                   const clt_processor *processor) {
    const bool reference_only =
        launch->reference_only || launch->context->kernels == CLT_KERNELS_REFERENCE;
    while (launch->kernel->forms[*next]) {
        const clt_form *form = launch->kernel->forms[(*next)++];
        if (!(form->runs_on & processor->kind) || (reference_only && !form->is_reference))
            continue;
        reset_grid(grid, form, launch);
        if (form->plan(grid, launch, processor) && grid->scratch_bytes <= CLT_SCRATCH_BYTES &&
            grid->variant.local_words * sizeof(uint64_t) <= processor->local_bytes)
            return form;
    }
    return NULL;
}

bool clt_has_tuned_form(const clt_launch *launch) {
    clt_grid grid;
    int first = 0;
    const clt_form *form = clt_plan_next_form(&grid, &first, launch,
                                              clt_processor_for(launch->context, launch->dtype));
    return form && !form->is_reference;
}
