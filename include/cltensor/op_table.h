/* Every op as data, for callers that choose ops at run time: the command line, bindings, tests. */
#ifndef CLTENSOR_OP_TABLE_H
#define CLTENSOR_OP_TABLE_H

#include <cltensor/views.h>

#define CLT_MAX_PARAMS 12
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

/* What a parameter means, for a program that makes calls of ops that it does not know by name. A
 * later release may add roles. */
typedef enum {
    CLT_ROLE_OPERAND, /* the tensors or numbers that the op works on */
    CLT_ROLE_OPTION,  /* a flag, a dtype, or one of the parameter's choices */
    CLT_ROLE_MASK,    /* a bool tensor that selects elements */
    CLT_ROLE_EXPONENT,
    CLT_ROLE_FACTOR,     /* a number that scales an operand */
    CLT_ROLE_FILL_VALUE, /* one value that is written to many elements */
    CLT_ROLE_DECIMALS,
    CLT_ROLE_DIM,        /* a dim of the input, or a list of them */
    CLT_ROLE_POSITION,   /* along the op's dim, or in the storage */
    CLT_ROLE_COUNT,      /* of positions along the op's dim, or of pieces */
    CLT_ROLE_SECTIONS,   /* how to cut the op's dim: a count, or a list of sizes or of positions */
    CLT_ROLE_INDEX,      /* a tensor of the input's rank, of positions along the op's dim */
    CLT_ROLE_INDEX_LIST, /* a 1-D tensor of such positions */
    CLT_ROLE_SHAPE,
    CLT_ROLE_STRIDES,
    CLT_ROLE_PERMUTATION, /* of the input's dims */
    CLT_ROLE_PADDING,     /* an amount before and after each dim, starting with the last */
    CLT_ROLE_WINDOW_SIZE, /* this and the next four have an entry for each of op->window_rank dims
                           */
    CLT_ROLE_WINDOW_STRIDE,
    CLT_ROLE_WINDOW_PADDING,
    CLT_ROLE_WINDOW_DILATION,
    CLT_ROLE_OUTPUT_SIZE,
    CLT_ROLE_DIVISOR,       /* an integer that is not 0 */
    CLT_ROLE_GRADIENT,      /* a tensor like the first result of op->forward */
    CLT_ROLE_SAVED_INDICES, /* the second result of op->forward */
    CLT_ROLE_LAST_SIZES,    /* the sizes of the input's last few dims */
    CLT_ROLE_WEIGHTS,       /* a tensor of those sizes, and of the input's dtype */
    CLT_ROLE_EPSILON,       /* a small positive number */
    CLT_ROLE_FORMULA,       /* text, as expression.h parses it */
    CLT_ROLE_PROBABILITY,   /* of dropping an element, which must be 0 */
    CLT_ROLE_BIAS,          /* a tensor that is added to a product or to a convolution */
    CLT_ROLE_FILTERS,       /* a tensor with a row or a window for each feature of the result */
    CLT_ROLE_GROUPS,        /* how many equal groups the channels are cut into */
    CLT_ROLE_OUTPUT_PADDING /* positions added at the end of each of op->window_rank dims */
} clt_role;

/* The role in lower-case words, such as "window size". NULL if it is not a role. */
CLT_API const char *clt_role_name(clt_role role);

typedef struct {
    const char *name;
    unsigned accepts;         /* clt_arg_kind bits */
    const char *default_text; /* as Python writes it; NULL if the parameter is required */
    bool keyword_only;
    const char *alias;          /* PyTorch's other name for it, or NULL */
    const char *const *choices; /* the texts that it takes, up to a NULL; NULL if it takes any */
    const char *const *unsupported_choices; /* further texts that PyTorch takes, or NULL */
    clt_role role;
    clt_arg default_value; /* absent if the default is None, or if the parameter is required */
    uint64_t reserved[4];  /* for a later release's fields */
} clt_param;

typedef enum {
    CLT_FAMILY_ELEMENTWISE, /* one result; can be fused */
    CLT_FAMILY_POOL,        /* values, then indices if asked for */
    CLT_FAMILY_SPLIT,       /* any number of views */
    CLT_FAMILY_VIEW,        /* one result: a view of the input, or a copy if none will do */
    CLT_FAMILY_IN_PLACE,    /* writes to its input; the one result is a view of that */
    CLT_FAMILY_REDUCTION,   /* along dims: values, indices, or both */
    CLT_FAMILY_MOVEMENT,    /* one result, put together from the inputs' elements or positions */
    CLT_FAMILY_FUSED,       /* the results of a formula (expression.h) */
    CLT_FAMILY_NORM,        /* one result: the input, normalised over some of its dims */
    CLT_FAMILY_PRODUCT,     /* one result: a matrix product */
    CLT_FAMILY_ATTENTION,   /* one result: for each query, a weighted mean of the values */
    CLT_FAMILY_CONVOLUTION  /* one result: filters, slid over op->window_rank dims */
} clt_op_family;

/* Only the library makes these, so a later release may add fields at the end. */
typedef struct {
    const char *name;
    const char *summary;
    clt_op_family family;
    int param_count;
    const clt_param *params;
    int out_count;       /* the most outs that it takes */
    int window_rank;     /* how many of the input's last dims it slides a window over; 0 for none */
    const char *forward; /* for a backward pass, the name of its forward op; otherwise NULL */
} clt_op;

CLT_API size_t clt_op_count(void);

/* NULL if there is no such op. */
CLT_API const clt_op *clt_op_at(size_t index);
CLT_API const clt_op *clt_op_find(const char *name);

/* The position of the parameter with this name or alias, or -1. NumPy's "axis" and "keepdims" stand
 * for "dim" and "keepdim". */
CLT_API int clt_op_param_index(const clt_op *op, const char *name);

/* Runs an op of the table. args has one entry per parameter; CLT_ARG_ABSENT takes the default.
 * outs is NULL, or CLT_MAX_OUTS entries, each a tensor to write into or NULL. On success results
 * has one item per result, which is NULL where an out received it. */
CLT_API clt_status clt_call(clt_tensor_list *results, const clt_op *op, const clt_arg *args,
                            clt_tensor *const *outs);

/* Checks a call as clt_call would, and gives its results as tensors of clt_meta_context(), which
 * have the shapes, dtypes and strides. It does no work on any device and changes no out, and an
 * item whose out is given describes that out as the call would leave it. The arguments may be of
 * any contexts, the meta one included. If a result's shape depends on values, it returns
 * CLT_UNSUPPORTED. It cannot find an error that lies in a tensor's values, such as an index out of
 * range. */
CLT_API clt_status clt_infer(clt_tensor_list *results, const clt_op *op, const clt_arg *args,
                             clt_tensor *const *outs);

/* add, sub, mul, div and floor_divide take two numbers, as in PyTorch, but clt_call needs a tensor
 * to tell it the context. For such a call this makes args[0] a 0-dim tensor on the context, which
 * the caller releases with clt_arg_release. It leaves any other call as it is. */
CLT_API clt_status clt_place_numbers(clt_arg *args, const clt_op *op, clt_context *context);

/* Runs the op once, discards its results and waits, so that later calls with these dtypes and
 * layouts find their tuned kernel compiled. */
CLT_API clt_status clt_warm_up(const clt_op *op, const clt_arg *args);

#endif
