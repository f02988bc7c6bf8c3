/* Every op as data, for callers that choose ops at run time: the command line, bindings, tests. */
#ifndef CLTENSOR_OP_TABLE_H
#define CLTENSOR_OP_TABLE_H

#include <cltensor/views.h>

#define CLT_MAX_PARAMS 8
#define CLT_MAX_OUTS 2

/* Bits, so that a parameter can accept several. */
typedef enum {
    CLT_ARG_ABSENT = 0,
    CLT_ARG_TENSOR = 1,
    CLT_ARG_SCALAR = 2, /* any number */
    CLT_ARG_INT = 4,
    CLT_ARG_BOOL = 8,
    CLT_ARG_INTS = 16,
    CLT_ARG_DTYPE = 32
} clt_arg_kind;

/* A parameter's kinds in words, such as "a tensor or a number". */
CLT_API const char *clt_arg_kinds_text(unsigned kinds);

typedef struct {
    clt_arg_kind kind;
    union {
        const clt_tensor *tensor;
        clt_scalar scalar;
        int64_t integer;
        bool flag;
        struct {
            size_t count;
            const int64_t *values;
        } ints;
        clt_dtype dtype;
    };
} clt_arg;

typedef struct {
    const char *name;
    unsigned accepts;         /* clt_arg_kind bits */
    const char *default_text; /* as Python writes it; NULL if the parameter is required */
    bool keyword_only;
    const char *alias; /* PyTorch's other name for it, or NULL */
} clt_param;

typedef enum {
    CLT_FAMILY_ELEMENTWISE, /* one result; takes an out */
    CLT_FAMILY_POOL,        /* values, then indices if asked for; takes outs */
    CLT_FAMILY_SPLIT,       /* any number of views */
    CLT_FAMILY_VIEW,        /* one result: a view of the input, or a copy if none will do */
    CLT_FAMILY_IN_PLACE     /* writes to its input; the one result is a view of that */
} clt_op_family;

typedef struct {
    const char *name;
    const char *summary;
    clt_op_family family;
    int param_count;
    const clt_param *params;
} clt_op;

CLT_API size_t clt_op_count(void);

/* NULL if there is no such op. */
CLT_API const clt_op *clt_op_at(size_t index);
CLT_API const clt_op *clt_op_find(const char *name);

/* The position of the parameter with this name or alias, or -1. */
CLT_API int clt_op_param_index(const clt_op *op, const char *name);

/* Runs an op of the table. args has one entry per parameter; CLT_ARG_ABSENT takes the default.
 * outs is NULL, or CLT_MAX_OUTS entries, each a tensor to write into or NULL. On success results
 * has one item per result, which is NULL where an out received it. */
CLT_API clt_status clt_call(clt_tensor_list *results, const clt_op *op, const clt_arg *args,
                            clt_tensor *const *outs);

/* Runs the op once, discards its results and waits, so that later calls with these dtypes and
 * layouts find their tuned kernel compiled. */
CLT_API clt_status clt_warm_up(const clt_op *op, const clt_arg *args);

#endif
