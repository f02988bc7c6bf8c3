/* Random views into random storage, made alike in the context under test and in the reference. */
#ifndef TESTS_LAYOUTS_H
#define TESTS_LAYOUTS_H

#include "support/harness.h"

enum { TESTED, REFERENCE, SIDES };

typedef struct {
    clt_dtype dtype;
    shape extents;
    int64_t strides[CLT_MAX_RANK];
    int64_t offset;
    int64_t storage_count; /* with guard elements before, after and in any gaps */
    void *initial;
    clt_tensor *storage[SIDES];
    clt_tensor *view[SIDES];
} twin;

/* order lists the dims innermost first; NULL draws one. A tidy view has no gaps, and starts on a
 * multiple of 16 elements. adjust, if not NULL, may change the elements before they are uploaded.
 */
void draw_twin(twin *made, clt_dtype dtype, shape extents, const int *order, bool tidy,
               void (*adjust)(void *elements, int64_t count, clt_dtype dtype));

/* Both sides must hold the same, and everything outside the view must be as it began. */
void check_twin(const twin *out);

void free_twin(twin *made);
void print_twin(const char *name, const twin *made);

/* A random test ends after so many cases or so many new kernels, times $CLT_TEST_SCALE. */
typedef struct {
    uint64_t cases_left;
    uint64_t last_program;
} budget;

budget make_budget(uint64_t cases, uint64_t programs);
bool spend(budget *left);

#endif
