/* Checks, copies and releases the arguments of the op table. */
#include "base/error.h"
#include "core/dtype.h"
#include "ops/op.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *clt_arg_kinds_text(unsigned kinds) {
    switch (kinds) {
    case CLT_ARG_TENSOR:
        return "a tensor";
    case CLT_ARG_SCALAR:
        return "a number";
    case CLT_ARG_TENSOR | CLT_ARG_SCALAR:
        return "a tensor or a number";
    case CLT_ARG_INT:
        return "an integer";
    case CLT_ARG_INTS:
        return "a list of integers";
    case CLT_ARG_INT | CLT_ARG_INTS:
        return "an integer or a list of integers";
    case CLT_ARG_INT | CLT_ARG_INTS | CLT_ACCEPTS_NONE_ITEMS:
        return "an integer or a list of integers and Nones";
    case CLT_ARG_INT | CLT_ARG_INTS | CLT_ARG_TENSOR:
        return "an integer, a list of integers or a tensor";
    case CLT_ARG_INT | CLT_ARG_INTS | CLT_ARG_TEXT:
        return "an integer, a list of integers or text";
    case CLT_ARG_INTS | CLT_ARG_DTYPE:
        return "a list of integers or a dtype";
    case CLT_ARG_BOOL:
        return "true or false";
    case CLT_ARG_DTYPE:
        return "a dtype";
    case CLT_ARG_TEXT:
        return "text";
    case CLT_ARG_SCALAR | CLT_ARG_DTYPE | CLT_ARG_TEXT:
        return "a number, a dtype or text";
    case CLT_ARG_LIST:
        return "a list of tensors";
    default:
        return "of another kind";
    }
}

const char *clt_role_name(clt_role role) {
    static const char *const names[] = {
        [CLT_ROLE_OPERAND] = "operand",
        [CLT_ROLE_OPTION] = "option",
        [CLT_ROLE_MASK] = "mask",
        [CLT_ROLE_EXPONENT] = "exponent",
        [CLT_ROLE_FACTOR] = "factor",
        [CLT_ROLE_FILL_VALUE] = "fill value",
        [CLT_ROLE_DECIMALS] = "decimals",
        [CLT_ROLE_DIM] = "dim",
        [CLT_ROLE_POSITION] = "position",
        [CLT_ROLE_COUNT] = "count",
        [CLT_ROLE_SECTIONS] = "sections",
        [CLT_ROLE_INDEX] = "index",
        [CLT_ROLE_INDEX_LIST] = "index list",
        [CLT_ROLE_SHAPE] = "shape",
        [CLT_ROLE_STRIDES] = "strides",
        [CLT_ROLE_PERMUTATION] = "permutation",
        [CLT_ROLE_PADDING] = "padding",
        [CLT_ROLE_WINDOW_SIZE] = "window size",
        [CLT_ROLE_WINDOW_STRIDE] = "window stride",
        [CLT_ROLE_WINDOW_PADDING] = "window padding",
        [CLT_ROLE_WINDOW_DILATION] = "window dilation",
        [CLT_ROLE_OUTPUT_SIZE] = "output size",
        [CLT_ROLE_DIVISOR] = "divisor",
        [CLT_ROLE_GRADIENT] = "gradient",
        [CLT_ROLE_SAVED_INDICES] = "saved indices",
        [CLT_ROLE_LAST_SIZES] = "last sizes",
        [CLT_ROLE_WEIGHTS] = "weights",
        [CLT_ROLE_EPSILON] = "epsilon",
        [CLT_ROLE_FORMULA] = "formula",
        [CLT_ROLE_PROBABILITY] = "probability",
        [CLT_ROLE_BIAS] = "bias",
        [CLT_ROLE_FILTERS] = "filters",
        [CLT_ROLE_GROUPS] = "groups",
        [CLT_ROLE_OUTPUT_PADDING] = "output padding",
    };
    return (size_t)role < sizeof names / sizeof *names ? names[role] : NULL;
}

static bool is_among(const char *const *texts, const char *text) {
    while (texts && *texts && strcmp(*texts, text) != 0)
        texts++;
    return texts && *texts;
}

static clt_status check_choice(const clt_param *param, const char *text) {
    if (is_among(param->choices, text))
        return CLT_OK;
    char listed[128] = "";
    for (const char *const *choice = param->choices; *choice; choice++)
        snprintf(listed + strlen(listed), sizeof listed - strlen(listed), "%s'%s'",
                 *listed ? " or " : "", *choice);
    return clt_fail(is_among(param->unsupported_choices, text) ? CLT_UNSUPPORTED : CLT_BAD_ARGUMENT,
                    "%s is '%.100s', and must be %s", param->name, text, listed);
}

clt_status clt_check_item(const clt_arg *item, const char *list, size_t number) {
    if (item->kind == CLT_ARG_SCALAR)
        return clt_check_scalar(item->scalar, list);
    if (item->kind != CLT_ARG_TENSOR || !item->tensor)
        return clt_fail(CLT_BAD_ARGUMENT, "item %zu of %s is not a tensor", number, list);
    return CLT_OK;
}

clt_status clt_check_arg_kind(const clt_param *param, clt_arg_kind kind) {
    if (kind == CLT_ARG_ABSENT)
        return param->default_text ? CLT_OK
                                   : clt_fail(CLT_BAD_ARGUMENT, "%s is missing", param->name);
    if (!(kind & param->accepts & ~CLT_ACCEPTS_NONE_ITEMS) || (kind & (kind - 1)))
        return clt_fail(CLT_BAD_DTYPE, "%s must be %s", param->name,
                        clt_arg_kinds_text(param->accepts));
    return CLT_OK;
}

static bool is_null(const clt_arg *arg) {
    return (arg->kind == CLT_ARG_TENSOR && !arg->tensor) ||
           (arg->kind == CLT_ARG_TEXT && !arg->text) ||
           (arg->kind == CLT_ARG_INTS && arg->ints.count > 0 && !arg->ints.values) ||
           (arg->kind == CLT_ARG_LIST && arg->list.count > 0 && !arg->list.items);
}

clt_status clt_check_arg(const clt_param *param, const clt_arg *arg) {
    CLT_TRY(clt_check_arg_kind(param, arg->kind));
    if (is_null(arg))
        return clt_fail(CLT_BAD_ARGUMENT, "%s is NULL", param->name);
    if (arg->kind == CLT_ARG_SCALAR)
        return clt_check_scalar(arg->scalar, param->name);
    if (arg->kind == CLT_ARG_DTYPE)
        return clt_check_dtype(arg->dtype);
    if (arg->kind == CLT_ARG_TEXT && param->choices)
        return check_choice(param, arg->text);
    for (size_t i = 0; arg->kind == CLT_ARG_LIST && i < arg->list.count; i++)
        CLT_TRY(clt_check_item(&arg->list.items[i], param->name, i));
    return CLT_OK;
}

clt_status clt_check_args(const clt_op *op, const clt_arg *args) {
    for (int i = 0; i < op->param_count; i++)
        CLT_TRY(clt_check_arg(&op->params[i], &args[i]));
    return CLT_OK;
}

/* NOLINTBEGIN(misc-no-recursion): as deep as lists are nested, which for any op is once */
const clt_tensor *clt_first_tensor(const clt_arg *args, size_t count) {
    const clt_tensor *first = NULL;
    for (const clt_arg *arg = args; !first && arg < args + count; arg++) {
        if (arg->kind == CLT_ARG_TENSOR)
            first = arg->tensor;
        else if (arg->kind == CLT_ARG_LIST)
            first = clt_first_tensor(arg->list.items, arg->list.count);
    }
    return first;
}

static clt_status copy_list(clt_arg *copy, const clt_arg *arg, clt_twin_maker *twin, void *state) {
    clt_arg *items = calloc(arg->list.count + 1, sizeof *items);
    if (!items)
        return clt_out_of_memory(arg->list.count * sizeof *items);
    *copy = (clt_arg){CLT_ARG_LIST, .list = {arg->list.count, items}};
    for (size_t i = 0; i < arg->list.count; i++)
        CLT_TRY(clt_arg_copy(&items[i], &arg->list.items[i], twin, state));
    return CLT_OK;
}

clt_status clt_arg_copy(clt_arg *copy, const clt_arg *arg, clt_twin_maker *twin, void *state) {
    CLT_REQUIRE(copy);
    copy->kind = CLT_ARG_ABSENT;
    if (!arg || is_null(arg))
        return clt_fail(CLT_BAD_ARGUMENT, "the argument to copy is NULL");
    clt_arg made = *arg;
    if (arg->kind == CLT_ARG_LIST)
        return copy_list(copy, arg, twin, state);
    if (arg->kind == CLT_ARG_TENSOR) {
        clt_tensor *tensor = NULL;
        CLT_REQUIRE(twin);
        CLT_TRY(twin(&tensor, arg->tensor, state));
        made.tensor = tensor;
    } else if (arg->kind == CLT_ARG_INTS) {
        int64_t *values = calloc(arg->ints.count + 1, sizeof *values);
        if (!values)
            return clt_out_of_memory(arg->ints.count * sizeof *values);
        for (size_t i = 0; i < arg->ints.count; i++)
            values[i] = arg->ints.values[i];
        made.ints.values = values;
    } else if (arg->kind == CLT_ARG_TEXT) {
        made.text = strdup(arg->text);
        if (!made.text)
            return clt_out_of_memory(strlen(arg->text));
    }
    *copy = made;
    return CLT_OK;
}

void clt_arg_release(clt_arg *arg) {
    if (!arg)
        return;
    if (arg->kind == CLT_ARG_TENSOR) {
        clt_release((clt_tensor *)arg->tensor);
    } else if (arg->kind == CLT_ARG_INTS) {
        free((void *)arg->ints.values);
    } else if (arg->kind == CLT_ARG_TEXT) {
        free((void *)arg->text);
    } else if (arg->kind == CLT_ARG_LIST) {
        for (size_t i = 0; i < arg->list.count; i++)
            clt_arg_release((clt_arg *)&arg->list.items[i]);
        free((void *)arg->list.items);
    }
    arg->kind = CLT_ARG_ABSENT;
}
/* NOLINTEND(misc-no-recursion) */
