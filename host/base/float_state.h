/* A thread's floating-point environment: its rounding mode, whether it flushes denormals, and its
 * exceptions' masks and flags. The library computes in the default one, whatever its caller's is.
 */
#ifndef CLT_BASE_FLOAT_STATE_H
#define CLT_BASE_FLOAT_STATE_H

#ifdef __x86_64__

/* fenv.h would take as long as a small op, since it saves the whole state of the x87 unit. */
#include <fpu_control.h>
#include <xmmintrin.h>

typedef struct {
    unsigned sse;
    fpu_control_t x87; /* the C library rounds numbers as text by this one */
} clt_float_state;

/* Returns the state that it replaces. */
static inline clt_float_state clt_use_default_floats(void) {
    clt_float_state own = {.sse = _mm_getcsr()};
    _FPU_GETCW(own.x87);
    if ((own.sse & ~_MM_EXCEPT_MASK) != _MM_MASK_MASK)
        _mm_setcsr(_MM_MASK_MASK);
    if (own.x87 != _FPU_DEFAULT) {
        const fpu_control_t usual = _FPU_DEFAULT;
        _FPU_SETCW(usual);
    }
    return own;
}

static inline void clt_restore_floats(const clt_float_state *own) {
    if (_mm_getcsr() != own->sse)
        _mm_setcsr(own->sse);
    if (own->x87 != _FPU_DEFAULT)
        _FPU_SETCW(own->x87);
}

/* Until the state is next set, denormal operands and results are taken as zeros. */
static inline void clt_flush_denormals(void) {
    enum { DENORMALS_ARE_ZERO = 0x40 };
    _mm_setcsr(_mm_getcsr() | _MM_FLUSH_ZERO_ON | DENORMALS_ARE_ZERO);
}

#else

#include <fenv.h>

typedef fenv_t clt_float_state;

/* Returns the state that it replaces. */
static inline clt_float_state clt_use_default_floats(void) {
    clt_float_state own;
    fegetenv(&own);
    fesetenv(FE_DFL_ENV);
    return own;
}

static inline void clt_restore_floats(const clt_float_state *own) {
    fesetenv(own);
}

/* Until the state is next set, denormal operands and results are taken as zeros. */
static inline void clt_flush_denormals(void) {
#ifdef __aarch64__
    enum { FLUSH_TO_ZERO = 1 << 24 };
    clt_float_state flushing;
    fegetenv(&flushing);
    flushing.__fpcr |= FLUSH_TO_ZERO;
    fesetenv(&flushing);
#endif
}

#endif

#endif
