/* Whether views share memory. */
#ifndef CLT_CORE_OVERLAP_H
#define CLT_CORE_OVERLAP_H

#include "core/tensor.h"

typedef enum {
    CLT_APART,
    CLT_IDENTICAL,  /* the same elements in the same places */
    CLT_MAY_OVERLAP /* their ranges of memory meet */
} clt_overlap;

clt_overlap clt_overlap_of_ranges(const clt_view *a, const clt_view *b);

/* Two storages cannot meet if the library allocated both, which is what gives them a capacity. */
static inline clt_overlap clt_overlap_of(const clt_view *a, const clt_view *b) {
    if (a->storage != b->storage && a->storage->capacity && b->storage->capacity)
        return CLT_APART;
    return clt_overlap_of_ranges(a, b);
}

/* Refuses a view that is read-only, or that has two elements in one place. */
clt_status clt_check_writable(const clt_view *view, const char *name);

/* Whether the view's elements fill its span, each once, in some order of dims. */
bool clt_view_is_dense(const clt_view *view);

#endif
