/* Works out which inputs make each output of a resized dim, and with what weights. */
#ifndef CLT_OPS_VISION_TAPS_H
#define CLT_OPS_VISION_TAPS_H

#include "core/dtype.h"
#include "kernels/vision/resample.h"

#include <cltensor/vision.h>

typedef struct {
    clt_interpolation_mode mode;
    bool align_corners;
    bool antialias;
} clt_filter;

typedef struct {
    int64_t input_size, output_size;
    double scale_factor; /* 0 if the scale is the ratio of the sizes */
} clt_resized_dim;

/* A dim that is not there, and so stays as it is. */
#define CLT_SINGLE_POSITION ((clt_resized_dim){1, 1, 0})

/* A kernel's table, in the host's memory. The caller frees it, even after a failure. */
typedef struct {
    uint8_t *bytes;
    size_t size;
} clt_table;

static inline bool clt_picks_nearest(const clt_filter *filter) {
    return filter->mode == CLT_INTERPOLATE_NEAREST || filter->mode == CLT_INTERPOLATE_NEAREST_EXACT;
}

/* Whether each output is the input at its own position. */
bool clt_keeps_dim(const clt_filter *filter, const clt_resized_dim *dim, clt_dtype dtype);

/* The most inputs that one output can have. */
int64_t clt_most_taps(const clt_filter *filter, const clt_resized_dim *dim);

/* These two take a geometry whose shape has its planes and channels, and fill in the rest. */

/* `dims` are the depth, the height and the width. The first two together are the rows. */
clt_status clt_make_nearest_table(clt_table *table, clt_nearest_geometry *geometry,
                                  const clt_filter *filter, const clt_resized_dim dims[3]);
clt_status clt_make_resample_table(clt_table *table, clt_resample_geometry *geometry,
                                   const clt_filter *filter, const clt_resized_dim *rows,
                                   const clt_resized_dim *columns, clt_dtype dtype);

#endif
