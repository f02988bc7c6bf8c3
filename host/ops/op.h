/* What an op is: a row of the op table, and the logic that checks a call and then does it. */
#ifndef CLT_OPS_OP_H
#define CLT_OPS_OP_H

#include "core/tensor.h"

#include <cltensor/op_table.h>
#include <cltensor/ops.h>

#include <stdalign.h>

#define CLT_MOST_INFERRED 2

typedef struct clt_op_row clt_op_row;

/* One call of an op. Its args are of the kinds that the row's parameters accept. */
typedef struct {
    const clt_op_row *row;
    const clt_arg *args;
    clt_tensor **outs; /* an entry for each result that the op can have: a given out, or NULL */
    clt_context *context;

    /* infer sets the rest. They start as one new result, with work to do. */
    int result_count;
    clt_view results[CLT_MOST_INFERRED]; /* each with its dtype, its shape and dense strides */
    bool returns_view;                   /* results[0] is a view of an argument, and not a layout */
    bool has_work;                       /* lower must run */
    alignas(max_align_t) char notes[1536]; /* what else infer found, for lower; see CLT_NOTES */
} clt_op_call;

/* The call's notes, as a pointer to a struct of the op's own. */
#define CLT_NOTES(type, call)                                                       \
    __extension__({                                                                 \
        _Static_assert(sizeof(type) <= sizeof(call)->notes, #type " is too large"); \
        (type *)(call)->notes;                                                      \
    })

/* What lower can write to. Any other out is filled from a temporary. */
typedef enum {
    CLT_WRITES_DENSE,   /* the result's own dtype and strides, apart from every input */
    CLT_WRITES_STRIDED, /* the same, but any strides */
    CLT_WRITES_ANYTHING /* any dtype, strides and overlap */
} clt_output_needs;

typedef struct {
    /* Refuses bad arguments, and describes the results. It touches no data and no device. */
    clt_status (*infer)(clt_op_call *call);
    /* Launches the kernels that fill an output for each result. */
    clt_status (*lower)(const clt_op_call *call, const clt_view *const *outputs);
    clt_output_needs needs;
    bool takes_other_dtypes;   /* an out may be of any dtype that can hold the result */
    bool lowers_empty_results; /* it runs even if there are no elements to write */

    /* In place of infer and lower, for an op whose results cannot be described beforehand as one or
     * two tensors: the splits, nonzero and fused formulas; and for views, which have no work. It
     * leaves its results in call->outs, and their number in call->result_count, or for a split in
     * `pieces`. */
    clt_status (*run)(clt_op_call *call, clt_tensor_list *pieces);
    bool run_launches; /* run can launch kernels */
} clt_op_logic;

struct clt_op_row {
    clt_op op;
    const clt_op_logic *logic;
    int which; /* tells apart the ops that share their logic */
};

typedef struct {
    const clt_op_row *rows;
    size_t count;
} clt_op_rows;

/* The argument for parameter number `param`, or its default. It is absent if that is None. */
static inline const clt_arg *clt_arg_of(const clt_op_call *call, int param) {
    const clt_arg *given = &call->args[param];
    return given->kind == CLT_ARG_ABSENT ? &call->row->op.params[param].default_value : given;
}

static inline const clt_view *clt_view_arg(const clt_op_call *call, int param) {
    return &call->args[param].tensor->view;
}

/* Any list that is too long for a shape gives a rank that is then refused. */
static inline int clt_rank_of_list(const clt_arg *list) {
    return list->ints.count > INT32_MAX ? INT32_MAX : (int)list->ints.count;
}

/* Adds a second result: int64 indices, laid out as the first result is. */
static inline void clt_infer_indices(clt_op_call *call) {
    call->results[1] = call->results[0];
    call->results[1].dtype = CLT_INT64;
    call->result_count = 2;
}

/* call.c */

/* For an op's typed function. out and indices work as in ops.h, and indices may be NULL. */
clt_status clt_call_row(const clt_op_row *row, clt_tensor **out, clt_tensor **indices,
                        const clt_arg *args);
/* The same for an op that takes no out. Its result is a new handle, or is dropped if `result` is
 * NULL. Errors are not named. */
clt_status clt_call_for_handle(const clt_op_row *row, clt_tensor **result, const clt_arg *args);
/* clt_call, with the results in place of the NULLs among its CLT_MAX_OUTS outs. */
clt_status clt_call_into(clt_tensor **outs, const clt_op *op, const clt_arg *args);
/* Whether this thread's calls on the context go to its hook. The context may be NULL. */
bool clt_is_hooked(const clt_context *context);

/* outputs.c. Finds or allocates an output for each inferred result, lowers the call into them, and
 * leaves the results in call->outs. */
clt_status clt_lower_call(const clt_op_call *call);

/* args.c */
clt_status clt_check_args(const clt_op *op, const clt_arg *args);
clt_status clt_check_arg_kind(const clt_param *param, clt_arg_kind kind);
clt_status clt_check_arg(const clt_param *param, const clt_arg *arg);
/* Refuses an item of a list that is neither a tensor nor a number. */
clt_status clt_check_item(const clt_arg *item, const char *list, size_t number);
/* Looks inside lists too. NULL if there is none. */
const clt_tensor *clt_first_tensor(const clt_arg *args, size_t count);

#endif
