/* Calls for the ops of the table, found by trying arguments until the host accepts some. */
#ifndef TESTS_FAULTS_TABLE_CALLS_H
#define TESTS_FAULTS_TABLE_CALLS_H

#include "sweep.h"

typedef struct {
    const clt_op *op;
    clt_arg args[CLT_MAX_PARAMS];
} table_call;

/* The call is in the context under test, and its tensors are mostly of this dtype. Returns false
 * if none was found. */
bool find_call(table_call *call, const clt_op *op, clt_dtype dtype);

work work_of(const table_call *call);

#endif
