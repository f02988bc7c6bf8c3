/* Every op as data, for callers that choose ops at run time: the command line, bindings, tests. */
#ifndef CLTENSOR_OP_TABLE_H
#define CLTENSOR_OP_TABLE_H

#include <cltensor/views.h>

#define CLT_MAX_PARAMS 8
#define CLT_MAX_OUTS 8

/* Bits, so that a parameter can accept several. */
typedef enum {
    CLT_ARG_ABSENT = 0,
    CLT_ARG_TENSOR = 1,
    CLT_ARG_SCALAR = 2, /* any number */
    CLT_ARG_INT = 4,
    CLT_ARG_BOOL = 8,
    CLT_ARG_INTS = 16,
    CLT_ARG_DTYPE = 32,
    CLT_ARG_TEXT = 64,
    CLT_ARG_LIST = 128 /* of tensors; a fused expression takes numbers too */
} clt_arg_kind;

/* A bit beside CLT_ARG_INTS among a parameter's kinds: the list may hold None, which is passed as
 * pooling.h's CLT_KEEP_SIZE. */
#define CLT_ACCEPTS_NONE_ITEMS 256U

/* A parameter's kinds in words, such as "a tensor or a number". */
CLT_API const char *clt_arg_kinds_text(unsigned kinds);

typedef struct clt_arg {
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
        const char *text;
        struct {
            size_t count;
            const struct clt_arg *items;
        } list;
    };
} clt_arg;

static inline clt_arg clt_tensor_arg(const clt_tensor *tensor) {
    clt_arg arg = {CLT_ARG_TENSOR, {tensor}};
    return arg;
}

/* clt_none() gives an absent argument. */
static inline clt_arg clt_scalar_arg(clt_scalar scalar) {
    clt_arg arg = {scalar.kind ? CLT_ARG_SCALAR : CLT_ARG_ABSENT, {NULL}};
    arg.scalar = scalar;
    return arg;
}

/* A copy that owns all that it points to, with twin(..., state) in place of each tensor. Release it
 * whether or not this succeeds. */
typedef clt_status clt_twin_maker(clt_tensor **twin, const clt_tensor *tensor, void *state);
CLT_API clt_status clt_arg_copy(clt_arg *copy, const clt_arg *arg, clt_twin_maker *twin,
                                void *state);

/* Releases an argument's tensors, frees its lists and its text, and leaves it absent. */
CLT_API void clt_arg_release(clt_arg *arg);

typedef struct {
    const char *name;
    unsigned accepts;         /* clt_arg_kind bits */
    const char *default_text; /* as Python writes it; NULL if the parameter is required */
    bool keyword_only;
    const char *alias;          /* PyTorch's other name for it, or NULL */
    const char *const *choices; /* the texts that it takes, up to a NULL; NULL if it takes any */
} clt_param;

typedef enum {
    CLT_FAMILY_ELEMENTWISE, /* one result; can be fused */
    CLT_FAMILY_POOL,        /* values, then indices if asked for */
    CLT_FAMILY_SPLIT,       /* any number of views */
    CLT_FAMILY_VIEW,        /* one result: a view of the input, or a copy if none will do */
    CLT_FAMILY_IN_PLACE,    /* writes to its input; the one result is a view of that */
    CLT_FAMILY_REDUCTION,   /* along dims: values, indices, or both */
    CLT_FAMILY_MOVEMENT,    /* one result, put together from the inputs' elements or positions */
    CLT_FAMILY_FUSED        /* the results of a formula (expression.h) */
} clt_op_family;

typedef struct {
    const char *name;
    const char *summary;
    clt_op_family family;
    int param_count;
    const clt_param *params;
    int out_count; /* the most outs that it takes */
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

/* add, sub, mul, div and floor_divide take two numbers, as in PyTorch, but clt_call needs a tensor
 * to tell it the context. For such a call this makes args[0] a 0-dim tensor on the context, which
 * the caller releases with clt_arg_release. It leaves any other call as it is. */
CLT_API clt_status clt_place_numbers(clt_arg *args, const clt_op *op, clt_context *context);

/* Runs the op once, discards its results and waits, so that later calls with these dtypes and
 * layouts find their tuned kernel compiled. */
CLT_API clt_status clt_warm_up(const clt_op *op, const clt_arg *args);

#endif
