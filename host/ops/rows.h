/* Shorthand for the files that write rows of the op table, and for their typed functions. */
#ifndef CLT_OPS_ROWS_H
#define CLT_OPS_ROWS_H

#include "ops/op.h"

#define TENSOR_KIND CLT_ARG_TENSOR
#define NUMBER_KIND CLT_ARG_SCALAR
#define INT_KIND CLT_ARG_INT
#define LIST_KIND CLT_ARG_INTS

/* clang-format off */

/* PARAM(name, ROLE, kinds), and then any of the fields below. With none, it is required. */
#define PARAM(text, own_role, ...) {.name = text, .role = CLT_ROLE_##own_role, .accepts = __VA_ARGS__}

#define DEFAULT_NONE        .default_text = "None"
#define DEFAULT_TRUE        .default_text = "True", .default_value = {CLT_ARG_BOOL, .flag = true}
#define DEFAULT_FALSE       .default_text = "False", .default_value = {CLT_ARG_BOOL, .flag = false}
#define DEFAULT_INT(value)  .default_text = #value, .default_value = {CLT_ARG_INT, .integer = value}
#define DEFAULT_TEXT(value) .default_text = "'" value "'", .default_value = {CLT_ARG_TEXT, .text = value}
#define DEFAULT_WHOLE_NUMBER(value) \
    .default_text = #value, .default_value = {CLT_ARG_SCALAR, .scalar = {CLT_SCALAR_INT, .i = value}}
#define DEFAULT_FLOAT(value) \
    .default_text = #value, .default_value = {CLT_ARG_SCALAR, .scalar = {CLT_SCALAR_FLOAT, .f = value}}
#define KEYWORD_ONLY        .keyword_only = true
#define CHOICES(...)        .choices = (const char *const[]){__VA_ARGS__, NULL}

/* The parameters that many ops have. */
#define INPUT               PARAM("input", OPERAND, TENSOR_KIND)
#define DIM                 PARAM("dim", DIM, INT_KIND)
#define DIM_OR(value)       PARAM("dim", DIM, INT_KIND, DEFAULT_INT(value))
#define FLAG(name, usual)   PARAM(name, OPTION, CLT_ARG_BOOL, usual)

/* A row is {OP(...), &logic, which}. After its family come PARAMS, and any more fields of clt_op. */
#define OP(text, own_summary, own_family, ...) \
    {.name = text, .summary = own_summary, .family = CLT_FAMILY_##own_family, __VA_ARGS__}
#define PARAMS(...) .param_count = sizeof((clt_param[]){__VA_ARGS__}) / sizeof(clt_param), \
                    .params = (const clt_param[]){__VA_ARGS__}
#define OUTS(count) .out_count = count

#define ROWS(array) {array, sizeof(array) / sizeof *(array)}

/* clang-format on */

static inline clt_arg clt_int_arg(int64_t integer) {
    return (clt_arg){CLT_ARG_INT, .integer = integer};
}

static inline clt_arg clt_ints_arg(size_t count, const int64_t *values) {
    return (clt_arg){CLT_ARG_INTS, .ints = {count, values}};
}

static inline clt_arg clt_flag_arg(bool flag) {
    return (clt_arg){CLT_ARG_BOOL, .flag = flag};
}

/* Absent if the tensor is NULL. */
static inline clt_arg clt_optional_tensor_arg(const clt_tensor *tensor) {
    return (clt_arg){tensor ? CLT_ARG_TENSOR : CLT_ARG_ABSENT, .tensor = tensor};
}

#endif
