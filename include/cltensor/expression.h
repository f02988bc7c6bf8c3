/* Fusion: a formula of elementwise ops that runs as one pass, with the same bits as its steps would
 * give one by one. docs/fusion.md has the syntax and the limits.
 *
 *     clt_expression_parse(&blend, "a, b, weight: a + (b - a) * weight");
 *     clt_expression_run(&out, blend, 3, (clt_arg[]){clt_tensor_arg(a), clt_tensor_arg(b),
 *                                                    clt_scalar_arg(clt_float(0.3))});
 *
 * An expression belongs to no context. Once it is built, threads may run it at once. */
#ifndef CLTENSOR_EXPRESSION_H
#define CLTENSOR_EXPRESSION_H

#include <cltensor/op_table.h>

/* The most inputs, constants and ops in one expression. It has at most CLT_MAX_OUTS results. */
#define CLT_MAX_NODES 1024

typedef struct clt_expression clt_expression;

CLT_API clt_status clt_expression_parse(clt_expression **expression, const char *formula);

/* Accepts NULL. */
CLT_API void clt_expression_release(clt_expression *expression);

/* Each input is a tensor or a number. outs has an entry for each result, which works as `out` does
 * in ops.h. */
CLT_API clt_status clt_expression_run(clt_tensor **outs, const clt_expression *expression,
                                      size_t input_count, const clt_arg *inputs);

/* Parses the formula and runs it. Parsing takes about a microsecond for each op. */
CLT_API clt_status clt_fused(clt_tensor **outs, const char *formula, size_t input_count,
                             const clt_arg *inputs);

/* The rest build an expression a node at a time, for a program that has no formula to hand. */
typedef int clt_node;
#define CLT_NO_NODE (-1)

CLT_API clt_status clt_expression_new(clt_expression **expression);

/* The next input. */
CLT_API clt_status clt_expression_input(clt_node *node, clt_expression *expression);

/* A number, a dtype or text. */
CLT_API clt_status clt_expression_constant(clt_node *node, clt_expression *expression,
                                           clt_arg value);

/* op is elementwise, or is "to". args has a node for each parameter, or CLT_NO_NODE for its
 * default. */
CLT_API clt_status clt_expression_apply(clt_node *node, clt_expression *expression,
                                        const clt_op *op, const clt_node *args);

/* Makes the node the next result. */
CLT_API clt_status clt_expression_result(clt_expression *expression, clt_node node);

#endif
