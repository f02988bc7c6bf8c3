/* Template: a bitonic network that selects the best entries of each part in a tile. It makes the
 * same comparisons whatever the entries are.
 *
 * Sorted runs double in length until one can hold k entries. From then on, each two runs give way
 * to one that has their better half, so that the work halves at each step.
 *
 * The low bits of a place in the tile number the parts, and the high bits are the slot in the part.
 * The entries that are left thus stay at the start of the tile, and keep whole warps busy. */
#include "kernels/select/entry_gpu_of.h"

/* Spreads the places that neighbouring workers use over all the banks. The swizzle of a ^ b is the
 * swizzle of a ^ the swizzle of b. */
CLT_INLINE uint CLT_FN(swizzle)(uint place) {
    return place ^ (((place >> 3) ^ (place >> 7)) & 15);
}

/* The swizzled distance from a worker's first entry to number i, if they are 1 << bit apart. */
CLT_INLINE uint CLT_FN(own_offset)(int i, uint bit) {
    uint offset = 0;
    EACH_OF (digit, CLT_OWN_ENTRY_BITS) {
        if ((i >> digit) & 1)
            offset ^= CLT_FN(swizzle)(1U << (bit + digit));
    }
    return offset;
}

CLT_INLINE void CLT_FN(order_pair)(CLT_FN(entry) *own, int first, int second) {
    const CLT_FN(entry) a = own[first];
    const CLT_FN(entry) b = own[second];
    const bool swaps = CLT_FN(is_better)(b, a);
    own[first] = swaps ? b : a;
    own[second] = swaps ? a : b;
}

/* Sorts a worker's entries, best first, if they are bitonic. */
CLT_INLINE void CLT_FN(merge_own)(CLT_FN(entry) *own) {
    EACH_OF (stage, CLT_OWN_ENTRY_BITS) {
        const int gap = CLT_OWN_ENTRIES / 2 >> stage;
        EACH_OF (i, CLT_OWN_ENTRIES) {
            if (!(i & gap))
                CLT_FN(order_pair)(own, i, i | gap);
        }
    }
}

/* The smallest network that sorts eight entries, with 19 comparisons. */
CLT_INLINE void CLT_FN(sort_own)(CLT_FN(entry) *own) {
    CLT_FN(merge_own)(own);
    CLT_FN(order_pair)(own, 2, 4);
    CLT_FN(order_pair)(own, 3, 5);
    CLT_FN(order_pair)(own, 1, 4);
    CLT_FN(order_pair)(own, 3, 6);
    CLT_FN(order_pair)(own, 1, 2);
    CLT_FN(order_pair)(own, 3, 4);
    CLT_FN(order_pair)(own, 5, 6);
}

/* Three stages of a bitonic merge, on the entries whose places differ in the three bits from `bit`
 * up. Two masks, which are otherwise 0, start a merge by changing a place into another:
 *   mirror  reverses the second of two runs, which makes the two one bitonic sequence
 *   rival   finds an entry's opposite in another run, and only the better of the two is kept */
CLT_INLINE void CLT_FN(merge_stages)(local ulong *tile, uint worker, uint bit, uint mirror,
                                     uint rival) {
    const uint below = (1U << bit) - 1;
    const uint first = CLT_FN(swizzle)((worker & ~below) << CLT_OWN_ENTRY_BITS | (worker & below));
    CLT_FN(entry) own[CLT_OWN_ENTRIES];
    EACH_OF (i, CLT_OWN_ENTRIES) {
        const uint reversal = i < CLT_OWN_ENTRIES / 2 ? 0 : CLT_FN(swizzle)(mirror);
        own[i] = CLT_FN(get_entry)(tile, first ^ CLT_FN(own_offset)(i, bit) ^ reversal);
    }
    if (rival) {
        EACH_OF (i, CLT_OWN_ENTRIES) {
            const CLT_FN(entry) other = CLT_FN(get_entry)(tile, first ^ CLT_FN(own_offset)(i, bit) ^
                                                                    CLT_FN(swizzle)(rival));
            own[i] = CLT_FN(is_better)(other, own[i]) ? other : own[i];
        }
    }
    CLT_FN(merge_own)(own);
    /* A worker writes only places that it has read, so the lower bits stay reversed. A bitonic
     * sequence is still one when it is reversed. */
    EACH_OF (i, CLT_OWN_ENTRIES) {
        const uint reversal = i < CLT_OWN_ENTRIES / 2 ? 0 : CLT_FN(swizzle)(mirror & below);
        CLT_FN(set_entry)(tile, first ^ CLT_FN(own_offset)(i, bit) ^ reversal, own[i]);
    }
}

/* The tile holds 1 << part_bits parts, in sorted runs of CLT_OWN_ENTRIES. This leaves the best
 * `wanted` entries of each part in its first slots, in order. */
CLT_INLINE void CLT_FN(run_network)(local ulong *tile, uint part_bits, uint wanted) {
    uint run_bits = CLT_OWN_ENTRY_BITS;
    uint kept_bits = CLT_TILE_ENTRY_BITS - part_bits; /* of the slots that are still in use */
    uint stages_left = 0;                             /* of the merge that is under way */
    while (stages_left > 0 || run_bits < kept_bits) {
        const uint reverse_run = ((1U << run_bits) - 1) << part_bits;
        const bool doubles = stages_left == 0 && 1U << run_bits < wanted;
        const bool halves = stages_left == 0 && !doubles;
        run_bits += doubles;
        kept_bits -= halves;
        /* The last stages may repeat some earlier ones, which changes nothing. */
        stages_left = max(stages_left ? stages_left : run_bits, (uint)CLT_OWN_ENTRY_BITS) -
                      CLT_OWN_ENTRY_BITS;
        const uint kept = 1U << (kept_bits + part_bits);
        barrier(CLK_LOCAL_MEM_FENCE);
        EACH_WORKER (worker) {
            if (worker < kept / CLT_OWN_ENTRIES)
                CLT_FN(merge_stages)(tile, worker, stages_left + part_bits,
                                     doubles ? reverse_run : 0, halves ? kept | reverse_run : 0);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}
