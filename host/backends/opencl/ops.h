/* The files of this folder that run ops. */
#ifndef CLT_BACKENDS_OPENCL_OPS_H
#define CLT_BACKENDS_OPENCL_OPS_H

#include "backends/opencl/device.h"
#include "plan/task.h"

/* dispatch.c: the backend's functions of the same names. */
clt_status clt_cl_dispatch_elementwise(clt_context *context, const clt_program *program,
                                       const clt_plan *plan);
clt_status clt_cl_dispatch_max_pool(clt_context *context, const clt_pool_plan *plan);
clt_status clt_cl_dispatch_task(clt_context *context, const clt_task *task);

/* elementwise.c and max_pool.c. The first two need the lock; the others list their variants that
 * belong in the core program, and return how many. */
clt_status clt_cl_elementwise(clt_context *context, const clt_program *program,
                              const clt_plan *plan);
clt_status clt_cl_max_pool(clt_context *context, const clt_pool_plan *plan);
size_t clt_cl_core_elementwise(clt_variant *variants, const clt_cl_device *device);
size_t clt_cl_core_max_pool(clt_variant *variants, const clt_cl_device *device);

/* task.c. The second needs the lock. */
clt_status clt_cl_team_size(int64_t *size, clt_context *context, const clt_task *task,
                            size_t local_bytes);
clt_status clt_cl_task(clt_context *context, const clt_task *task);

/* elementwise_variant.c */

/* The fastest kernel for the program and the plan. */
void clt_cl_tuned_variant(clt_variant *variant, const clt_dialect *dialect,
                          const clt_program *program, const clt_plan *plan);
/* A kernel for the program that also serves most other plans. */
void clt_cl_any_layout_variant(clt_variant *variant, const clt_dialect *dialect,
                               const clt_program *program, const clt_plan *plan);
/* The kernel for every short program like this one. */
void clt_cl_interpreter_variant(clt_variant *variant, const clt_program *program);

/* fallback.c: the same ops on the host. They need the lock. */
clt_status clt_cl_elementwise_on_host(clt_context *context, const clt_program *program,
                                      const clt_plan *plan);
clt_status clt_cl_max_pool_on_host(clt_context *context, const clt_pool_plan *plan);
clt_status clt_cl_task_on_host(clt_context *context, const clt_task *task);

#endif
