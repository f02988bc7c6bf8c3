/* Decides whether a compiled kernel may see a user's data. Both functions need the lock. */
#ifndef CLT_BACKENDS_OPENCL_PROBE_VET_H
#define CLT_BACKENDS_OPENCL_PROBE_VET_H

#include "backends/opencl/device.h"

/* Runs the kernel's probes, unless its verdict on such a grid is known. Fails in strict mode if the
 * kernel is rejected. */
clt_status clt_cl_vet(bool *is_trusted, clt_cl_kernel *kernel, const clt_form *form,
                      const clt_launch *launch, const clt_grid *grid);

/* For a kernel that the driver has just refused to build or to run, with CLT_DEVICE_ERROR. It
 * rejects the kernel and succeeds, or passes the error on if the context replaces no kernels. */
clt_status clt_cl_note_refusal(clt_cl_kernel *kernel, const clt_form *form,
                               const clt_launch *launch);

#endif
