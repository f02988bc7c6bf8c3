/* Turns a resize that has been checked into launches. */
#ifndef CLT_OPS_VISION_RESIZE_H
#define CLT_OPS_VISION_RESIZE_H

#include "core/view.h"
#include "ops/vision/taps.h"

#define CLT_MOST_RESIZED_DIMS 3

typedef struct {
    clt_filter filter;
    /* The depth, the height and the width. Those that the tensor lacks are CLT_SINGLE_POSITION. */
    clt_resized_dim dims[CLT_MOST_RESIZED_DIMS];
} clt_resizing;

/* Makes a view of a batch and channels dense, with its channels last or in planes. */
void clt_pack_image(clt_view *view, bool channels_last);

/* `out` may have any strides. It is not empty, and lies apart from the input. */
clt_status clt_resize(const clt_resizing *resizing, const clt_view *out, const clt_view *input);

#endif
