/* Turns words into a call of an op. */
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

/* Gives each parameter its word, without any NAME=. A list of tensors takes all the words from its
 * place on that have no name; those go to `listed`, which ends with NULL. */
static bool assign_words(const char **texts, const char **listed, const clt_op *op, int count,
                         const char *const *words) {
    int position = 0;
    for (int i = 0; i < count; i++) {
        const char *word = words[i];
        const size_t length = strspn(word, "abcdefghijklmnopqrstuvwxyz_01");
        const bool named = length > 0 && word[length] == '=';
        int param = named ? find_param(op, word, length) : -1;
        if (param >= 0)
            word += length + 1;
        else if (named && access(word, F_OK) != 0) /* lr=0.1/x.npy is a file if it exists */
            return fail("%s has no parameter '%.*s'; see cltensor run %s --help", op->name,
                        (int)length, word, op->name);
        else
            param = position++;
        if (param < op->param_count && op->params[param].accepts == CLT_ARG_LIST) {
            *listed++ = word;
            position = param;
            continue;
        }
        if (param >= op->param_count || (word == words[i] && op->params[param].keyword_only))
            return fail("%s: '%s' is one argument too many; see cltensor run %s --help", op->name,
                        word, op->name);
        if (texts[param])
            return fail("%s: %s is given twice", op->name, op->params[param].name);
        texts[param] = word;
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

/* Any kind of value but a tensor. A number that must be a tensor stays a scalar for now. */
static bool read_plain_value(clt_arg *arg, unsigned accepts, const char *text) {
    int64_t *list = NULL;
    if ((accepts & CLT_ARG_BOOL) && read_flag(&arg->flag, text)) {
        arg->kind = CLT_ARG_BOOL;
    } else if ((accepts & CLT_ARG_INT) && read_integer(&arg->integer, text)) {
        arg->kind = CLT_ARG_INT;
    } else if ((accepts & CLT_ARG_INTS) && *text &&
               read_list(&list, &arg->ints.count, text, ',', accepts & CLT_ACCEPTS_NONE_ITEMS)) {
        arg->kind = CLT_ARG_INTS;
        arg->ints.values = list;
    } else if ((accepts & (CLT_ARG_SCALAR | CLT_ARG_TENSOR)) && read_scalar(&arg->scalar, text)) {
        arg->kind = CLT_ARG_SCALAR;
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
        if (!read_plain_value(&items[i], CLT_ARG_SCALAR, texts[i]) &&
            !read_tensor(&items[i], call, context, texts[i], seed + (i << 32)))
            return false;
    }
    return true;
}

static bool read_value(op_call *call, int number, clt_context *context, const char *text,
                       uint64_t seed) {
    const clt_param *param = &call->op->params[number];
    clt_arg *arg = &call->args[number];
    if (!text || (param->default_text && strcasecmp(text, "none") == 0))
        return param->default_text || fail("%s: %s is missing; see cltensor run %s --help",
                                           call->op->name, param->name, call->op->name);
    if (read_plain_value(arg, param->accepts, text))
        return true;
    if (param->accepts & CLT_ARG_TEXT)
        return succeeded(clt_arg_copy(arg, &(clt_arg){CLT_ARG_TEXT, .text = text}, NULL, NULL));
    if (param->accepts & CLT_ARG_DTYPE) {
        arg->kind = CLT_ARG_DTYPE;
        return succeeded(clt_dtype_from_name(&arg->dtype, text));
    }
    if (*text && !text[strspn(text, "+-0123456789")] && strlen(text) > 18)
        return fail("%s: %s is %s, which does not fit 64 bits", call->op->name, param->name, text);
    if (!(param->accepts & CLT_ARG_TENSOR))
        return fail("%s: %s must be %s, not '%s'", call->op->name, param->name,
                    clt_arg_kinds_text(param->accepts), text);
    return read_tensor(arg, call, context, text, seed);
}

/* As torch.tensor would, except that a float keeps its precision beside a float64 tensor. */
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
        const clt_dtype dtype = arg->scalar.kind == CLT_SCALAR_FLOAT  ? float_dtype
                                : arg->scalar.kind == CLT_SCALAR_BOOL ? CLT_BOOL
                                                                      : CLT_INT64;
        clt_tensor *tensor = NULL;
        if (!succeeded(clt_full(&tensor, context, dtype, 0, NULL, arg->scalar)))
            return false;
        *arg = (clt_arg){CLT_ARG_TENSOR, .tensor = tensor};
    }
    return true;
}

bool parse_call(op_call *call, clt_context *context, int word_count, const char *const *words,
                uint64_t seed) {
    *call = (op_call){.op = word_count ? clt_op_find(words[0]) : NULL};
    if (!call->op)
        return word_count ? fail("unknown op '%s'; cltensor run --help lists them", words[0])
                          : fail("name an op; cltensor run --help lists them");
    const char *texts[CLT_MAX_PARAMS] = {0};
    const char **listed = calloc((size_t)word_count + 1, sizeof *listed);
    call->inputs = calloc((size_t)word_count + 1, sizeof *call->inputs);
    bool read = listed && call->inputs
                    ? assign_words(texts, listed, call->op, word_count - 1, words + 1)
                    : fail("out of memory");
    for (int i = 0; read && i < call->op->param_count; i++) {
        const uint64_t own_seed = seed * CLT_MAX_PARAMS + i;
        read = call->op->params[i].accepts == CLT_ARG_LIST
                   ? read_items(&call->args[i], call, context, listed, own_seed)
                   : read_value(call, i, context, texts[i], own_seed);
    }
    free(listed);
    return read && numbers_to_tensors(call, context) &&
           succeeded(clt_place_numbers(call->args, call->op, context));
}

static clt_status move_tensor(clt_tensor **twin, const clt_tensor *tensor, void *context) {
    return clt_to_context(twin, tensor, context);
}

bool copy_call(op_call *copy, const op_call *call, clt_context *context) {
    *copy = (op_call){.op = call->op};
    for (int i = 0; i < call->op->param_count; i++) {
        if (!succeeded(clt_arg_copy(&copy->args[i], &call->args[i], move_tensor, context)))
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
