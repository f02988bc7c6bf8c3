/* Errors. Every fallible call returns a status; the library never aborts or exits, and prints only
 * if $CLT_LOG is 1. */
#ifndef CLTENSOR_STATUS_H
#define CLTENSOR_STATUS_H

#ifdef __cplusplus
#define CLT_API extern "C" __attribute__((visibility("default")))
#else
#define CLT_API extern __attribute__((visibility("default")))
#endif

typedef enum {
    CLT_OK = 0,
    CLT_BAD_ARGUMENT,  /* NULL, a parameter out of range, tensors of different contexts */
    CLT_BAD_SHAPE,     /* shapes that do not fit, or sizes that overflow */
    CLT_BAD_DTYPE,     /* a dtype or kind of argument that the op does not take */
    CLT_BAD_INDEX,     /* a dim or index out of range, or a view past its storage */
    CLT_ZERO_DIVISION, /* an integer divisor is zero */
    CLT_OUT_OF_MEMORY, /* on the host or on the device */
    CLT_NO_DEVICE,     /* the device asked for does not exist */
    CLT_DEVICE_ERROR,  /* an OpenCL call or a kernel failed */
    CLT_IO_ERROR,      /* a file cannot be opened, read or written */
    CLT_BAD_FILE,      /* a file's contents are broken or unsupported */
    CLT_MISMATCH,      /* check mode, or a probe in strict mode, found that the device is wrong */
    CLT_UNSUPPORTED    /* nothing is wrong with the call, but this library cannot run it */
} clt_status;

/* The status as it is spelled above, such as "CLT_BAD_SHAPE". NULL if it is not a status. */
CLT_API const char *clt_status_name(clt_status status);

/* The cause of this thread's latest failure, such as "sub: cannot broadcast [4,2] with [2,2] at
 * dim 0". The text stays valid until the thread's next call into the library. */
CLT_API const char *clt_last_error(void);

/* The library's version, "MAJOR.MINOR.PATCH". */
CLT_API const char *clt_version(void);

#endif
