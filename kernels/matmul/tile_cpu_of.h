/* Template: a CPU's register tile. tile_cpu.h includes it. */

/* One block of the product of a few rows. Each matrix is dense along its rows, and its stride is
 * from one row to the next. right and totals must have room for the columns rounded up to whole
 * vectors; what lies in that room does not matter. */
typedef struct {
    CLT_GLOBAL const CLT_T *left;  /* rows by depth */
    CLT_GLOBAL const CLT_T *right; /* depth by columns */
    CLT_GLOBAL CLT_T *totals;      /* rows by columns */
    clt_i64 left_stride, right_stride, totals_stride;
    int rows; /* from 1 to CLT_TILE_ROWS; clt_rows_of_strip chooses well */
    int columns, depth;
    bool is_first; /* the sums are added to +0, and not to what totals holds */
    clt_lookahead ahead;
} CLT_FN(strip);

/* It also asks for the rows of left that follow the strip's own. */
CLT_INLINE void CLT_FN(look_ahead)(const CLT_FN(strip) *strip, clt_lookahead *ahead, int k,
                                   int rows) {
    enum { RUNS = CLT_CACHE_LINE / sizeof(CLT_T) / CLT_LOOKAHEAD_DEPTH };
    EACH_BELOW (row, rows, CLT_TILE_ROWS)
        clt_prefetch_soon((size_t)strip->left +
                          ((rows + row) * strip->left_stride + k) * sizeof(CLT_T));
    CLT_AS_WRITTEN
    for (int run = 0; ahead->address && run < RUNS; run++, ahead->address += ahead->stride) {
        CLT_UNROLL
        for (int byte = 0; byte < CLT_LOOKAHEAD_BYTES; byte += CLT_CACHE_LINE)
            clt_prefetch_for_later(ahead->address + byte);
    }
}

CLT_INLINE void CLT_FN(add_to_totals)(const CLT_FN(strip) *strip, int column,
                                      CLT_VECTOR sums[][CLT_TILE_VECTORS], int rows, int vectors) {
    const CLT_FN(strip) own = *strip; /* which no store can change */
    EACH_BELOW (row, clt_smaller(rows, own.rows), CLT_TILE_ROWS) {
        EACH_BELOW (i, vectors, CLT_TILE_VECTORS) {
            CLT_GLOBAL CLT_T *to =
                own.totals + row * own.totals_stride + column + i * CLT_VECTOR_LANES;
            const CLT_VECTOR total = own.is_first ? CLT_FN(broadcast)(0) : CLT_FN(load_vector)(to);
            CLT_FN(store_vector)(to, total + sums[row][i]);
        }
    }
}

/* rows and vectors are constants. Rows beyond the strip's own repeat its last. */
CLT_INLINE void CLT_FN(multiply_tile)(const CLT_FN(strip) *strip, int column, int rows,
                                      int vectors) {
    enum { LINE = CLT_CACHE_LINE / sizeof(CLT_T) };
    CLT_GLOBAL const CLT_T *left[CLT_TILE_ROWS];
    CLT_VECTOR sums[CLT_TILE_ROWS][CLT_TILE_VECTORS];
    EACH_BELOW (row, rows, CLT_TILE_ROWS) {
        left[row] = strip->left + clt_smaller(row, strip->rows - 1) * strip->left_stride;
        EACH_BELOW (i, vectors, CLT_TILE_VECTORS)
            sums[row][i] = CLT_FN(broadcast)(0);
    }
    clt_lookahead ahead = strip->ahead;
    CLT_GLOBAL const CLT_T *right = strip->right + column;
    CLT_AS_WRITTEN
    for (clt_i64 k = 0; k < strip->depth;) {
        if (column == 0)
            CLT_FN(look_ahead)(strip, &ahead, (int)k, rows);
        CLT_AS_WRITTEN
        for (const clt_i64 end = clt_smaller(k + LINE, strip->depth); k < end; k++) {
            CLT_VECTOR factors[CLT_TILE_VECTORS];
            EACH_BELOW (i, vectors, CLT_TILE_VECTORS)
                factors[i] = CLT_FN(load_vector)(right + i * CLT_VECTOR_LANES);
            right += strip->right_stride;
            EACH_BELOW (row, rows, CLT_TILE_ROWS) {
                const CLT_VECTOR element = CLT_FN(broadcast)(left[row][k]);
                EACH_BELOW (i, vectors, CLT_TILE_VECTORS)
                    sums[row][i] = CLT_FN(vector_fma)(element, factors[i], sums[row][i]);
            }
        }
    }
    CLT_FN(add_to_totals)(strip, column, sums, rows, vectors);
}

CLT_INLINE void CLT_FN(multiply_tiles)(const CLT_FN(strip) *strip, int rows) {
    CLT_AS_WRITTEN
    for (int column = 0; column < strip->columns; column += CLT_TILE_VECTORS * CLT_VECTOR_LANES) {
        const int rest = strip->columns - column;
        if (rest <= CLT_VECTOR_LANES)
            CLT_FN(multiply_tile)(strip, column, rows, 1);
#if CLT_TILE_VECTORS == 4
        else if (rest <= 2 * CLT_VECTOR_LANES)
            CLT_FN(multiply_tile)(strip, column, rows, 2);
        else if (rest <= 3 * CLT_VECTOR_LANES)
            CLT_FN(multiply_tile)(strip, column, rows, 3);
#endif
        else
            CLT_FN(multiply_tile)(strip, column, rows, CLT_TILE_VECTORS);
    }
}

/* For each row and column, adds one chain of fma, from +0 and in the order of k, to its total. */
CLT_CALLED void CLT_FN(multiply_strip)(const CLT_FN(strip) *strip) {
    if (strip->rows > CLT_SHORT_TILE_ROWS)
        CLT_FN(multiply_tiles)(strip, CLT_TILE_ROWS);
    else
        CLT_FN(multiply_tiles)(strip, CLT_SHORT_TILE_ROWS);
}
