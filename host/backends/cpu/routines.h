/* Every routine for every dtype that it takes, and a table of loops over the items of one shape. */
#ifndef CLT_BACKENDS_CPU_ROUTINES_H
#define CLT_BACKENDS_CPU_ROUTINES_H

#include "backends/cpu/loops.h"
#include "kernels/windows.h"

#define CLT_TEMPLATE "backends/cpu/signed_routines_of.h"
#include "backends/cpu/signed_dtypes.h"
#undef CLT_TEMPLATE
#define CLT_TEMPLATE "backends/cpu/float_routines_of.h"
#include "backends/cpu/float_dtypes.h"

/* NOLINTBEGIN(readability-duplicate-include): these are templates */
#define CLT_TAG b8
#include "kernels/locate_of.h"
#include "kernels/sum_of.h"
#undef CLT_TAG
#define CLT_TAG u8
#include "kernels/sum_of.h"
#undef CLT_TAG
#define CLT_TAG i64
#include "kernels/average_of.h"
#undef CLT_TAG
#include "kernels/small_max.h"
#undef CLT_TAG
/* NOLINTEND(readability-duplicate-include) */

typedef bool clt_item_loop(const clt_task *task, int64_t first, int64_t end, clt_u8 *scratch);

static inline clt_task_memory clt_memory_of(const clt_task *task) {
    void *starts[CLT_TASK_TENSORS];
    for (int i = 0; i < CLT_TASK_TENSORS; i++) {
        const clt_task_tensor *tensor = &task->tensors[i];
        starts[i] =
            tensor->memory ? (char *)tensor->memory + tensor->offset * tensor->item_size : NULL;
    }
    return (clt_task_memory){starts[0], starts[1], starts[2], starts[3]};
}

/* The includer defines CLT_ITEM_CALL(name, tag), the call for item `number`. The geometry is copied
 * so that the compiler knows that no store changes it. */
#define CLT_ITEM_LOOP(tag, routine) CLT_APPLY(CLT_ITEM_LOOP_OF, tag, CLT_UNPACK routine)
#define CLT_ITEM_LOOP_OF(tag, name, type)                                      \
    static bool name##_##tag(const clt_task *task, int64_t first, int64_t end, \
                             CLT_UNUSED clt_u8 *scratch) {                     \
        const clt_task_memory at = clt_memory_of(task);                        \
        const type geometry = *(const type *)&task->geometry;                  \
        clt_u32 fault = 0;                                                     \
        for (int64_t number = first; number < end; number++)                   \
            fault |= CLT_ITEM_CALL(name, tag);                                 \
        return fault;                                                          \
    }
#define CLT_ITEM_LOOPS(code, name, type, domain) CLT_DOMAIN_##domain(CLT_ITEM_LOOP, (name, type))

#define CLT_LOOP_ENTRY(tag, name) [CLT_TAG_##tag] = name##_##tag,
#define CLT_LOOP_ROW(code, name, type, domain) \
    [CLT_ROUTINE_##code] = {CLT_DOMAIN_##domain(CLT_LOOP_ENTRY, name)},

#endif
