/* How top-k divides its work, for the processor that will do it. */
#ifndef CLT_OPS_SELECT_CHOICES_H
#define CLT_OPS_SELECT_CHOICES_H

#include "ops/select/kernels.h"

/* The length of the parts that each get a list of their own. */
int64_t clt_choose_span(const clt_view *input, const clt_lines *lines);

/* The logarithm of the length of the chunks to shortlist, or 0 if a shortlist would not pay. */
int clt_choose_chunk_bits(const clt_view *input, const clt_lines *lines);

/* How many lists a merge should make into one, or 0 if top-k should take them as a shortlist. */
int clt_choose_merged_lists(const clt_view *input, const clt_selection *selection);

#endif
