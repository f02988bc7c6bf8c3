/* The parts of check mode's report that are about the call and its inputs. */
#include "check/case.h"
#include "compare/elements.h"
#include "ops/pool/pool.h"

#include <inttypes.h>

enum { MOST_SHOWN = 16, MOST_TEXT_SHOWN = 1500 };

static void describe_tensor(FILE *out, const clt_view *view) {
    fprintf(out, "%s %s, strides %s, offset %" PRId64, clt_dtype_name(view->dtype),
            clt_view_shape(view).text, clt_shape_text(view->rank, view->strides).text,
            view->offset);
}

static void describe_floats(FILE *out, const clt_arg *list) {
    fputc('[', out);
    for (size_t i = 0; i < list->floats.count && i < CLT_MAX_RANK; i++)
        fprintf(out, "%s%s", i ? ", " : "",
                clt_scalar_text(clt_float(list->floats.values[i])).text);
    fputc(']', out);
}

static void describe_arg(FILE *out, const clt_arg *arg) {
    if (arg->kind == CLT_ARG_TENSOR)
        describe_tensor(out, &arg->tensor->view);
    else if (arg->kind == CLT_ARG_SCALAR)
        fputs(clt_scalar_text(arg->scalar).text, out);
    else if (arg->kind == CLT_ARG_INT)
        fprintf(out, "%" PRId64, arg->integer);
    else if (arg->kind == CLT_ARG_BOOL)
        fputs(arg->flag ? "true" : "false", out);
    else if (arg->kind == CLT_ARG_INTS)
        fputs(clt_shape_text((int)clt_smaller((int64_t)arg->ints.count, CLT_MAX_RANK),
                             arg->ints.values)
                  .text,
              out);
    else if (arg->kind == CLT_ARG_FLOATS)
        describe_floats(out, arg);
    else if (arg->kind == CLT_ARG_TEXT)
        fprintf(out, "%.*s", MOST_TEXT_SHOWN, arg->text);
    else if (arg->kind == CLT_ARG_LIST)
        fprintf(out, "%zu items", arg->list.count);
    else
        fputs(arg->kind == CLT_ARG_DTYPE ? clt_dtype_name(arg->dtype) : "none", out);
}

void clt_describe_call(FILE *out, const clt_op *op, const clt_arg *args, clt_tensor *const *outs) {
    for (int i = 0; i < op->param_count; i++) {
        if (args[i].kind == CLT_ARG_ABSENT)
            continue;
        fprintf(out, "\n  %s: ", op->params[i].name);
        describe_arg(out, &args[i]);
        for (size_t item = 0;
             args[i].kind == CLT_ARG_LIST && item < args[i].list.count && item < MOST_SHOWN;
             item++) {
            fprintf(out, "\n    %zu: ", item);
            describe_arg(out, &args[i].list.items[item]);
        }
    }
    for (int i = 0; i < CLT_MAX_OUTS; i++) {
        if (outs[i]) {
            fprintf(out, "\n  out %d: ", i);
            describe_tensor(out, &outs[i]->view);
        }
    }
}

clt_scalar clt_host_element(const clt_view *view, const int64_t *position, int rank) {
    int64_t offset = view->offset;
    for (int dim = 0; dim < rank; dim++)
        offset += position[dim] * clt_broadcast_stride(view, dim, rank);
    return clt_scalar_at(view->storage->memory, offset, view->dtype);
}

static clt_text element_at(const clt_view *view, const int64_t *position, int rank) {
    return clt_element_text(clt_host_element(view, position, rank), view->dtype);
}

static void describe_window(FILE *out, const clt_case *captured, const int64_t *output) {
    const clt_view *input = &captured->args[0].tensor->view;
    const int pooled = captured->op->window_rank;
    clt_pool_dim windows[3];
    if (!clt_find_max_pool_windows(windows, captured->op, captured->args))
        return;
    const int leading = input->rank - pooled;
    clt_tap_range taps[3];
    clt_view window = {.rank = pooled};
    for (int i = 0; i < pooled; i++) {
        taps[i] = clt_taps_inside(&windows[i], output[leading + i]);
        window.sizes[i] =
            clt_divide_up(clt_larger(taps[i].end - taps[i].first, 0), windows[i].dilation);
    }
    fprintf(out, "\n  the window at the worst has %" PRId64 " taps:", clt_view_count(&window));
    for (int64_t tap = 0; tap < clt_smaller(clt_view_count(&window), MOST_SHOWN); tap++) {
        int64_t position[CLT_MAX_RANK] = {output[0], output[1]};
        clt_unravel(position + leading, tap, &window);
        for (int i = 0; i < pooled; i++)
            position[leading + i] = taps[i].first + position[leading + i] * windows[i].dilation;
        fprintf(out, "%s %s", tap ? "," : "", element_at(input, position, input->rank).text);
    }
}

/* Prints the input's element at the worst position. An input that does not broadcast to this result
 * feeds another result of the call, and is skipped. */
static void describe_element(FILE *out, const char *name, const clt_arg *arg,
                             const clt_compared *result, const int64_t *worst) {
    const clt_view *input = arg->kind == CLT_ARG_TENSOR ? &arg->tensor->view : NULL;
    bool broadcasts = input && input->rank <= result->rank;
    for (int back = 1; broadcasts && back <= input->rank; back++)
        broadcasts = input->sizes[input->rank - back] == 1 ||
                     input->sizes[input->rank - back] == result->sizes[result->rank - back];
    if (broadcasts)
        fprintf(out, "\n  %s at the worst: %s", name, element_at(input, worst, result->rank).text);
}

/* A copy keeps the elements' order, though not always their shape. */
static void describe_source(FILE *out, const clt_view *input, const clt_compared *result,
                            const int64_t *worst) {
    int64_t position[CLT_MAX_RANK];
    int64_t number = 0;
    for (int dim = 0; dim < result->rank; dim++)
        number = number * result->sizes[dim] + worst[dim];
    clt_unravel(position, number, input);
    fprintf(out, "\n  input at the worst: %s", element_at(input, position, input->rank).text);
}

void clt_describe_inputs(FILE *out, const clt_case *captured, const clt_comparison *comparison) {
    const clt_op *op = captured->op;
    const clt_arg *args = captured->args;
    const clt_compared *result = &comparison->expected;
    const int64_t *worst = comparison->worst.coordinates;
    if (op->family == CLT_FAMILY_POOL) {
        describe_window(out, captured, worst);
    } else if (op->family == CLT_FAMILY_VIEW) {
        describe_source(out, &args[0].tensor->view, result, worst);
    } else if (op->family == CLT_FAMILY_FUSED) {
        for (size_t i = 0; i < args[1].list.count && i < MOST_SHOWN; i++) {
            char name[32];
            snprintf(name, sizeof name, "input %zu", i);
            describe_element(out, name, &args[1].list.items[i], result, worst);
        }
    } else if (op->family == CLT_FAMILY_ELEMENTWISE || op->family == CLT_FAMILY_IN_PLACE) {
        for (int i = 0; i < op->param_count; i++)
            describe_element(out, op->params[i].name, &args[i], result, worst);
    }
}
