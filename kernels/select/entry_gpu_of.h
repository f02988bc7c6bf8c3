/* Template: an entry is an element's rank and position, as a GPU compares them and keeps them in a
 * tile of local memory. The better entry is the larger. */
#include "kernels/select/select_gpu.h"

#if CLT_ITEM_BYTES == 8

typedef long2 CLT_FN(entry);

CLT_INLINE CLT_FN(entry) CLT_FN(make_entry)(CLT_T rank, uint position) {
    return (long2)(rank, (long)position);
}

CLT_INLINE CLT_T CLT_FN(rank_of_entry)(CLT_FN(entry) entry) {
    return entry.x;
}

CLT_INLINE uint CLT_FN(position_of_entry)(CLT_FN(entry) entry) {
    return (uint)entry.y;
}

CLT_INLINE bool CLT_FN(is_better)(CLT_FN(entry) a, CLT_FN(entry) b) {
    return (a.x > b.x) | ((a.x == b.x) & ((uint)a.y < (uint)b.y));
}

CLT_INLINE CLT_FN(entry) CLT_FN(get_entry)(local const ulong *tile, uint place) {
    return CLT_FN(make_entry)((long)tile[place],
                              ((local const uint *)(tile + CLT_TILE_ENTRIES))[place]);
}

CLT_INLINE void CLT_FN(set_entry)(local ulong *tile, uint place, CLT_FN(entry) entry) {
    tile[place] = (ulong)entry.x;
    ((local uint *)(tile + CLT_TILE_ENTRIES))[place] = (uint)entry.y;
}

#else

typedef long CLT_FN(entry);

CLT_INLINE CLT_FN(entry) CLT_FN(make_entry)(CLT_T rank, uint position) {
    return as_long((uint2)(~position, (uint)(int)rank));
}

CLT_INLINE CLT_T CLT_FN(rank_of_entry)(CLT_FN(entry) entry) {
    return (CLT_T)(entry >> 32);
}

CLT_INLINE uint CLT_FN(position_of_entry)(CLT_FN(entry) entry) {
    return ~(uint)entry;
}

CLT_INLINE bool CLT_FN(is_better)(CLT_FN(entry) a, CLT_FN(entry) b) {
    return a > b;
}

CLT_INLINE CLT_FN(entry) CLT_FN(get_entry)(local const ulong *tile, uint place) {
    return (long)tile[place];
}

CLT_INLINE void CLT_FN(set_entry)(local ulong *tile, uint place, CLT_FN(entry) entry) {
    tile[place] = (ulong)entry;
}

#endif

/* Any other rank belongs to one value alone, which then need not be read a second time. */
CLT_INLINE bool CLT_FN(rank_is_shared)(CLT_T rank, const clt_order *order) {
    return (rank == (CLT_T)order->lowest) | (rank == (CLT_T)order->highest) |
           (rank == (CLT_T)order->low_zero);
}
