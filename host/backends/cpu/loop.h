/* How a form finds its loop on the host.
 *
 * A file named tuned_*.c is compiled once for each instruction set, with CLT_ISA set to its name.
 */
#ifndef CLT_BACKENDS_CPU_LOOP_H
#define CLT_BACKENDS_CPU_LOOP_H

#include "dispatch/form.h"

/* Each needs everything that the one before it needs. */
typedef enum { CLT_ISA_BASELINE, CLT_ISA_AVX2, CLT_ISA_AVX512 } clt_instruction_set;

/* The name under which this file defines a function. */
#ifdef CLT_ISA
#define CLT_FOR_ISA(name) CLT_PASTE(CLT_PASTE(name, _), CLT_ISA)
#else
#define CLT_FOR_ISA(name) name
#endif

/* A form's `loops`, for a function that is defined in a tuned file, or in any other. */
#define CLT_DECLARE_TUNED_LOOP(name) clt_host_loop name##_baseline, name##_avx2, name##_avx512
#ifdef __x86_64__
#define CLT_TUNED_LOOPS(name) \
    { name##_baseline, name##_avx2, name##_avx512 }
#else
#define CLT_TUNED_LOOPS(name) \
    { name##_baseline }
#endif
#define CLT_PLAIN_LOOPS(name) \
    { name, name, name }

/* These define the clt_form `name`, whose code is the function of that name in the file at `path`.
 * For the first two, the family makes the host's loop with define_loop.h. Any other fields of the
 * form may follow the plan, by name. */
#define CLT_DEFINE_REFERENCE_FORM(name, path, planner, ...)              \
    clt_host_loop clt_##name##_loop;                                     \
    static const clt_form name = {CLT_ON_ANY,                            \
                                  true,                                  \
                                  planner,                               \
                                  &(const clt_form_source){path, #name}, \
                                  CLT_PLAIN_LOOPS(clt_##name##_loop),    \
                                  __VA_ARGS__}

#define CLT_DEFINE_CPU_FORM(name, path, planner, ...)                    \
    CLT_DECLARE_TUNED_LOOP(clt_##name##_loop);                           \
    static const clt_form name = {CLT_ON_CPU,                            \
                                  false,                                 \
                                  planner,                               \
                                  &(const clt_form_source){path, #name}, \
                                  CLT_TUNED_LOOPS(clt_##name##_loop),    \
                                  __VA_ARGS__}

#define CLT_DEFINE_GPU_FORM(name, path, planner, ...)         \
    static const clt_form name = {CLT_ON_GPU, false, planner, \
                                  &(const clt_form_source){path, #name}, __VA_ARGS__}

#endif
