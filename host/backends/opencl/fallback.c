/* Runs an op that the device cannot on the host, by mapping the part of each buffer that it uses.
 */
#include "backends/cpu/backend.h"
#include "backends/opencl/ops.h"

/* Points into a copy of a plan, which mapping rewrites for the host. */
typedef struct {
    void **memory;
    int64_t *offset;
    int64_t span;
    int item_size;
    bool is_output;
} plan_operand;

typedef struct {
    int count;
    cl_mem buffers[CLT_MAX_OPERANDS];
    void *pointers[CLT_MAX_OPERANDS];
} mappings;

/* Maps operand `number` and the later ones that share its buffer, as one region. */
static clt_status map_buffer(clt_context *context, mappings *maps, plan_operand *operands,
                             int number, int count) {
    cl_mem buffer = *operands[number].memory;
    int64_t first = INT64_MAX;
    int64_t end = 0;
    cl_map_flags flags = CL_MAP_READ;
    for (int i = number; i < count; i++) {
        if (operands[i].span && *operands[i].memory == buffer) {
            first = clt_smaller(first, *operands[i].offset * operands[i].item_size);
            end = clt_larger(end, (*operands[i].offset + operands[i].span) * operands[i].item_size);
            flags |= operands[i].is_output ? CL_MAP_WRITE : 0;
        }
    }
    first -= first % 8; /* the caller may have wrapped one buffer as several dtypes */
    const size_t bytes = (size_t)(end - first);
    void *pointer = NULL;
    CLT_TRY(clt_cl_map(&pointer, context, buffer, flags, (size_t)first, bytes));
    maps->buffers[maps->count] = buffer;
    maps->pointers[maps->count++] = pointer;
    clt_count(&context->counters.bytes_copied, flags & CL_MAP_WRITE ? 2 * bytes : bytes);

    for (int i = number; i < count; i++) {
        if (operands[i].span && *operands[i].memory == buffer) {
            *operands[i].memory = pointer;
            *operands[i].offset -= first / operands[i].item_size;
            operands[i].span = 0; /* done */
        }
    }
    return CLT_OK;
}

static clt_status map_all(clt_context *context, mappings *maps, plan_operand *operands, int count) {
    clt_count(&context->counters.fallbacks, 1);
    clt_log_fallback(context->device.id);
    for (int i = 0; i < count; i++) {
        if (operands[i].span)
            CLT_TRY(map_buffer(context, maps, operands, i, count));
    }
    return CLT_OK;
}

/* Returns status, unless it is CLT_OK and unmapping fails. */
static clt_status unmap_all(clt_context *context, const mappings *maps, clt_status status) {
    for (int i = 0; i < maps->count; i++) {
        const cl_int code = clt_cl_unmap(context, maps->buffers[i], maps->pointers[i]);
        if (status == CLT_OK)
            status = clt_cl_check(code, "clEnqueueUnmapMemObject");
    }
    return status;
}

clt_status clt_cl_elementwise_on_host(clt_context *context, const clt_program *program,
                                      const clt_plan *plan) {
    clt_plan mapped = *plan;
    plan_operand operands[CLT_MAX_OPERANDS];
    for (int i = 0; i < plan->operand_count; i++) {
        clt_operand *operand = &mapped.operands[i];
        operands[i] =
            (plan_operand){&operand->memory, &operand->offset, clt_operand_span(plan, operand),
                           clt_item_size(operand->dtype), i < plan->output_count};
    }
    mappings maps = {0};
    clt_status status = map_all(context, &maps, operands, plan->operand_count);
    if (status == CLT_OK)
        status = clt_host_backend.elementwise(context, program, &mapped);
    return unmap_all(context, &maps, status);
}

clt_status clt_cl_max_pool_on_host(clt_context *context, const clt_pool_plan *plan) {
    clt_pool_plan mapped = *plan;
    clt_pool_geometry *pool = &mapped.geometry;
    const int size = clt_item_size(plan->dtype);
    plan_operand operands[] = {
        {&mapped.input, &pool->input.offset, clt_pool_span(pool, &pool->input), size, false},
        {&mapped.values, &pool->values.offset, clt_pool_span(pool, &pool->values), size, true},
        {&mapped.indices, &pool->indices.offset, clt_pool_span(pool, &pool->indices), 8, true},
    };
    mappings maps = {0};
    clt_status status = map_all(context, &maps, operands, plan->indices ? 3 : 2);
    if (status == CLT_OK)
        status = clt_host_backend.max_pool(context, &mapped);
    return unmap_all(context, &maps, status);
}

clt_status clt_cl_task_on_host(clt_context *context, const clt_task *task) {
    clt_task mapped = *task;
    plan_operand operands[CLT_TASK_TENSORS];
    for (int i = 0; i < CLT_TASK_TENSORS; i++) {
        clt_task_tensor *tensor = &mapped.tensors[i];
        operands[i] = (plan_operand){&tensor->memory, &tensor->offset, tensor->span,
                                     tensor->item_size, i >= CLT_TASK_VALUES};
    }
    mappings maps = {0};
    clt_status status = map_all(context, &maps, operands, CLT_TASK_TENSORS);
    if (status == CLT_OK)
        status = clt_host_backend.task(context, &mapped);
    return unmap_all(context, &maps, status);
}
