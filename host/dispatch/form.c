#include "dispatch/form.h"

#include <string.h>

/* Clearing all of a grid would slow a small call down. */
static void reset_grid(clt_grid *grid, const clt_form *form, const clt_launch *launch) {
    grid->work = 0;
    grid->scratch_bytes = 0;
    grid->work_items_per_item = 1;
    grid->compile = CLT_COMPILE_NOW;
    grid->task = NULL;
    grid->task_bytes = 0;
    clt_init_variant(&grid->variant, form->source, launch->dtype, clt_operand_count(launch));
}

static bool plan_within_limits(clt_grid *grid, const clt_form *form, const clt_launch *launch,
                               const clt_processor *processor) {
    return form->plan(grid, launch, processor) && grid->scratch_bytes <= CLT_SCRATCH_BYTES &&
           grid->variant.local_words * sizeof(uint64_t) <= processor->local_bytes;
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
        if (form->specialise && !form->specialise(&grid->variant, launch, processor))
            continue;
        if (plan_within_limits(grid, form, launch, processor))
            return form;
    }
    return NULL;
}

bool clt_plan_for_variant(clt_grid *grid, const clt_form *form, const clt_variant *variant,
                          const clt_launch *launch, const clt_processor *processor) {
    reset_grid(grid, form, launch);
    grid->variant = *variant;
    return plan_within_limits(grid, form, launch, processor) &&
           memcmp(&grid->variant, variant, clt_variant_bytes(variant)) == 0;
}

bool clt_has_tuned_form(const clt_launch *launch) {
    clt_grid grid;
    int first = 0;
    const clt_form *form = clt_plan_next_form(&grid, &first, launch,
                                              clt_processor_for(launch->context, launch->dtype));
    return form && !form->is_reference;
}
