/* Attention. ops.h has the conventions. */
#ifndef CLTENSOR_ATTENTION_H
#define CLTENSOR_ATTENTION_H

#include <cltensor/tensor.h>

/* Zeros are the defaults. */
typedef struct {
    /* It broadcasts to (..., L, S). A bool mask is true where a query may see a key. A float mask
     * is added to the scores, and is float32 or of the query's dtype. */
    const clt_tensor *attn_mask;
    bool is_causal;   /* query i sees only keys 0 to i */
    clt_scalar scale; /* of the scores; clt_none() stands for 1 / sqrt(E) */
    bool enable_gqa;  /* along dim -3, groups of the query's heads share a head of key and value */
} clt_attention_params;

/* softmax(query @ key^T * scale + mask) @ value, where query is (..., L, E), key is (..., S, E) and
 * value is (..., S, Ev). The three have one float dtype, and their leading dims broadcast. A query
 * that sees no key gets zeros. params may be NULL. */
CLT_API clt_status clt_scaled_dot_product_attention(clt_tensor **out, const clt_tensor *query,
                                                    const clt_tensor *key, const clt_tensor *value,
                                                    const clt_attention_params *params);

#endif
