/* Template: copies a block of elements of one size. */

typedef CLT_T __attribute__((may_alias)) CLT_FN(item);
typedef CLT_T CLT_FN(quad) __attribute__((vector_size(4 * sizeof(CLT_T)), aligned(1), may_alias));
#define CLT_ITEM CLT_PASTE(clt_item_, CLT_TAG)
#define CLT_QUAD CLT_PASTE(clt_quad_, CLT_TAG)

/* Shuffles are spelled out, because gcc would load the elements of an initialiser one at a time. */
#ifdef __clang__
#define CLT_SHUFFLE __builtin_shufflevector
#else
#define CLT_SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (CLT_QUAD){__VA_ARGS__})
#endif

/* Transposes 4 by 4 elements. A quad is a row of four, which is dense in `from` and in `to`. */
CLT_INLINE void CLT_FN(transpose_quads)(CLT_GLOBAL CLT_ITEM *to, clt_i64 to_pitch,
                                        CLT_GLOBAL const CLT_ITEM *from, clt_i64 from_pitch) {
    const CLT_QUAD a = *(CLT_GLOBAL const CLT_QUAD *)from;
    const CLT_QUAD b = *(CLT_GLOBAL const CLT_QUAD *)(from + from_pitch);
    const CLT_QUAD c = *(CLT_GLOBAL const CLT_QUAD *)(from + 2 * from_pitch);
    const CLT_QUAD d = *(CLT_GLOBAL const CLT_QUAD *)(from + 3 * from_pitch);
    const CLT_QUAD ab_low = CLT_SHUFFLE(a, b, 0, 4, 1, 5);
    const CLT_QUAD ab_high = CLT_SHUFFLE(a, b, 2, 6, 3, 7);
    const CLT_QUAD cd_low = CLT_SHUFFLE(c, d, 0, 4, 1, 5);
    const CLT_QUAD cd_high = CLT_SHUFFLE(c, d, 2, 6, 3, 7);
    const CLT_QUAD columns[4] = {
        CLT_SHUFFLE(ab_low, cd_low, 0, 1, 4, 5), CLT_SHUFFLE(ab_low, cd_low, 2, 3, 6, 7),
        CLT_SHUFFLE(ab_high, cd_high, 0, 1, 4, 5), CLT_SHUFFLE(ab_high, cd_high, 2, 3, 6, 7)};
    CLT_UNROLL
    for (int i = 0; i < 4; i++)
        *(CLT_GLOBAL CLT_QUAD *)(to + i * to_pitch) = columns[i];
}

/* Transposes a block of at least 4 by 4. The last quads overlap those before, so there is no scalar
 * tail. */
CLT_INLINE void CLT_FN(transpose)(CLT_GLOBAL CLT_ITEM *to, clt_i64 to_pitch,
                                  CLT_GLOBAL const CLT_ITEM *from, clt_i64 from_pitch,
                                  clt_i64 columns, clt_i64 rows) {
    const clt_i64 pitch = from_pitch * (clt_i64)sizeof(CLT_T);
    const size_t later = (size_t)from + clt_larger(8 * pitch, CLT_PREFETCH_BYTES);
    for (clt_i64 next_column = 0; next_column < columns; next_column += 4) {
        const clt_i64 column = clt_smaller(next_column, columns - 4);
        for (clt_i64 next_row = 0; next_row < rows; next_row += 4) {
            const clt_i64 row = clt_smaller(next_row, rows - 4);
            /* Each iteration prefetches from one of four later rows of `from`, in rotation, so four
             * iterations fetch a cache line of each. */
            clt_prefetch(later + (column + (next_row / 4 & 3)) * pitch + row * sizeof(CLT_T), 1);
            CLT_FN(transpose_quads)(to + row * to_pitch + column, to_pitch,
                                    from + column * from_pitch + row, from_pitch);
        }
    }
}

/* Fills a run of at least a chunk with one value. */
CLT_INLINE void CLT_FN(fill_run)(CLT_GLOBAL CLT_ITEM *to, CLT_T value, clt_i64 count) {
    /* For bytes this is 0x0101...01, so a product with it repeats the value across a word. */
    const clt_u64 one_in_each_element = ~(clt_u64)0 / (CLT_T)-1;
    const clt_u64 word = (clt_u64)value * one_in_each_element;
    const clt_bytes chunk = CLT_CHUNK_OF(word);
    const clt_i64 per_chunk = CLT_CHUNK_BYTES / sizeof(CLT_T);
    for (clt_i64 i = 0; i < count - per_chunk; i += per_chunk)
        *(CLT_GLOBAL clt_bytes *)(to + i) = chunk;
    *(CLT_GLOBAL clt_bytes *)(to + count - per_chunk) = chunk;
}

CLT_INLINE void CLT_FN(copy_strided)(CLT_GLOBAL CLT_ITEM *to, clt_i64 to_stride,
                                     CLT_GLOBAL const CLT_ITEM *from, clt_i64 from_stride,
                                     clt_i64 count) {
    CLT_SCALAR_LOOP
    for (clt_i64 i = 0; i < count; i++)
        to[i * to_stride] = from[i * from_stride];
}

CLT_NOINLINE void CLT_FN(copy_block)(const clt_block *destination, const clt_block *source,
                                     clt_i64 columns, clt_i64 rows) {
    CLT_GLOBAL CLT_ITEM *to = (CLT_GLOBAL CLT_ITEM *)destination->start;
    CLT_GLOBAL const CLT_ITEM *from = (CLT_GLOBAL const CLT_ITEM *)source->start;
    const clt_i64 to_column = destination->column_stride;
    const clt_i64 to_row = destination->row_stride;
    const clt_i64 from_column = source->column_stride;
    const clt_i64 from_row = source->row_stride;
    const clt_i64 row_bytes = columns * (clt_i64)sizeof(CLT_T);
    const bool long_rows = to_column == 1 && row_bytes >= CLT_CHUNK_BYTES;

    if (long_rows && from_column == 1) {
        /* The hardware prefetcher misses short runs that lie far apart, so this loop prefetches
         * them, six rows ahead, on the side with the longer stride. */
        const clt_i64 pitch = clt_larger(to_row, from_row) * (clt_i64)sizeof(CLT_T);
        const clt_i64 prefetch_bytes =
            pitch > 4 * row_bytes && row_bytes <= 512 ? row_bytes + CLT_CACHE_LINE - 1 : 0;
        size_t later = (to_row > from_row ? (size_t)to : (size_t)from) + 6 * pitch;
        for (clt_i64 row = 0; row < rows; row++) {
            clt_prefetch(later, prefetch_bytes);
            later += pitch;
            clt_copy_run((CLT_GLOBAL clt_u8 *)(to + row * to_row),
                         (CLT_GLOBAL const clt_u8 *)(from + row * from_row), row_bytes);
        }
    } else if (long_rows && from_column == 0) {
        for (clt_i64 row = 0; row < rows; row++)
            CLT_FN(fill_run)(to + row * to_row, from[row * from_row], columns);
    } else if (to_column == 1 && from_row == 1 && columns >= 4 && rows >= 4) {
        CLT_FN(transpose)(to, to_row, from, from_column, columns, rows);
    } else if (columns < 8 && rows > columns) {
        for (clt_i64 i = 0; i < columns; i++)
            CLT_FN(copy_strided)(to + i * to_column, to_row, from + i * from_column, from_row,
                                 rows);
    } else {
        for (clt_i64 i = 0; i < rows; i++)
            CLT_FN(copy_strided)(to + i * to_row, to_column, from + i * from_row, from_column,
                                 columns);
    }
}

#undef CLT_ITEM
#undef CLT_QUAD
