/* The files of this folder that run ops. */
#ifndef CLT_OPENCL_OPS_H
#define CLT_OPENCL_OPS_H

#include "opencl/device.h"

/* dispatch.c: the backend's functions of the same names. */
clt_status clt_cl_dispatch_elementwise(clt_context *context, const clt_program *program,
                                       const clt_plan *plan);
clt_status clt_cl_dispatch_max_pool(clt_context *context, const clt_pool_plan *plan);

/* elementwise.c and max_pool.c. The first two need the lock; the others list their variants that
 * belong in the core program, and return how many. */
clt_status clt_cl_elementwise(clt_context *context, const clt_program *program,
                              const clt_plan *plan);
clt_status clt_cl_max_pool(clt_context *context, const clt_pool_plan *plan);
size_t clt_cl_core_elementwise(clt_variant *variants, const clt_cl_device *device);
size_t clt_cl_core_max_pool(clt_variant *variants, const clt_cl_device *device);

/* elementwise_variant.c */

/* The fastest kernel for the program and the plan. */
void clt_cl_tuned_variant(clt_variant *variant, const clt_dialect *dialect,
                          const clt_program *program, const clt_plan *plan);
/* A GPU kernel for the program and any plan that this returns true for. */
bool clt_cl_strided_variant(clt_variant *variant, const clt_program *program, const clt_plan *plan);

/* fallback.c: the same ops on the host. They need the lock. */
clt_status clt_cl_elementwise_on_host(clt_context *context, const clt_program *program,
                                      const clt_plan *plan);
clt_status clt_cl_max_pool_on_host(clt_context *context, const clt_pool_plan *plan);

#endif
