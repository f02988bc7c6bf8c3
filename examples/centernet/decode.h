/* Decodes a CenterNet detector's output without leaving the device. */
#ifndef CENTERNET_DECODE_H
#define CENTERNET_DECODE_H

#include <cltensor/cltensor.h>

enum { DETECTIONS = 100, FIELDS = 5 };

typedef struct {
    clt_tensor *heat;    /* [N, classes, H, W]: how likely each cell is to be an object's centre */
    clt_tensor *sizes;   /* [N, 2, H, W]: that object's width and height */
    clt_tensor *offsets; /* [N, 2, H, W]: its centre's x and y within the cell */
} detector_output;

/* Makes boxes, [N, DETECTIONS, FIELDS] with left, top, right, bottom and score, best first, and
 * their classes, [N, DETECTIONS]. The caller releases both, even after a failure. */
bool decode(clt_tensor **boxes, clt_tensor **classes, const detector_output *maps);

#endif
