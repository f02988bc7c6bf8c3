/* Runs a group of tests on the host and on OpenCL under each profile, and gives them tensors. */
#ifndef TESTS_HARNESS_H
#define TESTS_HARNESS_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cltensor/cltensor.h>
#include <cmocka.h>

#include <math.h>

#define COUNT(array) (sizeof(array) / sizeof(__typeof__(*(array))))

/* The context under test, and the host's reference loops. */
extern clt_context *context;
extern clt_context *reference;

typedef enum {
    ON_HOST = 1,
    ON_OPENCL = 2,       /* $CLT_TEST_DEVICE, or "opencl", under each of the three profiles */
    ON_EACH_ISA = 4,     /* the host, once per instruction set that this CPU has */
    ON_SPECIALIZED = 8,  /* as ON_OPENCL, compiling the tuned kernel for every call */
    ON_INTERPRETER = 16, /* as ON_OPENCL, with the general kernels only */
    NOT_CPU = 32,        /* these three leave a profile out */
    NOT_GPU = 64,
    NOT_MOBILE = 128,
    SLOW_ON_MOBILE = 256, /* as NOT_MOBILE, unless $CLT_TEST_ALL is 1 */
    EVERYWHERE = ON_HOST | ON_OPENCL
} targets;

/* Returns the number of failures. Having no OpenCL device is one, except in a host-only build. */
int run_tests_on(targets where, const char *name, const struct CMUnitTest *tests, size_t count);
#define RUN_TESTS(where, tests) run_tests_on(where, #tests, tests, COUNT(tests))

/* Declares a test, and its entry in a group. After each test its tensors are released, and any
 * that is still alive fails it. */
#define TEST(name) static void name(__attribute__((unused)) void **state)
#define ENTRY(name) cmocka_unit_test_teardown(name, release_all)
int release_all(void **state);

const char *test_device(void);
bool on_host(void);

/* A number from the environment, for the seed and the length of the random tests. */
uint64_t setting(const char *name, uint64_t usual);

#define OK(call) check_ok(call, #call, __FILE__, __LINE__)
void check_ok(clt_status status, const char *call, const char *file, int line);

/* The call must fail with this status, and with a message that holds this text. */
#define REFUSED(call, status, text) check_refused(call, status, text, __FILE__, __LINE__)
void check_refused(clt_status status, clt_status expected, const char *text, const char *file,
                   int line);

typedef struct {
    int rank;
    int64_t sizes[CLT_MAX_RANK];
} shape;

#define INTS(...) COUNT(((int64_t[]){__VA_ARGS__})), ((int64_t[]){__VA_ARGS__})
#define VALUES(...) COUNT(((double[]){__VA_ARGS__})), ((double[]){__VA_ARGS__})
#define SHAPE(...) ((shape){COUNT(((int64_t[]){__VA_ARGS__})), {__VA_ARGS__}})
#define ZERO_DIM ((shape){0})

/* These are released after the test. slot() and list() give a place for a call to put its result.
 */
clt_tensor *keep(clt_tensor *tensor);
clt_tensor **slot(void);
clt_tensor_list *list(void);

/* The new tensor that function(&result, ...) gives, which is released after the test. */
#define MADE_BY(function, ...) \
    take_pending(function(&pending_result, __VA_ARGS__), #function, __FILE__, __LINE__)
extern clt_tensor *pending_result;
clt_tensor *take_pending(clt_status status, const char *call, const char *file, int line);

/* The values repeat if there are fewer than elements. */
clt_tensor *tensor_of(clt_dtype dtype, shape extents, size_t count, const double *values);
#define TENSOR(dtype, extents, ...) tensor_of(dtype, extents, VALUES(__VA_ARGS__))
#define FLOATS(extents, ...) TENSOR(CLT_FLOAT32, extents, __VA_ARGS__)
/* 0, 1, 2 and so on. */
clt_tensor *counting(clt_dtype dtype, shape extents);
clt_tensor *resizable(clt_resize_mode mode, shape extents);

/* Row-major bytes, which the caller frees. */
void *bytes_of(const clt_tensor *tensor);

/* Dtype, shape and bits must match; any NaN matches any NaN. */
#define SAME(actual, expected) check_same(actual, expected, __FILE__, __LINE__)
void check_same(const clt_tensor *actual, const clt_tensor *expected, const char *file, int line);

/* The tensor must hold these values, rounded to its dtype. */
#define HOLDS(tensor, extents, ...) SAME(tensor, TENSOR(clt_dtype_of(tensor), extents, __VA_ARGS__))

/* The tensor must have these sizes, and these strides. */
#define LAID_OUT(tensor, extents, ...) \
    check_layout(tensor, extents, (const int64_t[CLT_MAX_RANK]){__VA_ARGS__}, __FILE__, __LINE__)
void check_layout(const clt_tensor *tensor, shape extents, const int64_t *strides, const char *file,
                  int line);

#define CLOSE(tensor, ...) check_close(tensor, VALUES(__VA_ARGS__), __FILE__, __LINE__)
void check_close(const clt_tensor *tensor, size_t count, const double *values, const char *file,
                 int line);

#endif
