/* Random numbers, which are the same on every device. ops.h has the conventions.
 *
 *     clt_generator generator = {.seed = 42};
 *     clt_randn(&noise, context, CLT_FLOAT32, 2, (int64_t[]){3, 4}, &generator);
 */
#ifndef CLTENSOR_RANDOM_H
#define CLTENSOR_RANDOM_H

#include <cltensor/tensor.h>

/* These two numbers decide all that a call draws. A call that succeeds adds 1 to the offset, so a
 * generator must not be in two calls at once. To repeat a call, keep a copy. */
typedef struct {
    uint64_t seed;
    uint64_t offset;
} clt_generator;

/* Uniform floats from 0 up to 1, normal floats of mean 0 and variance 1, and uniform integers from
 * low up to high. Neither 1 nor high is ever drawn. The dtype must hold each integer exactly. */
CLT_API clt_status clt_rand(clt_tensor **out, clt_context *context, clt_dtype dtype, int rank,
                            const int64_t *sizes, clt_generator *generator);
CLT_API clt_status clt_randn(clt_tensor **out, clt_context *context, clt_dtype dtype, int rank,
                             const int64_t *sizes, clt_generator *generator);
CLT_API clt_status clt_randint(clt_tensor **out, clt_context *context, clt_dtype dtype, int rank,
                               const int64_t *sizes, int64_t low, int64_t high,
                               clt_generator *generator);

/* The same, with the input's context, dtype, shape and order of dims. Its values are not read. */
CLT_API clt_status clt_rand_like(clt_tensor **out, const clt_tensor *input,
                                 clt_generator *generator);
CLT_API clt_status clt_randn_like(clt_tensor **out, const clt_tensor *input,
                                  clt_generator *generator);
CLT_API clt_status clt_randint_like(clt_tensor **out, const clt_tensor *input, int64_t low,
                                    int64_t high, clt_generator *generator);

/* Draws int64 positions from a row of probabilities, or from each row of a matrix. A row need not
 * add up to 1. A probability that is negative, infinite or NaN is CLT_BAD_ARGUMENT, and so is a row
 * of zeros. The call waits for the device to check that, before it writes anything. */
CLT_API clt_status clt_multinomial(clt_tensor **out, const clt_tensor *input, int64_t num_samples,
                                   bool replacement, clt_generator *generator);

#endif
