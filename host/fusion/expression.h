/* An expression's parts. A node's args come before it. */
#ifndef CLT_FUSION_EXPRESSION_H
#define CLT_FUSION_EXPRESSION_H

#include "ops/elementwise/ops.h"

#include <cltensor/expression.h>

typedef struct {
    const clt_op *op; /* NULL for an input or a constant */
    clt_node args[CLT_MAX_TERMS];
    clt_arg constant; /* owned; absent for an input */
} clt_node_parts;

struct clt_expression {
    int count;
    int capacity;
    clt_node_parts *nodes;
    int input_count;
    int result_count;
    clt_node results[CLT_MAX_OUTS];
};

static inline bool clt_is_cast(const clt_op *op) {
    return op->family != CLT_FAMILY_ELEMENTWISE;
}

/* Does the work of clt_expression_run, once its arguments are checked. It is in evaluate.c. */
clt_status clt_evaluate(clt_tensor **outs, const clt_expression *expression, const clt_arg *inputs);

/* formula_text.c: a formula that parses to the same expression. The caller frees it. */
clt_status clt_formula_of(char **formula, const clt_expression *expression);

#endif
