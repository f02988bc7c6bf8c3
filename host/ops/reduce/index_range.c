#include "ops/reduce/index_range.h"

#include "ops/reduce/reduce.h"

#include <inttypes.h>

clt_status clt_find_extreme_index(int64_t *value, const clt_view *index, clt_ranking ranking) {
    clt_reduction reduction = {CLT_REDUCE_EXTREME, ranking, .dims = (1U << index->rank) - 1,
                               .dtype = index->dtype};
    clt_tensor *extreme = NULL;
    clt_value element;
    CLT_TRY(clt_reduce_to_new(&extreme, &reduction, index));
    const clt_status status = clt_read_bytes(&extreme->view, 0, &element, clt_nbytes(extreme));
    clt_release(extreme);
    if (status == CLT_OK)
        *value = clt_scalar_at(&element, 0, index->dtype).i;
    return status;
}

clt_status clt_check_indices(const clt_view *index, const char *name, int64_t lowest,
                             int64_t limit) {
    int64_t value = 0;
    CLT_TRY(clt_find_extreme_index(&value, index, CLT_SMALLEST));
    if (value >= lowest)
        CLT_TRY(clt_find_extreme_index(&value, index, CLT_LARGEST));
    if (value >= lowest && value < limit)
        return CLT_OK;
    return clt_fail(CLT_BAD_INDEX,
                    "%s holds %" PRId64 ", which is out of range for a size of %" PRId64, name,
                    value, limit);
}

clt_status clt_report_bad_index(const clt_view *index, const char *name, int64_t lowest,
                                int64_t limit) {
    CLT_TRY(clt_check_indices(index, name, lowest, limit));
    return clt_fail(CLT_BAD_INDEX, "a kernel found %s out of range, but a second look does not",
                    name);
}
