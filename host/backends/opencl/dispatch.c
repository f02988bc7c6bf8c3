/* Sends each op to the device, or to the host if the device cannot run it. */
#include "backends/opencl/ops.h"

clt_status clt_cl_dispatch_elementwise(clt_context *context, const clt_program *program,
                                       const clt_plan *plan) {
    pthread_mutex_lock(&context->opencl->lock);
    const clt_status status = !context->device.float64 && clt_program_needs_float64(program)
                                  ? clt_cl_elementwise_on_host(context, program, plan)
                                  : clt_cl_elementwise(context, program, plan);
    pthread_mutex_unlock(&context->opencl->lock);
    return status;
}

clt_status clt_cl_dispatch_max_pool(clt_context *context, const clt_pool_plan *plan) {
    pthread_mutex_lock(&context->opencl->lock);
    const clt_status status = !context->device.float64 && plan->dtype == CLT_FLOAT64
                                  ? clt_cl_max_pool_on_host(context, plan)
                                  : clt_cl_max_pool(context, plan);
    pthread_mutex_unlock(&context->opencl->lock);
    return status;
}

clt_status clt_cl_dispatch_task(clt_context *context, const clt_task *task) {
    pthread_mutex_lock(&context->opencl->lock);
    const clt_status status = !context->device.float64 && task->dtype == CLT_FLOAT64
                                  ? clt_cl_task_on_host(context, task)
                                  : clt_cl_task(context, task);
    pthread_mutex_unlock(&context->opencl->lock);
    return status;
}
