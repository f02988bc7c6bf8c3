/* Streaming (non-temporal) stores, with which a CPU writes runs of bytes without caching them. */
#ifndef CLT_TILES_STREAMING_H
#define CLT_TILES_STREAMING_H

#include "kernels/tiles/blocks.h"

#if defined(__x86_64__) && !defined(__OPENCL_C_VERSION__)
#include <immintrin.h>
#endif

/* Stores a chunk past the cache, which spares reading its cache line first. `to` must be
 * aligned. */
CLT_INLINE void clt_stream_chunk(CLT_GLOBAL clt_u8 *to, CLT_GLOBAL const clt_u8 *from) {
#if defined(__clang__)
    const clt_aligned_bytes chunk = *(CLT_GLOBAL const clt_bytes *)from;
    __builtin_nontemporal_store(chunk, (CLT_GLOBAL clt_aligned_bytes *)to);
#elif defined(__AVX__)
    _mm256_stream_si256((__m256i *)to, _mm256_loadu_si256((const __m256i *)from));
#elif defined(__x86_64__)
    _mm_stream_si128((__m128i *)to, _mm_loadu_si128((const __m128i *)from));
#else
    clt_copy_chunk(to, from);
#endif
}

CLT_INLINE void clt_stream_line(CLT_GLOBAL clt_u8 *to, CLT_GLOBAL const clt_u8 *from) {
#if CLT_LINE_VECTORS
    _mm512_stream_si512((void *)to, _mm512_loadu_si512(from));
#else
    CLT_UNROLL
    for (int part = 0; part < CLT_CACHE_LINE; part += CLT_CHUNK_BYTES)
        clt_stream_chunk(to + part, from + part);
#endif
}

/* Only a whole cache line can be streamed. So the bytes of a run that end part of the way through a
 * line are held in a buffer of this size, in case the next run completes the line. */
#define CLT_STREAM_BYTES (2 * CLT_CACHE_LINE)
typedef struct {
    CLT_GLOBAL clt_u8 *middle; /* the middle of the buffer, where the held bytes end */
    CLT_GLOBAL clt_u8 *end;    /* the end of the last run, in the destination */
    clt_i64 held;              /* the count of bytes that are still to be stored before `end` */
} clt_stream;

CLT_INLINE clt_stream clt_open_stream(CLT_GLOBAL clt_u8 *memory) {
    const clt_stream stream = {memory + CLT_CACHE_LINE, 0, 0};
    return stream;
}

/* Writes any held bytes with ordinary stores. */
CLT_INLINE void clt_store_held(clt_stream *stream) {
    if (stream->held)
        clt_copy_few(stream->end - stream->held, stream->middle - stream->held, stream->held);
    stream->held = 0;
}

CLT_NOINLINE void clt_stream_run(clt_stream *stream, CLT_GLOBAL clt_u8 *to,
                                 CLT_GLOBAL const clt_u8 *from, clt_i64 bytes) {
    if (bytes < CLT_CACHE_LINE) {
        clt_copy_few(to, from, bytes);
        return;
    }
    if (to != stream->end)
        clt_store_held(stream);
    /* The bytes [head, tail) of the run are whole cache lines of the destination. */
    const clt_i64 head = (clt_i64)(-(size_t)to % CLT_CACHE_LINE);
    const clt_i64 tail = bytes - (bytes - head) % CLT_CACHE_LINE;
    if (stream->held) {
        /* The run's first bytes go after the held ones, and together they make a whole line. */
        clt_copy_run(stream->middle, from, CLT_CACHE_LINE);
        clt_stream_line(to - stream->held, stream->middle - stream->held);
    } else if (head) {
        clt_copy_few(to, from, head);
    }
    CLT_AS_WRITTEN
    for (clt_i64 i = head; i < tail; i += CLT_CACHE_LINE)
        clt_stream_line(to + i, from + i);
    stream->end = to + bytes;
    stream->held = bytes - tail;
    if (stream->held)
        clt_copy_run(stream->middle - CLT_CACHE_LINE, from + bytes - CLT_CACHE_LINE,
                     CLT_CACHE_LINE);
}

/* Finishes the stream. Streaming stores are weakly ordered, so a fence must come before other
 * threads read them. */
CLT_INLINE void clt_close_stream(clt_stream *stream) {
    clt_store_held(stream);
#ifdef __x86_64__
    if (stream->end)
        __builtin_ia32_sfence();
#endif
}

#endif
