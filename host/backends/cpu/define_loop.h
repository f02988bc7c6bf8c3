/* Compiles a form for the host. Include this once for each form, after defining:
 *   CLT_LOOP_FORM      the form's name, such as sum_cpu
 *   CLT_LOOP_DOMAIN    its dtypes, such as CLT_DOMAIN_REAL
 *   CLT_LOOP_TEMPLATE  the path of its template, unless that has been included already
 * It defines the clt_host_loop clt_NAME_loop, and undefines those three.
 *
 * The headers that the template includes must come first, since some of them use CLT_TAG. */
#include "backends/cpu/loop.h"

#include <string.h>

#ifndef CLT_LOOP_HAS

/* The preprocessor cannot see an enum, so each dtype has a bit of its own here. */
#define CLT_LOOP_BIT_b8 (1 << 0)
#define CLT_LOOP_BIT_u8 (1 << 1)
#define CLT_LOOP_BIT_i8 (1 << 2)
#define CLT_LOOP_BIT_i16 (1 << 3)
#define CLT_LOOP_BIT_i32 (1 << 4)
#define CLT_LOOP_BIT_i64 (1 << 5)
#define CLT_LOOP_BIT_u16 (1 << 6)
#define CLT_LOOP_BIT_u32 (1 << 7)
#define CLT_LOOP_BIT_u64 (1 << 8)
#define CLT_LOOP_BIT_f16 (1 << 9)
#define CLT_LOOP_BIT_bf16 (1 << 10)
#define CLT_LOOP_BIT_f32 (1 << 11)
#define CLT_LOOP_BIT_f64 (1 << 12)
#define CLT_LOOP_ADD_BIT(tag, unused) | CLT_LOOP_BIT_##tag
#define CLT_LOOP_HAS(tag) ((0 CLT_LOOP_DOMAIN(CLT_LOOP_ADD_BIT, unused)) & CLT_LOOP_BIT_##tag)

#define CLT_LOOP_NAME(suffix) CLT_PASTE(CLT_PASTE(clt_, CLT_LOOP_FORM), suffix)

/* The parameters are copied, so that the compiler knows that no store changes them. */
#define CLT_LOOP_OVER_ITEMS(tag, unused)                                          \
    static bool CLT_LOOP_NAME(_items_##tag)(const clt_item_range *range) {        \
        CLT_OPERANDS_OF(CLT_LOOP_NAME(_##tag)) at;                                \
        memcpy(&at, range->starts, sizeof at);                                    \
        const CLT_PARAMETERS_OF(CLT_LOOP_NAME(_##tag)) parameters =               \
            *(const CLT_PARAMETERS_OF(CLT_LOOP_NAME(_##tag)) *)range->parameters; \
        clt_u8 *const scratch = range->scratch;                                   \
        const int64_t end = range->end;                                           \
        clt_u32 fault = 0;                                                        \
        for (int64_t number = range->first; number < end; number++)               \
            fault |= CLT_LOOP_NAME(_##tag)(&parameters, at, number, scratch);     \
        return fault;                                                             \
    }

#define CLT_LOOP_ENTRY(tag, unused) [CLT_TAG_##tag] = CLT_LOOP_NAME(_items_##tag),

#endif

#ifdef CLT_LOOP_TEMPLATE
#if CLT_LOOP_HAS(b8)
#define CLT_TAG b8
#include CLT_LOOP_TEMPLATE
#undef CLT_TAG
#endif
#if CLT_LOOP_HAS(u8)
#define CLT_TAG u8
#include CLT_LOOP_TEMPLATE
#undef CLT_TAG
#endif
#if CLT_LOOP_HAS(i8)
#define CLT_TAG i8
#include CLT_LOOP_TEMPLATE
#undef CLT_TAG
#endif
#if CLT_LOOP_HAS(i16)
#define CLT_TAG i16
#include CLT_LOOP_TEMPLATE
#undef CLT_TAG
#endif
#if CLT_LOOP_HAS(i32)
#define CLT_TAG i32
#include CLT_LOOP_TEMPLATE
#undef CLT_TAG
#endif
#if CLT_LOOP_HAS(i64)
#define CLT_TAG i64
#include CLT_LOOP_TEMPLATE
#undef CLT_TAG
#endif
#if CLT_LOOP_HAS(u16)
#define CLT_TAG u16
#include CLT_LOOP_TEMPLATE
#undef CLT_TAG
#endif
#if CLT_LOOP_HAS(u32)
#define CLT_TAG u32
#include CLT_LOOP_TEMPLATE
#undef CLT_TAG
#endif
#if CLT_LOOP_HAS(u64)
#define CLT_TAG u64
#include CLT_LOOP_TEMPLATE
#undef CLT_TAG
#endif
#if CLT_LOOP_HAS(f16)
#define CLT_TAG f16
#include CLT_LOOP_TEMPLATE
#undef CLT_TAG
#endif
#if CLT_LOOP_HAS(bf16)
#define CLT_TAG bf16
#include CLT_LOOP_TEMPLATE
#undef CLT_TAG
#endif
#if CLT_LOOP_HAS(f32)
#define CLT_TAG f32
#include CLT_LOOP_TEMPLATE
#undef CLT_TAG
#endif
#if CLT_LOOP_HAS(f64)
#define CLT_TAG f64
#include CLT_LOOP_TEMPLATE
#undef CLT_TAG
#endif
#endif

CLT_LOOP_DOMAIN(CLT_LOOP_OVER_ITEMS, unused)

clt_host_loop CLT_FOR_ISA(CLT_LOOP_NAME(_loop));

bool CLT_FOR_ISA(CLT_LOOP_NAME(_loop))(const clt_item_range *range) {
    static clt_host_loop *const by_dtype[CLT_DTYPE_COUNT] = {
        CLT_LOOP_DOMAIN(CLT_LOOP_ENTRY, unused)};
    return by_dtype[range->dtype](range);
}

#undef CLT_LOOP_FORM
#undef CLT_LOOP_DOMAIN
#undef CLT_LOOP_TEMPLATE
