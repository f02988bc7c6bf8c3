/* Template: the draws of a lottery. An item is one draw, and takes the block of its own number. */
#include "kernels/random/lottery.h"

CLT_FORM(CLT_FN(lottery_reference), clt_lottery_operands, clt_lottery_geometry, lottery) {
    const clt_tally_geometry *tally = &lottery->tally;
    const clt_i64 first_part = clt_quotient(number, lottery->samples) * tally->parts;
    CLT_GLOBAL const clt_u64 *of_parts = at.of_parts + first_part;
    clt_u32 words[CLT_PHILOX_WORDS];
    clt_philox(words, &lottery->stream, (clt_u32)number, (clt_u32)(number >> 32));
    const clt_u64 ticket = clt_random_below(of_parts[tally->parts - 1], words[0], words[1]);

    const clt_i64 part = clt_first_total_above(of_parts, tally->parts, ticket);
    const clt_u64 earlier = part > 0 ? of_parts[part - 1] : 0;
    const clt_i64 place =
        clt_first_total_above(at.within_parts + (first_part + part) * tally->part_length,
                              tally->part_length, ticket - earlier);
    /* A row's total is 0 only if the device has flushed all its weights as denormals. */
    at.categories[number] = clt_smaller(part * tally->part_length + place, tally->length - 1);
    return 0;
}
