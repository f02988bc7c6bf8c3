/* Launches routines. */
#include "opencl/ops.h"

#define GEOMETRY_SIZE(code, name, geometry, domain) sizeof(geometry),
static const size_t geometry_sizes[] = {CLT_ROUTINES(GEOMETRY_SIZE)};

bool clt_cl_runs_teams(const clt_context *context) {
    return context->opencl->dialect.group_size == CLT_TEAM_SIZE;
}

clt_status clt_cl_task(clt_context *context, const clt_task *task) {
    const clt_cl_device *device = context->opencl;
    const clt_variant variant = {.file = CLT_FILE_ROUTINE,
                                 .routine = task->routine,
                                 .shape = task->shape,
                                 .dtype = task->dtype};
    clt_cl_kernel *kernel = NULL;
    CLT_TRY(clt_cl_kernel_for(&kernel, context, &variant));
    const clt_task_tensor *tensors = task->tensors;
    cl_ulong4 offsets;
    for (int i = 0; i < CLT_TASK_TENSORS; i++)
        offsets.s[i] = (cl_ulong)(tensors[i].offset * tensors[i].item_size);
    cl_long first = 0;
    const clt_cl_argument arguments[] = {CLT_ARGUMENT(tensors[0].memory),
                                         CLT_ARGUMENT(tensors[1].memory),
                                         CLT_OUTPUT(tensors[2].memory),
                                         CLT_OUTPUT(tensors[3].memory),
                                         CLT_ARGUMENT(offsets),
                                         {&task->geometry, geometry_sizes[task->routine]},
                                         CLT_ARGUMENT(first),
                                         CLT_ARGUMENT(task->count),
                                         {&device->fault_flag, sizeof(cl_mem)},
                                         {&device->scratch, sizeof(cl_mem)}};

    /* A CPU's work-items share all the items out; a GPU may need several grids. */
    const int64_t per_group =
        task->shape == CLT_SHAPE_TEAM ? 1 : (int64_t)device->dialect.group_size;
    const int64_t per_launch =
        device->dialect.cpu_shaped ? task->count : clt_cl_most_groups(device) * per_group;
    for (; first < task->count; first += per_launch)
        CLT_TRY(clt_cl_launch(context, kernel, clt_divide_up(task->count - first, per_group),
                              arguments, sizeof arguments / sizeof *arguments));
    return task->checks_indices ? clt_cl_collect_fault(context, CLT_BAD_INDEX) : CLT_OK;
}
