/* Parses the words of the command line into a call of an op. */
#include "cli.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static int find_param(const clt_op *op, const char *name, size_t length) {
    char terminated[64];
    snprintf(terminated, sizeof terminated, "%.*s", (int)length, name);
    return clt_op_param_index(op, terminated);
}

/* Matches the words to the parameters: texts[i] becomes the word for parameter i, without any
 * NAME=. A parameter that is a list of tensors takes every unnamed word from its position on, and
 * those words go to list_items instead. */
static bool assign_words(const char **texts, const char **list_items, const clt_op *op, int count,
                         const char *const *words) {
    int next_position = 0;
    int item_count = 0;
    for (int i = 0; i < count; i++) {
        const char *word = words[i];
        const size_t name_length = strspn(word, "abcdefghijklmnopqrstuvwxyz_01");
        const bool looks_named = name_length > 0 && word[name_length] == '=';
        const int named_param = looks_named ? find_param(op, word, name_length) : -1;
        const bool is_named = named_param >= 0;
        /* A word such as lr=0.1/x.npy is a path if that file exists. */
        if (looks_named && !is_named && access(word, F_OK) != 0)
            return fail("%s has no parameter '%.*s'; see cltensor run %s --help", op->name,
                        (int)name_length, word, op->name);
        const int param = is_named ? named_param : next_position;
        const char *value = is_named ? word + name_length + 1 : word;
        if (param < op->param_count && op->params[param].accepts == CLT_ARG_LIST) {
            list_items[item_count++] = value;
            next_position = param;
            continue;
        }
        if (param >= op->param_count || (!is_named && op->params[param].keyword_only))
            return fail("%s: '%s' is one argument too many; see cltensor run %s --help", op->name,
                        value, op->name);
        if (texts[param])
            return fail("%s: %s is given twice", op->name, op->params[param].name);
        texts[param] = value;
        if (!is_named)
            next_position++;
    }
    return true;
}

static bool read_flag(bool *flag, const char *text) {
    clt_scalar scalar;
    const bool valid =
        read_scalar(&scalar, text) && scalar.kind != CLT_SCALAR_FLOAT && scalar.u <= 1;
    *flag = valid && scalar.u;
    return valid;
}

/* Reads a flag, an integer, a number or a list of either, and prints nothing if the text is none
 * of those. A number that is given for a tensor stays a scalar until numbers_to_tensors. */
static bool read_plain_value(clt_arg *arg, unsigned accepts, const char *text) {
    int64_t *list = NULL;
    double *floats = NULL;
    if ((accepts & CLT_ARG_INT) && read_integer(&arg->integer, text)) {
        arg->kind = CLT_ARG_INT;
    } else if ((accepts & CLT_ARG_BOOL) && read_flag(&arg->flag, text)) {
        arg->kind = CLT_ARG_BOOL;
    } else if ((accepts & CLT_ARG_INTS) && *text &&
               read_list(&list, &arg->ints.count, text, ',', accepts & CLT_ACCEPTS_NONE_ITEMS)) {
        arg->kind = CLT_ARG_INTS;
        arg->ints.values = list;
    } else if ((accepts & (CLT_ARG_SCALAR | CLT_ARG_TENSOR)) && read_scalar(&arg->scalar, text)) {
        arg->kind = CLT_ARG_SCALAR;
    } else if ((accepts & CLT_ARG_FLOATS) && read_floats(&floats, &arg->floats.count, text)) {
        arg->kind = CLT_ARG_FLOATS;
        arg->floats.values = floats;
    }
    return arg->kind != CLT_ARG_ABSENT;
}

static bool load_input(clt_tensor **tensor, op_call *call, clt_context *context, const char *path) {
    call->inputs[call->input_count++] = path;
    return succeeded(clt_load(tensor, context, path));
}

static bool read_tensor(clt_arg *arg, op_call *call, clt_context *context, const char *text,
                        uint64_t seed) {
    clt_tensor *tensor = NULL;
    int64_t *list = NULL;
    size_t count = 0;
    bool made = false;
    if (strncmp(text, "random:", 7) == 0)
        made = make_random(&tensor, context, text + 7, seed);
    else if (*text && access(text, F_OK) != 0 && read_list(&list, &count, text, ',', false))
        made = succeeded(
            clt_from_data(&tensor, context, CLT_INT64, 1, &(int64_t){(int64_t)count}, list));
    else
        made = load_input(&tensor, call, context, text);
    free(list);
    *arg = clt_tensor_arg(tensor);
    return made;
}

/* Reads a list of tensors and numbers. `texts` ends with NULL. */
static bool read_items(clt_arg *arg, op_call *call, clt_context *context, const char *const *texts,
                       uint64_t seed) {
    size_t count = 0;
    while (texts[count])
        count++;
    clt_arg *items = calloc(count + 1, sizeof *items);
    if (!items)
        return fail("out of memory");
    *arg = (clt_arg){CLT_ARG_LIST, .list = {count, items}};
    for (size_t i = 0; i < count; i++) {
        if (strcasecmp(texts[i], "none") == 0)
            continue;
        if (!read_plain_value(&items[i], CLT_ARG_SCALAR, texts[i]) &&
            !read_tensor(&items[i], call, context, texts[i], seed + (i << 32)))
            return false;
    }
    return true;
}

static bool is_long_integer(const char *text) {
    return strlen(text) > 18 && text[strspn(text, "+-0123456789")] == '\0';
}

/* `text` is NULL if the command line has no word for the parameter. */
static bool read_argument(op_call *call, int position, clt_context *context, const char *text,
                          uint64_t seed) {
    const clt_param *param = &call->op->params[position];
    clt_arg *arg = &call->args[position];
    if (!is_required(param) && (!text || strcasecmp(text, "none") == 0))
        return true;
    if (!text)
        return fail("%s: %s is missing; see cltensor run %s --help", call->op->name, param->name,
                    call->op->name);
    if (read_plain_value(arg, param->accepts, text))
        return true;
    if (param->accepts & CLT_ARG_TEXT)
        return succeeded(clt_arg_copy(arg, &(clt_arg){CLT_ARG_TEXT, .text = text}, NULL, NULL));
    if (param->accepts & CLT_ARG_DTYPE) {
        arg->kind = CLT_ARG_DTYPE;
        return succeeded(clt_dtype_from_name(&arg->dtype, text));
    }
    if (is_long_integer(text))
        return fail("%s: %s is %s, which does not fit 64 bits", call->op->name, param->name, text);
    if (!(param->accepts & CLT_ARG_TENSOR))
        return fail("%s: %s must be %s, not '%s'", call->op->name, param->name,
                    clt_arg_kinds_text(param->accepts), text);
    return read_tensor(arg, call, context, text, seed);
}

static clt_dtype dtype_for_number(clt_scalar number, clt_dtype float_dtype) {
    if (number.kind == CLT_SCALAR_FLOAT)
        return float_dtype;
    return number.kind == CLT_SCALAR_BOOL ? CLT_BOOL : CLT_INT64;
}

/* Makes a 0-dim tensor of each number that was given where the op takes only a tensor. Its dtype is
 * the one that torch.tensor picks, except that a float is float64 if another argument is. */
static bool numbers_to_tensors(op_call *call, clt_context *context) {
    clt_dtype float_dtype = CLT_FLOAT32;
    for (int i = 0; i < call->op->param_count; i++) {
        if (call->args[i].kind == CLT_ARG_TENSOR &&
            clt_dtype_of(call->args[i].tensor) == CLT_FLOAT64)
            float_dtype = CLT_FLOAT64;
    }
    for (int i = 0; i < call->op->param_count; i++) {
        clt_arg *arg = &call->args[i];
        if (arg->kind != CLT_ARG_SCALAR || (call->op->params[i].accepts & CLT_ARG_SCALAR))
            continue;
        const clt_dtype dtype = dtype_for_number(arg->scalar, float_dtype);
        clt_tensor *tensor = NULL;
        if (!succeeded(clt_full(&tensor, context, dtype, 0, NULL, arg->scalar)))
            return false;
        *arg = (clt_arg){CLT_ARG_TENSOR, .tensor = tensor};
    }
    return true;
}

static bool read_arguments(op_call *call, clt_context *context, const char *const *texts,
                           const char *const *list_items, uint64_t seed, bool takes_shape) {
    bool valid = !takes_shape || make_model(&call->args[0], context, call->op, texts[0]);
    for (int i = takes_shape ? 1 : 0; valid && i < call->op->param_count; i++) {
        const uint64_t param_seed = seed * CLT_MAX_PARAMS + i;
        if (call->op->params[i].accepts == CLT_ARG_LIST)
            valid = read_items(&call->args[i], call, context, list_items, param_seed);
        else
            valid = read_argument(call, i, context, texts[i], param_seed);
    }
    return valid;
}

bool parse_call(op_call *call, clt_context *context, int word_count, const char *const *words,
                uint64_t seed) {
    *call = (op_call){0};
    if (word_count == 0)
        return fail("name an op; cltensor run --help lists them");
    call->op = find_op(words[0]);
    if (!call->op)
        return fail("unknown op '%s'; cltensor run --help lists them", words[0]);
    const char *texts[CLT_MAX_PARAMS] = {0};
    const char **list_items = calloc((size_t)word_count + 1, sizeof *list_items);
    call->inputs = calloc((size_t)word_count + 1, sizeof *call->inputs);
    if (!list_items || !call->inputs) {
        free(list_items);
        return fail("out of memory");
    }
    const bool takes_shape = strcmp(words[0], call->op->name) != 0;
    const bool parsed = assign_words(texts, list_items, call->op, word_count - 1, words + 1) &&
                        read_arguments(call, context, texts, list_items, seed, takes_shape) &&
                        numbers_to_tensors(call, context) &&
                        succeeded(clt_place_numbers(call->args, call->op, context));
    free(list_items);
    return parsed;
}

static clt_status copy_to_context(clt_tensor **copy, const clt_tensor *tensor, void *context) {
    return clt_to_context(copy, tensor, context);
}

bool copy_call(op_call *copy, const op_call *call, clt_context *context) {
    *copy = (op_call){.op = call->op};
    for (int i = 0; i < call->op->param_count; i++) {
        if (!succeeded(clt_arg_copy(&copy->args[i], &call->args[i], copy_to_context, context)))
            return false;
    }
    return true;
}

void free_call(op_call *call) {
    for (int i = 0; i < CLT_MAX_PARAMS; i++)
        clt_arg_release(&call->args[i]);
    free(call->inputs);
    *call = (op_call){0};
}
