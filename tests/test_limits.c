/* The largest tensor, and memory while much work is queued. */
#include "support/harness.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

static long resident_megabytes(void) {
    long pages = 0;
    FILE *file = fopen("/proc/self/statm", "re");
    assert_int_equal(fscanf(file, "%*d %ld", &pages), 1);
    fclose(file);
    return pages * sysconf(_SC_PAGESIZE) >> 20;
}

TEST(a_tensor_past_the_limit_is_refused_with_both_sizes) {
    const uint64_t limit = clt_context_device(context)->max_buffer_bytes;
    char sizes[200];
    snprintf(sizes, sizeof sizes, "%" PRIu64 " bytes exceeds the largest buffer on %s, %" PRIu64,
             limit + 1, clt_context_device(context)->id, limit);
    REFUSED(clt_empty(slot(), context, CLT_UINT8, INTS((int64_t)limit + 1)), CLT_OUT_OF_MEMORY,
            sizes);
    clt_tensor **repeated = slot();
    OK(clt_expand(repeated, TENSOR(CLT_UINT8, SHAPE(1), 1), INTS((int64_t)limit + 1)));
    REFUSED(clt_add(slot(), *repeated, *repeated, clt_none()), CLT_OUT_OF_MEMORY, sizes);
}

/* Each op makes a new tensor, and nothing waits. */
TEST(a_million_queued_ops_hold_bounded_memory) {
    enum { WARM_UP = 5000, OPS = 1000000, MOST_GROWTH_MEGABYTES = 16 };
    const clt_tensor *one = FLOATS(SHAPE(1), 1);
    clt_tensor **total = slot();
    OK(clt_full(total, context, CLT_FLOAT32, INTS(1), clt_int(0)));
    long before = 0;
    for (int done = 0; done < OPS; done++) {
        clt_tensor *next = NULL;
        OK(clt_add(&next, *total, one, clt_none()));
        clt_release(*total);
        *total = next;
        if (done == WARM_UP)
            before = resident_megabytes();
        if (done > WARM_UP && done % WARM_UP == 0)
            assert_true(resident_megabytes() - before <= MOST_GROWTH_MEGABYTES);
    }
    HOLDS(*total, SHAPE(1), OPS);
}

int main(void) {
    const struct CMUnitTest limits[] = {
        ENTRY(a_tensor_past_the_limit_is_refused_with_both_sizes),
        ENTRY(a_million_queued_ops_hold_bounded_memory),
    };
    return RUN_TESTS(EVERYWHERE | NOT_GPU | NOT_MOBILE, limits) > 0;
}
