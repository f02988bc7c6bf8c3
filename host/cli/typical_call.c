/* A large, ordinary call of any op, put together from the roles of its parameters. cltensor bench
 * times it when it is given an op's name and no arguments. */
#include "cli.h"

#include <string.h>

static bool has_channels(const clt_op *op) {
    bool has = false;
    for (int i = 0; i < op->param_count; i++)
        has |= op->params[i].role == CLT_ROLE_PER_CHANNEL;
    return has;
}

/* Ops without windows or channels get a matrix of 4096 rows of 1024, and work along its rows. */
static const char *typical_input(const clt_op *op) {
    static const char *const by_window_rank[] = {
        "random:float32:4096x1024", "random:float32:8x64x8192", "random:float32:8x64x112x112",
        "random:float32:4x32x32x32x32"};
    if (has_channels(op))
        return "random:float32:4x1024x32x32";
    return op->window_rank < LENGTH_OF(by_window_rank) ? by_window_rank[op->window_rank] : NULL;
}

/* Square matrices fit together in any order. A convolution keeps the typical input's channels. */
static const char *typical_factor(const clt_op *op, clt_role role) {
    if (op->family == CLT_FAMILY_PRODUCT)
        return strstr(op->name, "bmm") ? "random:float32:16x256x256" : "random:float32:1024x1024";
    if (role == CLT_ROLE_OPERAND)
        return typical_input(op);
    return op->window_rank == 1 ? "random:float32:64x64x3" : "random:float32:64x64x3x3";
}

/* Returns the argument as the command line takes it, or NULL if the role has no typical value. */
static const char *typical_value(const clt_op *op, const clt_param *param) {
    if (op->family == CLT_FAMILY_ATTENTION)
        return "random:float32:1x12x512x64";
    if (op->family == CLT_FAMILY_PRODUCT || op->family == CLT_FAMILY_CONVOLUTION)
        return typical_factor(op, param->role);
    switch (param->role) {
    case CLT_ROLE_OPERAND:
        return typical_input(op);
    case CLT_ROLE_MASK:
        return "random:bool:4096x1024";
    case CLT_ROLE_WEIGHTS:
    case CLT_ROLE_SLOPES:
    case CLT_ROLE_PER_CHANNEL:
        return "random:float32:1024";
    case CLT_ROLE_LAST_SIZES:
        return "1024";
    case CLT_ROLE_DIM:
        return "-1";
    case CLT_ROLE_COUNT:
    case CLT_ROLE_GROUP_COUNT:
    case CLT_ROLE_OUTPUT_SIZE:
        return "8";
    case CLT_ROLE_WINDOW_SIZE:
    case CLT_ROLE_EXPONENT:
    case CLT_ROLE_FILL_VALUE:
        return "2";
    case CLT_ROLE_BOUND:
        return param == &op->params[1] ? "0" : "100";
    case CLT_ROLE_PADDING:
        return "1,1";
    default:
        return NULL;
    }
}

static bool gets_typical_value(const clt_op *op, const clt_param *param) {
    if (param->role == CLT_ROLE_PER_CHANNEL) /* instance_norm would update running statistics */
        return clt_op_param_index(op, "use_input_stats") < 0;
    return is_required(param) || param->role == CLT_ROLE_OPERAND ||
           param->role == CLT_ROLE_WEIGHTS || param->role == CLT_ROLE_DIM;
}

bool make_typical_call(op_call *call, clt_context *context, const clt_op *op, uint64_t seed) {
    char texts[CLT_MAX_PARAMS][96];
    const char *words[1 + CLT_MAX_PARAMS] = {op->name};
    int word_count = 1;
    for (int i = 0; i < op->param_count; i++) {
        const clt_param *param = &op->params[i];
        if (!gets_typical_value(op, param))
            continue;
        const char *value = typical_value(op, param);
        if (!value)
            return fail("%s has no typical %s; give the op's arguments, as for cltensor run",
                        op->name, param->name);
        snprintf(texts[i], sizeof texts[i], "%s=%s", param->name, value);
        words[word_count++] = texts[i];
    }
    return parse_call(call, context, word_count, words, seed);
}
