/* A task is a routine (kernels/routines.h) with its tensors and its geometry. */
#ifndef CLT_PLAN_TASK_H
#define CLT_PLAN_TASK_H

#include "core/context.h"
#include "core/view.h"
#include "kernels/routines.h"

#define CLT_ROUTINE_ENUMERATOR(code, name, geometry, domain) CLT_ROUTINE_##code,
typedef enum { CLT_ROUTINES(CLT_ROUTINE_ENUMERATOR) CLT_ROUTINE_COUNT } clt_routine;

typedef enum { CLT_SHAPE_ONE, CLT_SHAPE_TILE, CLT_SHAPE_TEAM } clt_shape;

/* The fields of clt_task_memory. The last two are written. */
enum { CLT_TASK_INPUT, CLT_TASK_INDEX, CLT_TASK_VALUES, CLT_TASK_INDICES, CLT_TASK_TENSORS };

/* memory is NULL for a tensor that is not used. */
typedef struct {
    void *memory;
    int64_t offset;
    int64_t span;
    int item_size;
} clt_task_tensor;

typedef struct clt_task {
    clt_context *context;
    clt_routine routine;
    clt_shape shape;
    clt_dtype dtype;
    int64_t workers;      /* items that would keep a CPU's cores busy */
    int64_t count;        /* of items */
    int64_t work;         /* as clt_parallel takes it */
    size_t scratch_bytes; /* for a tile */
    bool checks_indices;
    clt_task_tensor tensors[CLT_TASK_TENSORS];
    union {
        clt_lines lines;
        clt_gathering gathering;
        clt_locating locating;
        clt_windows windows;
        clt_small_windows small_windows;
    } geometry;
} clt_task;

/* count * each, or the most that there can be. */
static inline int64_t clt_work(int64_t count, int64_t each) {
    int64_t work = 0;
    return __builtin_mul_overflow(count, each, &work) ? INT64_MAX : work;
}

/* Starts a task in the shape that suits the context and the dtype. */
void clt_begin_task(clt_task *task, clt_context *context, clt_routine routine, clt_dtype dtype);

/* For a task in the shape of a team, which needs this much local memory, gives the work-items in a
 * team. If the device cannot run it so, the shape becomes CLT_SHAPE_ONE. Other shapes give 0. */
clt_status clt_size_team(int64_t *size, clt_task *task, int local_words);

/* The views are the tensors in order, or NULL. The outputs overlap nothing. CLT_BAD_INDEX comes
 * with no message. */
clt_status clt_run_task(clt_task *task, const clt_view *input, const clt_view *index,
                        const clt_view *values, const clt_view *indices);

typedef enum {
    CLT_LARGEST,       /* NaN wins */
    CLT_SMALLEST,      /* NaN wins */
    CLT_SMALLEST_FIRST /* NaN comes last */
} clt_ranking;

clt_order clt_make_order(clt_dtype dtype, clt_ranking ranking);

#endif
