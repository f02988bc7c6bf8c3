/* Launches routines. */
#include "backends/opencl/ops.h"

#define GEOMETRY_SIZE(code, name, geometry, domain) sizeof(geometry),
static const size_t geometry_sizes[] = {CLT_ROUTINES(GEOMETRY_SIZE)};

static clt_status find_kernel(clt_cl_kernel **kernel, clt_context *context, const clt_task *task) {
    const clt_variant variant = {.file = CLT_FILE_ROUTINE,
                                 .least_group_size = task->shape == CLT_SHAPE_TEAM ? CLT_LANES : 1,
                                 .routine = task->routine,
                                 .shape = task->shape,
                                 .dtype = task->dtype};
    return clt_cl_kernel_for(kernel, context, &variant);
}

clt_status clt_cl_team_size(int64_t *size, clt_context *context, const clt_task *task,
                            size_t local_bytes) {
    clt_cl_device *device = context->opencl;
    clt_cl_kernel *kernel = NULL;
    pthread_mutex_lock(&device->lock);
    const clt_status status =
        local_bytes <= device->dialect.local_bytes ? find_kernel(&kernel, context, task) : CLT_OK;
    pthread_mutex_unlock(&device->lock);
    *size = kernel ? (int64_t)kernel->group_size : 0;
    return status;
}

clt_status clt_cl_task(clt_context *context, const clt_task *task) {
    const clt_cl_device *device = context->opencl;
    clt_cl_kernel *kernel = NULL;
    CLT_TRY(find_kernel(&kernel, context, task));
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
    const int64_t per_group = task->shape == CLT_SHAPE_TEAM ? 1 : (int64_t)kernel->group_size;
    const int64_t per_launch =
        device->dialect.cpu_shaped ? task->count : clt_cl_most_groups(device, kernel) * per_group;
    for (; first < task->count; first += per_launch)
        CLT_TRY(clt_cl_launch(context, kernel, clt_divide_up(task->count - first, per_group),
                              arguments, sizeof arguments / sizeof *arguments));
    return task->checks_indices ? clt_cl_collect_fault(context, CLT_BAD_INDEX) : CLT_OK;
}
