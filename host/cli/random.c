/* Seeded random tensors, the same on every machine. */
#include "cli.h"

#include <stdlib.h>
#include <string.h>

/* The generator is SplitMix64. */
uint64_t next_random(uint64_t *state) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

/* Every bit length is equally likely, so that quotients vary. Any result can be a divisor. */
int64_t random_integer(uint64_t *state, size_t size) {
    const int width = 8 * (int)size;
    const uint64_t bits_kept = next_random(state) % width;
    const int64_t number = (int64_t)next_random(state) >> (63 - bits_kept);
    return number ? number : 1;
}

/* Floats are uniform from -8 to 8. */
static void fill_random(void *data, int64_t count, clt_dtype dtype, uint64_t state) {
    const size_t size = clt_dtype_size(dtype);
    for (int64_t i = 0; i < count; i++) {
        if (dtype == CLT_FLOAT32) {
            ((float *)data)[i] = (float)(int64_t)next_random(&state) * 0x1p-60F;
        } else if (dtype == CLT_FLOAT64) {
            ((double *)data)[i] = (double)(int64_t)next_random(&state) * 0x1p-60;
        } else {
            const int64_t number = dtype == CLT_BOOL ? (int64_t)(next_random(&state) & 1)
                                                     : random_integer(&state, size);
            memcpy((char *)data + i * size, &number, size);
        }
    }
}

static clt_status make_random_tensor(clt_tensor **tensor, clt_context *context, clt_dtype dtype,
                                     int rank, const int64_t *sizes, uint64_t seed) {
    const clt_dtype drawn_dtype =
        dtype == CLT_FLOAT16 || dtype == CLT_BFLOAT16 ? CLT_FLOAT32 : dtype;
    clt_context *host = NULL;
    clt_tensor *values = NULL;
    void *data = NULL;
    clt_status status = clt_empty(tensor, context, dtype, rank, sizes);
    if (status == CLT_OK)
        status = clt_context_create(&host, &(clt_context_options){.device = "host"});
    if (status == CLT_OK)
        status = clt_empty(&values, host, drawn_dtype, rank, sizes);
    if (status == CLT_OK)
        status = clt_data(&data, values);
    if (status == CLT_OK) {
        fill_random(data, clt_numel(values), drawn_dtype, next_random(&seed));
        status = clt_copy(*tensor, values);
    }
    clt_release(values);
    clt_context_release(host);
    return status;
}

bool make_random(clt_tensor **tensor, clt_context *context, const char *spec, uint64_t seed) {
    const char *colon = strchr(spec, ':');
    int64_t *sizes = NULL;
    size_t rank = 0;
    if (!colon || !read_list(&sizes, &rank, colon + 1, strchr(colon, ',') ? ',' : 'x', false))
        return fail("random:%s is not of the form random:float32:8x64x112", spec);
    char name[32];
    snprintf(name, sizeof name, "%.*s", (int)(colon - spec), spec);
    clt_dtype dtype = CLT_FLOAT32;
    clt_status status = clt_dtype_from_name(&dtype, name);
    if (status == CLT_OK)
        status = make_random_tensor(tensor, context, dtype, (int)rank, sizes, seed);
    free(sizes);
    if (status != CLT_OK)
        return fail("random:%s: %s", spec, clt_last_error());
    return true;
}
