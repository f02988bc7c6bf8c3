/* An open OpenCL device, and the functions that the files of this folder share. */
#ifndef CLT_BACKENDS_OPENCL_DEVICE_H
#define CLT_BACKENDS_OPENCL_DEVICE_H

#define CL_TARGET_OPENCL_VERSION 120

#include "backends/opencl/backend.h"
#include "backends/opencl/compile/source.h"
#include "backends/opencl/compile/verdicts.h"
#include "backends/opencl/drivers.h"
#include "backends/opencl/flusher.h"
#include "base/error.h"
#include "dispatch/form.h"
#include "kernels/base/signals.h"

#include <cltensor/opencl.h>

#include <CL/cl.h>

/* PoCL compiles a kernel once for grids below this many work-items, and once for the rest. */
#define CLT_LARGE_GRID 65535

typedef struct clt_cl_kernel {
    clt_variant variant;
    cl_kernel handle;     /* NULL until it is built */
    char name[12];        /* in its program */
    char *source;         /* of its program, if cases are to be saved */
    size_t group_size;    /* that it was built for */
    bool is_too_large;    /* the driver allows it fewer work-items than it needs */
    bool has_run[2];      /* on a small grid, and on a large one */
    int64_t work_without; /* done by general kernels in its place */
    clt_verdicts verdicts;
    char *rejection; /* the report on why it was rejected, or NULL */
    struct clt_cl_kernel *next;
} clt_cl_kernel;

enum { CLT_KERNEL_BUCKETS = 256, CLT_MOST_IN_FLIGHT = CLT_RECEIPTS };

typedef struct {
    /* For a kernel with a receipt, it is NULL, or that of a read of the receipts up to this one. */
    cl_event event;
    cl_uint receipt; /* 0 if the event is the command's own */
    void *upload;    /* the copy of its data that an upload owns, or NULL */
    int output_count;
    cl_mem outputs[CLT_MOST_LAUNCH_OPERANDS]; /* not retained: they are only compared */
} clt_cl_command;

typedef struct clt_cl_device {
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;
    unsigned traits; /* clt_driver_trait */
    clt_dialect dialect;
    clt_flusher flusher;
    bool offers_exact_division; /* whatever the profile says */
    bool uses_host_memory;      /* buffers wrap memory that we allocate */
    bool stages_transfers;
    size_t workers;  /* work-items in a launch on a CPU */
    char *cache_dir; /* NULL if there is none */
    char *case_dir;  /* where failed probes are saved, or NULL */

    /* Held from choosing a kernel to enqueueing it. It guards the fields below. */
    pthread_mutex_t lock;
    clt_cl_kernel *kernels[CLT_KERNEL_BUCKETS];
    cl_command_queue probe_queue; /* so that a probe does not wait for the user's work; or NULL */
    cl_mem fault_flag;            /* and the receipts */
    bool flag_is_stale;           /* it may be set, so the next launch must clear it */
    cl_mem scratch;               /* CLT_SCRATCH_BYTES per worker */
    cl_mem staging;
    char *staging_memory;
    size_t bytes_freed_in_flight;
    _Atomic uint64_t enqueued; /* commands so far; it may be read without the lock */
    uint64_t retired;          /* those of them that are known to have ended */
    clt_cl_command in_flight[CLT_MOST_IN_FLIGHT];
    cl_uint signals[1 + CLT_RECEIPTS];    /* the receipts that have been read, each in its place */
    uint64_t first_unread, end_of_unread; /* the commands whose receipts no read has asked for */
    cl_int failure;                       /* the code of the latest command to fail */
    bool failure_is_new;                  /* no call has reported it */
} clt_cl_device;

/* errors.c */
clt_status clt_cl_failure(cl_int code, const char *call);

static inline clt_status clt_cl_check(cl_int code, const char *call) {
    return code == CL_SUCCESS ? CLT_OK : clt_cl_failure(code, call);
}

/* For a call that allocates on the device, where CL_OUT_OF_RESOURCES means no memory too. */
clt_status clt_cl_check_allocation(cl_int code, const char *call);

#define CLT_CL(function, ...) clt_cl_check(function(__VA_ARGS__), #function)

/* devices.c */
clt_status clt_cl_find_devices(cl_device_id ids[CLT_MAX_OPENCL_DEVICES], size_t *count);
/* Fills in all but the id, as far as the device tells; it fails if the device does not tell all. */
clt_status clt_cl_describe(clt_device_info *info, cl_device_id id);
/* A property of up to 8 bytes. */
clt_status clt_cl_number(uint64_t *value, cl_device_id id, cl_device_info property);
clt_status clt_cl_has_extension(bool *has, cl_device_id id, const char *name);

/* memory.c: the backend's functions of the same names. */
clt_status clt_cl_allocate(clt_context *context, size_t bytes, void **memory);
void clt_cl_free(clt_context *context, void *memory, size_t bytes);
clt_status clt_cl_write(clt_context *context, void *memory, size_t offset, const void *data,
                        size_t bytes);
clt_status clt_cl_read(clt_context *context, void *memory, size_t offset, void *data, size_t bytes);
clt_status clt_cl_copy(clt_context *context, void *to, void *from, size_t bytes);

/* These two need the lock. The first waits for the buffer's kernels, and refuses it if it is lost.
 */
clt_status clt_cl_map(void **pointer, clt_context *context, cl_mem buffer, cl_map_flags flags,
                      size_t offset, size_t bytes);
cl_int clt_cl_unmap(clt_context *context, cl_mem buffer, void *pointer);

/* in_flight.c; all but the last two need the lock. */

/* A receipt for the next command, which is a small kernel; or 0 if an event would cost less. */
cl_uint clt_cl_next_receipt(const clt_cl_device *device);
/* Takes over the event and the upload of a command just enqueued. Waits for it if asked to, and for
 * older ones if there are too many. */
clt_status clt_cl_follow(clt_context *context, const clt_cl_command *command, bool wait);
/* Queues a read of the receipts so far. Before a blocking call, this saves a second wait. */
void clt_cl_request_receipts(clt_cl_device *device);
/* Waits for the commands numbered below `end`, and loses the outputs that a failure spoils. */
void clt_cl_retire(clt_context *context, uint64_t end);
/* The same, and fails if it finds a failure. */
clt_status clt_cl_await(clt_context *context, uint64_t end);
/* Refuses a buffer that is lost. */
clt_status clt_cl_require_intact(clt_context *context, cl_mem buffer);
clt_status clt_cl_synchronize(clt_context *context);
/* Empties the queue, where there is no one to report an error to. */
void clt_cl_drain(clt_context *context);

/* interop.c */
/* Refuses NULL, the host, and a context from before a fork. */
clt_status clt_cl_require_opencl(const clt_context *context);
void clt_cl_release_sub_buffer(clt_context *context, void *sub_buffer);

/* kernels.c; all but the last need the lock. */

/* Builds the variants as one program, for the largest group that the driver allows them all. */
clt_status clt_cl_build(clt_context *context, const clt_variant *variants, size_t count);
/* The kernel of the grid's variant, which is built first if the grid's policy says so. Otherwise it
 * may be NULL, or have no handle; so may one that cannot have its least group size. */
clt_status clt_cl_kernel_for(clt_cl_kernel **kernel, clt_context *context, const clt_grid *grid);
/* The variant's kernel if it is built, else NULL. */
clt_cl_kernel *clt_cl_kernel_if_built(clt_cl_device *device, const clt_variant *variant);
void clt_cl_release_kernels(clt_cl_device *device);

/* Group sizes are powers of two. This is the largest within both the size and the limit. */
static inline size_t clt_cl_fit_group_size(size_t size, size_t limit) {
    while (size > 1 && size > limit)
        size /= 2;
    return size;
}

/* launch.c: the backend's function of the same name. */
clt_status clt_cl_launch(const clt_launch *launch);

/* arguments.c */

/* A kernel's last argument: LAUNCH_FIELDS of kernels/base/prelude.cl, and then the form's
 * parameters. */
typedef struct {
    cl_long first_group;
    cl_long item_count;
    cl_uint probe_bits;
    cl_uint receipt;
    cl_long rest[CLT_ARGUMENT_WORDS]; /* an offset for each operand, and then the parameters */
} clt_cl_last_argument;

int64_t clt_cl_count_groups(const clt_cl_device *device, const clt_cl_kernel *kernel,
                            const clt_grid *grid);
/* Fills in the argument for the launch's first grid, and returns its size. */
size_t clt_cl_pack_argument(clt_cl_last_argument *last, const clt_cl_kernel *kernel,
                            const clt_launch *launch, const clt_grid *grid);

/* enqueue.c. Needs the lock. If the launch can have a fault, this waits for it. *is_refused tells
 * whether it failed because the driver would not start the kernel. */
clt_status clt_cl_enqueue(bool *is_refused, clt_cl_kernel *kernel, const clt_launch *launch,
                          const clt_grid *grid);

/* Makes sure that a command just enqueued will start, though nothing waits for it. */
void clt_cl_start_work(clt_cl_device *device, bool is_large);

/* fallback.c. Needs the lock. */
clt_status clt_cl_launch_on_host(const clt_launch *launch);

#endif
