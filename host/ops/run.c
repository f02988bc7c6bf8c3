#include "ops/run.h"

#include "ops/overlap.h"
#include "plan/plan.h"

static clt_status launch(const clt_program *program, const clt_view *const *views, int view_count,
                         bool in_place) {
    clt_context *context = clt_view_context(views[0]);
    clt_plan plan;
    clt_make_plan(&plan, views, view_count, context->kernels != CLT_KERNELS_REFERENCE);
    plan.in_place = in_place;
    return context->backend->elementwise(context, program, &plan);
}

clt_dtype clt_bits_dtype(clt_dtype dtype) {
    const int size = clt_item_size(dtype);
    return size == 1 ? CLT_INT8 : size == 2 ? CLT_INT16 : size == 4 ? CLT_INT32 : CLT_INT64;
}

static void make_copy_program(clt_program *program, clt_dtype to, clt_dtype from) {
    if (to == from)
        to = from = clt_bits_dtype(to);
    clt_program_init(program);
    const int value = clt_program_load(program, 1, from);
    clt_program_store(program, clt_program_cast(program, value, to), 0);
}

static clt_status launch_through_temporary(const clt_program *program, const clt_view *const *views,
                                           int view_count) {
    const clt_view *out = views[0];
    clt_tensor *temporary = NULL;
    CLT_TRY(clt_tensor_like(&temporary, clt_view_context(out), out->dtype, out));
    const clt_view *redirected[CLT_MAX_OPERANDS] = {&temporary->view};
    for (int i = 1; i < view_count; i++)
        redirected[i] = views[i];
    clt_status status = launch(program, redirected, view_count, false);
    if (status == CLT_OK) {
        clt_program copy;
        make_copy_program(&copy, out->dtype, out->dtype);
        status = launch(&copy, (const clt_view *[]){out, &temporary->view}, 2, false);
    }
    clt_release(temporary);
    return status;
}

clt_status clt_run_program(const clt_program *program, const clt_view *const *views,
                           int view_count) {
    if (clt_view_count(views[0]) == 0)
        return CLT_OK;
    bool in_place = false;
    for (int i = 1; i < view_count; i++) {
        const clt_overlap overlap = clt_overlap_of(views[0], views[i]);
        if (overlap == CLT_MAY_OVERLAP)
            return launch_through_temporary(program, views, view_count);
        in_place |= overlap == CLT_IDENTICAL;
    }
    return launch(program, views, view_count, in_place);
}

clt_status clt_copy_view(const clt_view *to, const clt_view *from) {
    clt_program program;
    make_copy_program(&program, to->dtype, from->dtype);
    return clt_run_program(&program, (const clt_view *[]){to, from}, 2);
}
