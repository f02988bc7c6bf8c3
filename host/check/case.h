/* A case is a call whose tensors are views of copies of the memory around them, so that it keeps
 * their strides, alignment and overlaps. */
#ifndef CLT_CHECK_CASE_H
#define CLT_CHECK_CASE_H

#include "check/checker.h"

#include <cltensor/compare.h>

#include <stdio.h>

typedef struct {
    clt_storage *origin; /* the storage that it was copied from and holds a reference to, or NULL */
    int64_t first;       /* its first element, in the origin */
    clt_tensor *copy;    /* 1-D */
} clt_region;

/* A case owns its tensors and its lists. */
typedef struct {
    const clt_op *op;
    clt_arg args[CLT_MAX_PARAMS];
    clt_tensor *outs[CLT_MAX_OUTS];
    int region_count;
    clt_region *regions;
} clt_case;

/* Copies a call's inputs, and the memory of its outs, to the host. */
clt_status clt_capture_case(clt_case *captured, clt_context *host, const clt_op *op,
                            const clt_arg *args, clt_tensor *const *outs);

/* Sets the case's outs to views like these, which the call may have resized. */
clt_status clt_capture_outs(clt_case *captured, clt_context *host, clt_tensor *const *outs);

/* Makes room for this many regions, and for one more for each out. */
clt_status clt_reserve_regions(clt_case *captured, size_t count);

/* Returns the region that was copied from this storage, or NULL. */
const clt_region *clt_region_of(const clt_case *captured, const clt_storage *storage);

/* Copies to the host what the region's origin holds now. */
clt_status clt_copy_region(clt_tensor **copy, const clt_region *region, int64_t count,
                           clt_dtype dtype, clt_context *host);

/* Returns the view of the same elements in a copy of the view's region. */
clt_view clt_view_in(const clt_tensor *copy, const clt_region *region, const clt_view *view);

/* Lists the tensors among the arguments and in their lists, if `tensors` is not NULL, and counts
 * them. */
size_t clt_list_tensors(const clt_tensor **tensors, const clt_arg *args, size_t count);

/* Accepts a case that is all zeros, or partly made. */
void clt_free_case(clt_case *captured);

/* These three are in case_file.c. The folder must exist. */
clt_status clt_save_case(const clt_case *captured, const char *folder,
                         const clt_device_info *device, const char *report);
clt_status clt_read_case_profile(clt_profile *profile, const char *folder);
clt_status clt_load_case(clt_case *loaded, clt_context *context, const char *folder);

/* The rest are in report.c. This reads one element of a host view, which is broadcast to the `rank`
 * dims of `position`. */
clt_scalar clt_host_element(const clt_view *view, const int64_t *position, int rank);
/* Each of these writes part of the report on a call. */
void clt_describe_call(FILE *out, const clt_op *op, const clt_arg *args, clt_tensor *const *outs);
void clt_describe_inputs(FILE *out, const clt_case *captured, const clt_comparison *comparison);

#endif
