/* Check mode, which $CLT_CHECK=1 or clt_context_options.check turns on.
 *
 * The host's reference loops repeat every op that runs on the device. If the results differ, or the
 * op wrote within 64 KiB outside its outputs, the call fails with CLT_MISMATCH, and its message is
 * the report. The call's inputs are saved as a case: a folder with case.json and .safetensors
 * files. */
#ifndef CLTENSOR_CHECK_H
#define CLTENSOR_CHECK_H

#include <cltensor/context.h>

/* Where the context's cases go from now on; NULL saves none. It starts as $CLT_CASE_DIR, else
 * "cltensor-cases". Each call allows 20 more cases. */
CLT_API clt_status clt_set_case_dir(clt_context *context, const char *dir);

/* The case that this thread's latest CLT_MISMATCH saved, or "". */
CLT_API const char *clt_last_case(void);

/* Runs a case in check mode, on the tuned kernels and on the general ones. The device defaults to
 * "opencl", and the profile to $CLT_PROFILE, else the case's. Returns CLT_MISMATCH if the fault
 * shows. options and device may be NULL; device receives the one that ran it. */
CLT_API clt_status clt_replay(const char *case_dir, const clt_context_options *options,
                              clt_device_info *device);

#endif
