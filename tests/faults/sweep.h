/* Runs a piece of work again and again, with each fault at each place in turn. */
#ifndef TESTS_FAULTS_SWEEP_H
#define TESTS_FAULTS_SWEEP_H

#include "support/harness.h"

enum { MOST_RESULTS = 4 };

typedef struct {
    const char *name;
    /* Puts what it makes in results, which start as NULL. They are released whatever it returns. */
    clt_status (*run)(clt_tensor **results, const void *subject);
    const void *subject;
    const clt_tensor *inputs[CLT_MAX_PARAMS];
    bool is_slow; /* it makes a context, so only the faults that strike once are tried */
} work;

/* After each fault there must be an error or the right results, nothing leaked, the inputs as they
 * were, and a context that does the work again. Returns the number of faults that gave an error. */
long sweep(const work *job);

#endif
