/* The rules of docs/semantics.md once more, sharing no code with the library. Every element of
 * every dtype is exact as a long double. */
#ifndef TESTS_MODEL_H
#define TESTS_MODEL_H

#include <cltensor/dtype.h>

typedef long double number;

number model_load(const void *elements, int64_t index, clt_dtype dtype);

/* Integers wrap, and floats round to nearest. */
void model_store(void *elements, int64_t index, clt_dtype dtype, number value);

number model_cast(number value, clt_dtype from, clt_dtype to);

/* a and b are of the common dtype, and so is the result. An integer b is not 0 for floor_divide. */
number model_op(const char *op, number a, number b, number alpha, clt_dtype common);

/* -1 if all agree. */
int64_t model_first_difference(const void *a, const void *b, int64_t count, clt_dtype dtype);

/* Seeded draws. */
void seed_draws(uint64_t seed);
uint64_t draw_bits(void);
int64_t draw(int64_t lowest, int64_t highest);
bool one_in(int chances);
#define DRAW_FROM(array) ((array)[draw(0, sizeof(array) / sizeof *(array)-1)])

/* A mix of ordinary values, ties, extremes, zeros of both signs, infinities and NaNs. */
void draw_elements(void *elements, int64_t count, clt_dtype dtype);

#endif
