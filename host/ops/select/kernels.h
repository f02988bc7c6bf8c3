/* The kernels of top-k. Their geometry is a clt_selection whose lines have been cut. */
#ifndef CLT_OPS_SELECT_KERNELS_H
#define CLT_OPS_SELECT_KERNELS_H

#include "kernels/select/select.h"
#include "ops/reduce/lines.h"

extern const clt_kernel clt_topk_kernel, clt_merge_kernel, clt_peaks_kernel;

/* How many elements a GPU loads at once. */
static inline int64_t clt_select_lanes(clt_dtype dtype) {
    return 16 / clt_item_size(dtype);
}

static inline bool clt_are_dense_rows(const clt_lines *lines) {
    return lines->from.line == 1 && lines->columns == 1;
}

/* Whether a CPU does better to sort so many elements than to select k of them. */
static inline bool clt_selects_by_sorting(int64_t k, int64_t length) {
    return k >= clt_divide_up(length, 8);
}

/* The span with which a GPU's form of top-k takes lines of this length. */
int64_t clt_network_span(int64_t length);

/* Cuts the lines into chunks, for the peaks. The chunks of dense lines are aligned. */
void clt_cut_into_chunks(clt_selection *selection, clt_dtype dtype, int chunk_bits);

#endif
