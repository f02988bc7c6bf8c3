/* The op table's row for attention, and its typed function. */
#include "ops/rows.h"
#include "ops/attention/attention.h"

/* clang-format off */
static const clt_op_row rows[] = {
    {OP("scaled_dot_product_attention", "For each query, the values weighted by the softmax of its products with the keys", ATTENTION,
        PARAMS(PARAM("query", OPERAND, TENSOR_KIND), PARAM("key", OPERAND, TENSOR_KIND),
               PARAM("value", OPERAND, TENSOR_KIND),
               PARAM("attn_mask", MASK, TENSOR_KIND, DEFAULT_NONE),
               PARAM("dropout_p", PROBABILITY, NUMBER_KIND, DEFAULT_FLOAT(0.0)),
               FLAG("is_causal", DEFAULT_FALSE),
               PARAM("scale", FACTOR, NUMBER_KIND, DEFAULT_NONE, KEYWORD_ONLY),
               PARAM("enable_gqa", OPTION, CLT_ARG_BOOL, DEFAULT_FALSE, KEYWORD_ONLY)), OUTS(1)),
     &clt_attention_logic},
};
/* clang-format on */

const clt_op_rows clt_attention_rows = ROWS(rows);

clt_status clt_scaled_dot_product_attention(clt_tensor **out, const clt_tensor *query,
                                            const clt_tensor *key, const clt_tensor *value,
                                            const clt_attention_params *params) {
    const clt_attention_params given = params ? *params : (clt_attention_params){0};
    const clt_arg args[] = {clt_tensor_arg(query),
                            clt_tensor_arg(key),
                            clt_tensor_arg(value),
                            clt_optional_tensor_arg(given.attn_mask),
                            {CLT_ARG_ABSENT},
                            clt_flag_arg(given.is_causal),
                            clt_scalar_arg(given.scale),
                            clt_flag_arg(given.enable_gqa)};
    return clt_call_row(&rows[0], out, NULL, args);
}
