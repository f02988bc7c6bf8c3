/* What opencl.c and devices.c need of each other. */
#ifndef CLT_PYTHON_OPENCL_H
#define CLT_PYTHON_OPENCL_H

#include "binding.h"

/* Makes the module cltensor._opencl. */
bool init_opencl(void);

/* Returns the context that runs on this queue. If there is none, it makes one that adopts the
 * queue. */
clt_context *context_on_queue(struct _cl_command_queue *queue);

#endif
