/* Comparing elements wherever they lie: in a host tensor, or in a file. */
#ifndef CLT_COMPARE_ELEMENTS_H
#define CLT_COMPARE_ELEMENTS_H

#include "core/context.h"
#include "core/view.h"
#include "os/input_file.h"

#include <cltensor/compare.h>

typedef struct {
    const char *data;     /* of any alignment; unused if there is a file */
    clt_input_file *file; /* or NULL */
    uint64_t file_offset;
    clt_view layout; /* with no storage, and an offset of 0 */
    bool big_endian;
} clt_elements;

/* clt_scan_elements compares two arrays of the same shape, and may stop at the first difference if
 * `stops_at_first` is set. If a read fails, both these functions return CLT_IO_ERROR, and closing
 * the file gives the cause. */
clt_status clt_scan_elements(clt_comparison *comparison, clt_threads *threads,
                             const clt_elements *actual, const clt_elements *expected,
                             const clt_compare_options *options, bool stops_at_first);

clt_status clt_compare_elements(clt_comparison *comparison, clt_threads *threads,
                                const clt_elements *actual, const clt_elements *expected,
                                const clt_compare_options *options);

/* Decimal, with enough digits to tell neighbours apart, and then the bits: "2.5 (0x40200000)". */
clt_text clt_element_text(clt_scalar value, clt_dtype dtype);

#endif
