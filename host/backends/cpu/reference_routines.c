/* The routines' simplest loops. */
#include "backends/cpu/routines.h"

#define CLT_ITEM_CALL(name, tag) clt_##name##_one_##tag(&geometry, at, number)
CLT_SIMPLE_ROUTINES(CLT_ITEM_LOOPS)
static clt_item_loop *const loops[CLT_ROUTINE_COUNT][CLT_DTYPE_COUNT] = {
    CLT_SIMPLE_ROUTINES(CLT_LOOP_ROW)};

void clt_task_reference(void *argument, int64_t first, int64_t end) {
    clt_task_job *job = argument;
    if (loops[job->task->routine][job->task->dtype](job->task, first, end, NULL))
        job->fault = true;
}
