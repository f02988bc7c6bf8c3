/* The routines' tiles, for one instruction set. */
#include "backends/cpu/routines.h"

#include <stdlib.h>

#define CLT_ITEM_CALL(name, tag) clt_##name##_tile_##tag(&geometry, at, number, scratch)
CLT_TILED_ROUTINES(CLT_ITEM_LOOPS)
static clt_item_loop *const loops[CLT_ROUTINE_COUNT][CLT_DTYPE_COUNT] = {
    CLT_TILED_ROUTINES(CLT_LOOP_ROW)};

void CLT_FOR_ISA(clt_task_tiles)(void *argument, int64_t first, int64_t end) {
    clt_task_job *job = argument;
    const clt_task *task = job->task;
    clt_u8 *memory = task->scratch_bytes ? malloc(task->scratch_bytes + CLT_CACHE_LINE) : NULL;
    if (task->scratch_bytes && !memory)
        job->out_of_memory = true;
    else if (loops[task->routine][task->dtype](
                 task, first, end, memory ? memory + -(uintptr_t)memory % CLT_CACHE_LINE : NULL))
        job->fault = true;
    free(memory);
}
