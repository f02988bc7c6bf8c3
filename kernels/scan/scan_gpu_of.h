/* Template: a GPU's form of scan_of.h. Each work-item takes a stretch of the part. */
#include "kernels/scan/scan_of.h"

#define CLT_SCANNED ulong
#include "kernels/scan/group_scan_gpu_of.h"
#undef CLT_SCANNED

CLT_GROUP_FORM(CLT_FN(scan_gpu), clt_scan_operands, clt_scan_geometry, list) {
    enum { STRETCH = CLT_SCAN_SPAN / GROUP_SIZE };
    const long first = number * CLT_SCAN_SPAN + get_local_id(0) * STRETCH;
    const int count = (int)clt_larger(clt_smaller(STRETCH, list->count - first), 0);
    ulong terms[STRETCH];
    ulong total = 0;
    CLT_UNROLL
    for (int i = 0; i < STRETCH; i++) {
        terms[i] = i < count ? at.terms[first + i] : 0;
        total += terms[i];
    }

    ulong sum = CLT_FN(scan_group)(total, shared);
    sum += at.carries ? at.carries[number] : 0;
    CLT_UNROLL
    for (int i = 0; i < STRETCH; i++) {
        if (i < count)
            at.sums[first + i] = sum;
        sum += terms[i];
    }
    if (count > 0 && first + count == list->count)
        at.sums[list->count] = sum;
    return 0;
}
