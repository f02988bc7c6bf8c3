/* Runs an expression: as one program if it fits a kernel, and otherwise in parts. */
#include "core/overlap.h"
#include "fusion/expression.h"
#include "ops/target.h"
#include "program/run.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    clt_arg value;         /* absent for an op that is yet to be computed */
    clt_tensor *temporary; /* the value, if it is ours */
    bool needed;
    int steps;          /* the length of the node's own program, when that was last built */
    int program_number; /* the program that `term` belongs to */
    clt_term term;
} node_state;

typedef struct {
    const clt_expression *expression;
    node_state *states;
    /* The rest describes the program that was built last. Programs are numbered from 1. */
    int program_number;
    clt_program program;
    int view_count;
    const clt_view *views[CLT_MAX_OPERANDS];
    clt_view shape;
    bool fits;
} runner;

static clt_status emit_op(clt_term *result, clt_program *program, const clt_op *op,
                          const clt_term *args) {
    clt_status status = CLT_OK;
    for (int i = 0; i < op->param_count && status == CLT_OK; i++)
        status = clt_check_arg_kind(&op->params[i], args[i].kind);
    if (status == CLT_OK && clt_is_cast(op)) {
        *result = args[0];
        result->dtype = args[1].constant->dtype;
        result->step = clt_program_cast(program, args[0].step, result->dtype);
    } else if (status == CLT_OK) {
        status = clt_emit(result, program, op, args);
    }
    if (status == CLT_OK)
        return CLT_OK;
    char cause[256];
    snprintf(cause, sizeof cause, "%s", clt_last_error());
    return clt_fail(status, "%s: %s", op->name, cause);
}

/* Computes an op whose arguments are all numbers. It does so in int64 and float64, as Python
 * would. */
static clt_status fold_constants_as(clt_arg *value, runner *run, const clt_node_parts *node,
                                    bool as_floats) {
    clt_term args[CLT_MAX_ARITY] = {0};
    clt_program_init(&run->program);
    for (int i = 0; i < CLT_MAX_ARITY; i++) {
        if (node->args[i] == CLT_NO_NODE)
            continue;
        const clt_arg *arg = &run->states[node->args[i]].value;
        args[i] = clt_constant_term(arg);
        if (arg->kind == CLT_ARG_SCALAR && (node->op->params[i].accepts & CLT_ARG_TENSOR)) {
            const clt_dtype dtype =
                as_floats || args[i].dtype == CLT_FLOAT32 ? CLT_FLOAT64 : args[i].dtype;
            const int step =
                clt_program_scalar(&run->program, clt_value_of(arg->scalar, dtype), dtype);
            args[i] = (clt_term){CLT_ARG_TENSOR, CLT_ZERO_DIM, dtype, step, NULL};
        }
    }
    clt_term result;
    clt_value bits;
    CLT_TRY(emit_op(&result, &run->program, node->op, args));
    CLT_TRY(clt_program_evaluate(&bits, &run->program, result.step));
    *value = clt_scalar_arg(clt_scalar_at(&bits, 0, result.dtype));
    return CLT_OK;
}

static clt_status fold_constants(clt_arg *value, runner *run, const clt_node_parts *node) {
    const bool has_negative_power =
        node->op == &clt_elementwise_table[CLT_OP_pow].op &&
        clt_scalar_to_double(run->states[node->args[1]].value.scalar) < 0;
    CLT_TRY(fold_constants_as(value, run, node, has_negative_power));
    const bool was_narrowed =
        clt_program_dtype(&run->program, run->program.step_count - 1) == CLT_FLOAT32;
    return was_narrowed ? fold_constants_as(value, run, node, true) : CLT_OK;
}

/* An absent value counts, because an op that is yet to be computed gives a tensor. */
static bool is_tensor(const node_state *state) {
    return state->value.kind <= CLT_ARG_TENSOR;
}

static clt_status bind_values(runner *run, const clt_arg *inputs) {
    const clt_expression *expression = run->expression;
    for (int number = 0; number < expression->count; number++) {
        const clt_node_parts *node = &expression->nodes[number];
        bool has_tensor = false;
        for (int i = 0; node->op && i < CLT_MAX_ARITY; i++)
            has_tensor |= node->args[i] != CLT_NO_NODE && is_tensor(&run->states[node->args[i]]);
        if (!node->op)
            run->states[number].value = node->constant.kind ? node->constant : *inputs++;
        else if (!has_tensor)
            CLT_TRY(fold_constants(&run->states[number].value, run, node));
    }
    for (int i = 0; i < expression->result_count; i++) {
        if (!is_tensor(&run->states[expression->results[i]]))
            return clt_fail(CLT_BAD_DTYPE, "result %d depends on no tensor", i);
    }
    return CLT_OK;
}

/* NOLINTBEGIN(misc-no-recursion): at most CLT_MAX_NODES deep */
static clt_status emit_node(clt_term *term, runner *run, clt_node number) {
    node_state *state = &run->states[number];
    if (state->program_number == run->program_number) {
        *term = state->term;
        return CLT_OK;
    }
    if (state->value.kind == CLT_ARG_TENSOR) {
        const int operand = (int)clt_smaller(run->view_count, CLT_MAX_OPERANDS - 1);
        run->views[operand] = &state->value.tensor->view;
        run->view_count = operand + 1;
        *term = clt_load_term(&run->program, operand, run->views[operand]);
    } else if (state->value.kind) {
        *term = clt_constant_term(&state->value);
    } else {
        const clt_node_parts *node = &run->expression->nodes[number];
        clt_term args[CLT_MAX_ARITY] = {0};
        for (int i = 0; i < CLT_MAX_ARITY; i++) {
            if (node->args[i] != CLT_NO_NODE)
                CLT_TRY(emit_node(&args[i], run, node->args[i]));
        }
        CLT_TRY(emit_op(term, &run->program, node->op, args));
    }
    state->program_number = run->program_number;
    state->term = *term;
    return CLT_OK;
}

/* Builds the program that computes these nodes, in the dtypes of any outs, and finds whether it
 * fits one kernel. The output views are left for launch_program to fill in. */
static clt_status build_program(runner *run, clt_tensor *const *outs, const clt_node *nodes,
                                int count) {
    int values[CLT_MAX_OUTS];
    run->program_number++;
    run->view_count = count;
    clt_program_init(&run->program);
    for (int i = 0; i < count; i++) {
        clt_term term;
        CLT_TRY(emit_node(&term, run, nodes[i]));
        CLT_TRY(clt_check_can_hold(outs[i], term.dtype));
        values[i] =
            clt_program_cast(&run->program, term.step, outs[i] ? outs[i]->view.dtype : term.dtype);
    }
    for (int i = 0; i < count; i++)
        clt_program_store(&run->program, values[i], i);
    CLT_TRY(clt_broadcast(&run->shape, run->views + count, run->view_count - count));
    int rank = 0;
    for (int dim = 0; dim < run->shape.rank; dim++)
        rank += run->shape.sizes[dim] != 1;
    run->fits = clt_fits_one_kernel(&run->program, rank);
    return CLT_OK;
}

/* A new result has its dims in the order of the inputs'. */
static clt_status open_result(clt_target *target, clt_tensor **slot, clt_view *result,
                              const clt_view *const *inputs, int input_count) {
    if (!*slot) {
        CLT_TRY(clt_check_sizes(result));
        clt_view_pack_like(result, inputs, input_count);
    }
    return clt_open_target(target, slot, "out", result, clt_view_context(inputs[0]));
}

static clt_status launch_program(runner *run, clt_tensor **outs) {
    const int count = run->program.output_count;
    clt_target targets[CLT_MAX_OUTS];
    for (int i = 0; i < count; i++) {
        run->shape.dtype = clt_program_dtype(&run->program, run->program.step_count - count + i);
        const clt_status status = open_result(&targets[i], &outs[i], &run->shape,
                                              run->views + count, run->view_count - count);
        if (status != CLT_OK)
            return clt_close_targets(targets, i, status);
        run->views[i] = targets[i].view;
    }
    return clt_close_targets(targets, count,
                             clt_run_program(&run->program, run->views, run->view_count));
}

/* Marks what the results still depend on, and releases the temporaries that they do not. */
static void mark_needed(runner *run) {
    const clt_expression *expression = run->expression;
    for (int number = 0; number < expression->count; number++)
        run->states[number].needed = false;
    for (int i = 0; i < expression->result_count; i++)
        run->states[expression->results[i]].needed = true;
    for (int number = expression->count - 1; number >= 0; number--) {
        node_state *state = &run->states[number];
        for (int i = 0; state->needed && !state->value.kind && i < CLT_MAX_ARITY; i++) {
            if (expression->nodes[number].args[i] != CLT_NO_NODE)
                run->states[expression->nodes[number].args[i]].needed = true;
        }
        if (!state->needed) {
            clt_release(state->temporary);
            state->temporary = NULL;
        }
    }
}

/* Builds the node's program. While that does not fit one kernel, it computes the argument with the
 * longest program into a temporary, and tries again. */
static clt_status build_fitting_program(runner *run, clt_tensor *out, clt_node number) {
    for (;;) {
        CLT_TRY(build_program(run, &out, &number, 1));
        run->states[number].steps = run->program.step_count;
        if (run->fits)
            return CLT_OK;
        node_state *longest = NULL;
        for (int i = 0; i < CLT_MAX_ARITY; i++) {
            const clt_node arg = run->expression->nodes[number].args[i];
            if (arg != CLT_NO_NODE && !run->states[arg].value.kind &&
                (!longest || run->states[arg].steps > longest->steps))
                longest = &run->states[arg];
        }
        CLT_TRY(build_fitting_program(run, NULL, (clt_node)(longest - run->states)));
        CLT_TRY(launch_program(run, &longest->temporary)); /* NOLINT: one op always fits */
        longest->value = clt_tensor_arg(longest->temporary);
        mark_needed(run);
    }
}
/* NOLINTEND(misc-no-recursion) */

/* Splits an expression that is too long for one kernel. Working from the inputs towards the results
 * makes each part as long as it can be. */
static clt_status compute_oversized_parts(runner *run) {
    mark_needed(run);
    for (int number = 0; number < run->expression->count; number++) {
        if (run->states[number].needed && !run->states[number].value.kind)
            CLT_TRY(build_fitting_program(run, NULL, number));
    }
    return CLT_OK;
}

/* Hands the results over, or copies them to the outs once all of those are known to be good. */
static clt_status deliver(clt_tensor **outs, clt_tensor **results, int count) {
    clt_target targets[CLT_MAX_OUTS];
    int opened = 0;
    clt_status status = CLT_OK;
    while (opened < count && status == CLT_OK) {
        const clt_view *result = &results[opened]->view;
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): every result was launched */
        status = clt_check_can_hold(outs[opened], result->dtype);
        if (status == CLT_OK && outs[opened]) {
            status = clt_open_target(&targets[opened], &outs[opened], "out", result,
                                     clt_view_context(result));
        } else if (status == CLT_OK) {
            targets[opened] = (clt_target){&outs[opened], results[opened], result};
            results[opened] = NULL;
        }
        if (status == CLT_OK)
            opened++;
    }
    for (int i = 0; i < count && status == CLT_OK; i++)
        status = results[i] ? clt_copy_view(targets[i].view, &results[i]->view) : CLT_OK;
    return clt_close_targets(targets, opened, status);
}

static clt_status run_results_apart(runner *run, clt_tensor **outs) {
    const clt_expression *expression = run->expression;
    clt_tensor *results[CLT_MAX_OUTS] = {0};
    clt_status status = CLT_OK;
    for (int i = 0; i < expression->result_count && status == CLT_OK; i++) {
        status = build_fitting_program(run, NULL, expression->results[i]);
        if (status == CLT_OK)
            status = launch_program(run, &results[i]);
    }
    if (status == CLT_OK)
        status = deliver(outs, results, expression->result_count);
    for (int i = 0; i < expression->result_count; i++)
        clt_release(results[i]);
    return status;
}

/* Two views can interleave without sharing an element, as two columns of a matrix do. To test that,
 * this stacks them into one view, and asks whether any element appears in it twice. */
static bool share_no_element(const clt_view *a, const clt_view *b) {
    if (clt_overlap_of(a, b) == CLT_APART)
        return true;
    if (a->storage != b->storage || clt_item_size(a->dtype) != clt_item_size(b->dtype) ||
        a->rank == CLT_MAX_RANK || !clt_same_shape(a, b) || !clt_same_strides(a, b))
        return false;
    clt_view both = *a;
    both.sizes[both.rank] = 2;
    both.strides[both.rank] = llabs(a->offset - b->offset);
    both.rank++;
    return clt_check_writable(&both, "out") == CLT_OK;
}

/* An out of another shape is about to be resized, and may then use any part of its storage. */
static bool outs_cannot_race(const clt_tensor *out, const clt_tensor *other,
                             const clt_view *shape) {
    if (!out || !other)
        return true;
    if (clt_same_shape(&out->view, shape))
        return share_no_element(&out->view, &other->view);
    return out->view.storage != other->view.storage;
}

/* Builds one program for all the results, and sets *is_joint, if they have one shape, their outs
 * cannot race, and the program fits one kernel. */
static clt_status build_joint_program(bool *is_joint, runner *run, clt_tensor *const *outs) {
    const clt_expression *expression = run->expression;
    clt_view first = {0};
    *is_joint = true;
    for (int i = 0; i < expression->result_count; i++) {
        CLT_TRY(build_program(run, &outs[i], &expression->results[i], 1));
        if (i == 0)
            first = run->shape;
        *is_joint &= run->fits && clt_same_shape(&first, &run->shape);
        for (int earlier = 0; earlier < i; earlier++)
            *is_joint &= outs_cannot_race(outs[i], outs[earlier], &first);
    }
    if (*is_joint)
        CLT_TRY(build_program(run, outs, expression->results, expression->result_count));
    *is_joint &= run->fits;
    return CLT_OK;
}

static clt_status run_all(runner *run, clt_tensor **outs, const clt_arg *inputs) {
    const clt_expression *expression = run->expression;
    CLT_TRY(bind_values(run, inputs));
    if (expression->result_count == 1) {
        CLT_TRY(build_program(run, outs, expression->results, 1));
        if (!run->fits) {
            CLT_TRY(compute_oversized_parts(run));
            CLT_TRY(build_fitting_program(run, outs[0], expression->results[0]));
        }
        return launch_program(run, outs);
    }
    bool is_joint = false;
    CLT_TRY(build_joint_program(&is_joint, run, outs));
    if (is_joint)
        return launch_program(run, outs);
    CLT_TRY(compute_oversized_parts(run));
    return run_results_apart(run, outs);
}

clt_status clt_evaluate(clt_tensor **outs, const clt_expression *expression,
                        const clt_arg *inputs) {
    runner run;
    run.expression = expression;
    run.program_number = 0;
    run.states = calloc((size_t)expression->count, sizeof *run.states);
    if (!run.states)
        return clt_out_of_memory((size_t)expression->count * sizeof *run.states);
    const clt_status status = run_all(&run, outs, inputs);
    for (int number = 0; number < expression->count; number++)
        clt_release(run.states[number].temporary);
    free(run.states);
    if (status == CLT_ZERO_DIVISION)
        clt_set_error("integer division by zero: a divisor is or holds 0");
    return status;
}
