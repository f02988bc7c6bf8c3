/* The op table, which is the rows of each family in turn. */
#include "ops/op.h"

#include <string.h>

/* Each is defined in the rows.c of its folder. */
extern const clt_op_rows clt_elementwise_rows, clt_fused_rows, clt_reduction_rows, clt_select_rows,
    clt_norm_rows, clt_pool_rows, clt_index_rows, clt_view_rows;
extern const clt_op_rows clt_product_rows, clt_attention_rows;

static const clt_op_rows *const families[] = {&clt_elementwise_rows,
                                              &clt_fused_rows,
                                              &clt_reduction_rows,
                                              &clt_select_rows,
                                              &clt_norm_rows,
                                              &clt_product_rows,
                                              &clt_attention_rows,
                                              &clt_pool_rows,
                                              &clt_index_rows,
                                              &clt_view_rows,
                                              NULL};

size_t clt_op_count(void) {
    size_t count = 0;
    for (const clt_op_rows *const *family = families; *family; family++)
        count += (*family)->count;
    return count;
}

const clt_op *clt_op_at(size_t index) {
    for (const clt_op_rows *const *family = families; *family; family++) {
        if (index < (*family)->count)
            return &(*family)->rows[index].op;
        index -= (*family)->count;
    }
    return NULL;
}

const clt_op *clt_op_find(const char *name) {
    const clt_op *op = NULL;
    for (size_t i = 0; name && (op = clt_op_at(i)); i++) {
        if (strcmp(name, op->name) == 0)
            break;
    }
    return op;
}

static int param_named(const clt_op *op, const char *name) {
    for (int i = 0; op && name && i < op->param_count; i++) {
        const clt_param *param = &op->params[i];
        if (strcmp(name, param->name) == 0 || (param->alias && strcmp(name, param->alias) == 0))
            return i;
    }
    return -1;
}

int clt_op_param_index(const clt_op *op, const char *name) {
    /* Every op takes NumPy's names for these parameters, as in PyTorch. */
    static const char *const synonyms[][2] = {{"axis", "dim"}, {"keepdims", "keepdim"}};
    int index = param_named(op, name);
    for (size_t i = 0; index < 0 && name && i < sizeof synonyms / sizeof *synonyms; i++) {
        if (strcmp(name, synonyms[i][0]) == 0)
            index = param_named(op, synonyms[i][1]);
    }
    return index;
}
