#include "program/run.h"

#include "core/overlap.h"
#include "program/kernel.h"
#include "program/writes.h"

#include <string.h>

enum { SHORT_RUN = 4096 };

_Static_assert(CLT_MAX_OPERANDS <= CLT_MOST_LAUNCH_OPERANDS,
               "a launch must hold a program's operands");

static const clt_kernel elementwise_kernel = {
    "elementwise",
    &clt_elementwise_probes,
    {
        /* On the host. */
        &clt_elementwise_lookup,
        &clt_elementwise_host,
        &clt_elementwise_reference,
        /* On a device, once they are worth compiling. */
        &clt_elementwise_tiles,
        &clt_elementwise_squares,
        &clt_elementwise_packets,
        /* On a device until then. A program too long to interpret must be compiled after all. */
        &clt_elementwise_early_any_layout,
        &clt_elementwise_interpreter,
        &clt_elementwise_general_tiles,
        &clt_elementwise_any_layout,
    },
};

static clt_status launch(const clt_program *program, const clt_view *const *views, int view_count,
                         bool in_place) {
    clt_context *context = clt_view_context(views[0]);
    clt_plan plan;
    clt_make_plan(&plan, views, view_count, program->output_count,
                  context->kernels != CLT_KERNELS_REFERENCE);
    plan.in_place = in_place;
    const int output_count = program->output_count;
    return clt_dispatch(&(clt_launch){
        .kernel = &elementwise_kernel,
        .context = context,
        .outputs = {views, output_count},
        .inputs = {views + output_count, view_count - output_count},
        .geometry = &(clt_elementwise_geometry){program, &plan},
        .fault = program->has_checks ? CLT_ZERO_DIVISION : CLT_OK,
        .needs_float64 = !context->device.float64 && clt_program_needs_float64(program),
    });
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

static clt_status launch_through_temporaries(const clt_program *program,
                                             const clt_view *const *views, int view_count) {
    clt_writes writes = {0};
    const clt_view *redirected[CLT_MAX_OPERANDS];
    memcpy(redirected, views, view_count * sizeof(const clt_view *));
    for (int i = 0; i < program->output_count; i++) {
        clt_view layout = *views[i];
        clt_view_pack_like(&layout, &views[i], 1);
        const clt_status status = clt_write_by_temporary(&writes, views[i], &layout);
        if (status != CLT_OK)
            return clt_finish_writes(&writes, status);
        redirected[i] = writes.views[i];
    }
    return clt_finish_writes(&writes, launch(program, redirected, view_count, false));
}

/* A failed check must not cost the caller an input. */
static clt_status launch_checks_alone(const clt_program *program, const clt_view *const *views) {
    clt_program checks;
    int operands[CLT_MAX_OPERANDS];
    const clt_view *inputs[CLT_MAX_OPERANDS] = {views[0]};
    clt_program_checks_alone(&checks, operands, program);
    for (int i = 0; i < checks.operand_count; i++)
        inputs[i] = views[operands[i]];
    clt_view whole = *inputs[0];
    CLT_TRY(clt_broadcast(&whole, inputs, checks.operand_count));
    for (int dim = 0; dim < whole.rank; dim++)
        whole.strides[dim] = clt_broadcast_stride(inputs[0], dim, whole.rank);
    inputs[0] = &whole;
    return launch(&checks, inputs, checks.operand_count, false);
}

/* The host stores such a value from the input's own memory, which an earlier store may have
 * changed. */
static bool stores_an_input(const clt_program *program) {
    for (const clt_step *step = program->steps; step < program->steps + program->step_count;
         step++) {
        if (step->code == CLT_STEP_STORE && program->steps[step->args[0]].code == CLT_STEP_LOAD)
            return true;
    }
    return false;
}

clt_status clt_run_program(const clt_program *program, const clt_view *const *views,
                           int view_count) {
    if (clt_view_count(views[0]) == 0)
        return CLT_OK; /* nothing is divided, so even a zero divisor is no error */
    if (program->divides_by_zero)
        return CLT_ZERO_DIVISION;
    bool in_place = false;
    for (int out = 0; out < program->output_count; out++) {
        for (int i = program->output_count; i < view_count; i++) {
            const clt_overlap overlap = clt_overlap_of(views[out], views[i]);
            if (overlap == CLT_MAY_OVERLAP)
                return launch_through_temporaries(program, views, view_count);
            in_place |= overlap == CLT_IDENTICAL;
        }
    }
    if (in_place && program->output_count > 1 && stores_an_input(program))
        return launch_through_temporaries(program, views, view_count);
    if (in_place && program->has_checks)
        CLT_TRY(launch_checks_alone(program, views));
    return launch(program, views, view_count, in_place);
}

/* Planning such a copy would take longer than making it. */
static bool is_short_host_run(const clt_view *to, const clt_view *from) {
    const clt_context *context = clt_view_context(to);
    const int64_t count = clt_view_count(to);
    return count > 0 && count <= SHORT_RUN && clt_is_host(context) &&
           context->kernels != CLT_KERNELS_REFERENCE && to->dtype == from->dtype &&
           clt_same_shape(to, from) && clt_view_is_contiguous(to) && clt_view_is_contiguous(from);
}

clt_status clt_copy_view(const clt_view *to, const clt_view *from) {
    return clt_copy_part(to, from, 0);
}

clt_status clt_copy_part(const clt_view *to, const clt_view *from, int64_t bytes_beside) {
    if (is_short_host_run(to, from)) {
        clt_count(&clt_view_context(to)->counters.launches, 1);
        memmove(clt_host_address(to), clt_host_address(from), clt_view_bytes(to));
        return CLT_OK;
    }
    clt_program program;
    make_copy_program(&program, to->dtype, from->dtype);
    program.bytes_beside = bytes_beside;
    return clt_run_program(&program, (const clt_view *[]){to, from}, 2);
}

clt_status clt_fill_view(const clt_view *view, clt_scalar value) {
    clt_program program;
    clt_program_init(&program);
    const clt_value bits = clt_value_of(value, view->dtype);
    clt_program_store(&program, clt_program_scalar(&program, bits, clt_bits_dtype(view->dtype)), 0);
    return clt_run_program(&program, &view, 1);
}

clt_status clt_make_dense(clt_view *view, clt_tensor **owner, clt_dtype dtype, const int *order) {
    clt_view layout = *view;
    layout.dtype = dtype;
    CLT_TRY(clt_check_sizes(&layout));
    clt_view_pack(&layout, order);
    if (dtype == view->dtype && clt_same_strides(view, &layout))
        return CLT_OK;
    clt_tensor *copy = NULL;
    CLT_TRY(clt_tensor_allocate(&copy, clt_view_context(view), &layout));
    const clt_status status = clt_copy_view(&copy->view, view);
    clt_release(*owner);
    *owner = copy;
    *view = copy->view;
    return status;
}
