/* Comparing elements wherever they lie: in a host tensor, or in a mapped file. */
#ifndef CLT_COMPARE_ELEMENTS_H
#define CLT_COMPARE_ELEMENTS_H

#include "core/context.h"
#include "core/view.h"

#include <cltensor/compare.h>

typedef struct {
    const char *data; /* of any alignment */
    clt_view layout;  /* with no storage, and an offset of 0 */
    bool big_endian;
    bool mapped; /* from a file, so pages that have been read can be dropped */
} clt_elements;

/* Of two shapes that are the same. It may stop at the first difference if `quick`. */
void clt_scan_elements(clt_comparison *comparison, clt_threads *threads, const clt_elements *actual,
                       const clt_elements *expected, const clt_compare_options *options,
                       bool quick);

clt_status clt_compare_elements(clt_comparison *comparison, clt_threads *threads,
                                const clt_elements *actual, const clt_elements *expected,
                                const clt_compare_options *options);

/* Decimal, with enough digits to tell neighbours apart, and then the bits: "2.5 (0x40200000)". */
clt_text clt_element_text(clt_scalar value, clt_dtype dtype);

#endif
