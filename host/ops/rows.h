/* Shorthand for the files that write rows of the op table, and for their typed functions. */
#ifndef CLT_OPS_ROWS_H
#define CLT_OPS_ROWS_H

#include "ops/op_table.h"

/* clang-format off */
#define REQUIRED(name, kinds)       {name, kinds, NULL, false, NULL, NULL}
#define ALIASED(name, kinds, alias) {name, kinds, NULL, false, alias, NULL}
#define OPTIONAL(name, kinds, text) {name, kinds, text, false, NULL, NULL}
#define KEYWORD(name, kinds, text)  {name, kinds, text, true, NULL, NULL}
#define CHOICE(name, text, keyword_only, ...)                                                      \
    {name, CLT_ARG_TEXT, text, keyword_only, NULL, (const char *const[]){__VA_ARGS__, NULL}}

#define INT          CLT_ARG_INT
#define INTS         CLT_ARG_INTS
#define INT_OR_INTS  (CLT_ARG_INT | CLT_ARG_INTS)
#define TENSOR(name) REQUIRED(name, CLT_ARG_TENSOR)
#define INPUT        TENSOR("input")
#define DIM          OPTIONAL("dim", INT, "0")

#define ROW(name, summary, family, outs, computes, call, which, ...)                               \
    {{name, summary, CLT_FAMILY_##family, sizeof((clt_param[]){__VA_ARGS__}) / sizeof(clt_param),  \
      (const clt_param[]){__VA_ARGS__}, outs}, computes, call, which}
#define ROWS(array) {array, sizeof(array) / sizeof *(array)}
/* clang-format on */

static inline int64_t clt_integer_or(const clt_arg *arg, int64_t absent) {
    return arg->kind == CLT_ARG_ABSENT ? absent : arg->integer;
}

static inline bool clt_flag_or(const clt_arg *arg, bool absent) {
    return arg->kind == CLT_ARG_ABSENT ? absent : arg->flag;
}

static inline clt_arg clt_int_arg(int64_t integer) {
    return (clt_arg){CLT_ARG_INT, .integer = integer};
}

static inline clt_arg clt_ints_arg(size_t count, const int64_t *values) {
    return (clt_arg){CLT_ARG_INTS, .ints = {count, values}};
}

static inline clt_arg clt_flag_arg(bool flag) {
    return (clt_arg){CLT_ARG_BOOL, .flag = flag};
}

#endif
