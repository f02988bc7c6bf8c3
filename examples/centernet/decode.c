#include "decode.h"

#define TENSOR clt_tensor_arg
#define NUMBER(value) clt_scalar_arg(clt_int(value))

/* The best cells among those that are as hot as all their neighbours. */
static bool find_peaks(clt_tensor **scores, clt_tensor **places, const clt_tensor *heat) {
    const clt_pool_params around = {.kernel_size = {3, 3}, .stride = {1, 1}, .padding = {1, 1}};
    clt_tensor *peaks = NULL;
    return !clt_max_pool2d(&peaks, NULL, heat, &around) &&
           !clt_fused(&peaks, "heat, hottest: heat * (heat == hottest)", 2,
                      (clt_arg[]){TENSOR(heat), TENSOR(peaks)}) &&
           !clt_flatten(&peaks, peaks, 1, -1) &&
           !clt_topk(scores, places, peaks, DETECTIONS, 1, true);
}

/* Both channels of a map at the cells, as two [N, DETECTIONS] tensors. */
static bool look_up(clt_tensor_list *pair, const clt_tensor *map, const clt_tensor *cells) {
    clt_tensor *flat = NULL, *index = NULL, *found = NULL;
    return !clt_flatten(&flat, map, 2, -1) && !clt_unsqueeze(&index, cells, 1) &&
           !clt_expand(&index, index, 3, (int64_t[]){-1, 2, -1}) &&
           !clt_gather(&found, flat, 2, index) && !clt_unbind(pair, found, 1);
}

bool decode(clt_tensor **boxes, clt_tensor **classes, const detector_output *maps) {
    static const char corners[] =
        "cell, columns, dx, dy, width, height, score:"
        "x = cell % columns + dx; y = cell // columns + dy;"
        "x - width / 2, y - height / 2, x + width / 2, y + height / 2, score";
    const int64_t *shape = clt_sizes(maps->heat);
    clt_scope *scope = NULL; /* it owns every handle that is made below, in the helpers too */
    clt_tensor *scores = NULL, *places = NULL, *decoded = NULL, *class_and_cell[2] = {NULL, NULL};
    clt_tensor_list size = {0}, offset = {0}, fields = {0};
    const bool done =
        !clt_scope_open(&scope) && find_peaks(&scores, &places, maps->heat) &&
        !clt_fused(class_and_cell, "place, cells: place // cells, place % cells", 2,
                   (clt_arg[]){TENSOR(places), NUMBER(shape[2] * shape[3])}) &&
        look_up(&size, maps->sizes, class_and_cell[1]) &&
        look_up(&offset, maps->offsets, class_and_cell[1]) &&
        !clt_empty(&decoded, clt_context_of(scores), CLT_FLOAT32, 3,
                   (int64_t[]){shape[0], DETECTIONS, FIELDS}) &&
        !clt_unbind(&fields, decoded, 2) && /* the formula's five results go straight into these */
        !clt_fused(fields.items, corners, 7,
                   (clt_arg[]){TENSOR(class_and_cell[1]), NUMBER(shape[3]), TENSOR(offset.items[0]),
                               TENSOR(offset.items[1]), TENSOR(size.items[0]),
                               TENSOR(size.items[1]), TENSOR(scores)});
    *boxes = clt_scope_keep(decoded);
    *classes = clt_scope_keep(class_and_cell[0]);
    clt_scope_close(scope);
    return done;
}
