/* Philox against its published answers, and the random ops against the host's reference loops.
 * tests/python/test_random.py has the distributions. */
#include "kernels/random/philox.h"
#include "support/harness.h"

/* The vectors are those of kat_vectors in the authors' library, Random123. */
TEST(philox_gives_the_published_answers) {
    static const struct {
        uint32_t block[2];
        clt_random_stream stream;
        uint32_t words[CLT_PHILOX_WORDS];
    } vectors[] = {
        {{0, 0}, {0, 0}, {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}},
        {{UINT32_MAX, UINT32_MAX},
         {UINT64_MAX, UINT64_MAX},
         {0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}},
        {{0x243f6a88, 0x85a308d3},
         {.seed = 0x299f31d0a4093822, .offset = 0x0370734413198a2e},
         {0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}},
    };
    for (size_t i = 0; i < COUNT(vectors); i++) {
        uint32_t words[CLT_PHILOX_WORDS];
        clt_philox(words, &vectors[i].stream, vectors[i].block[0], vectors[i].block[1]);
        assert_memory_equal(words, vectors[i].words, sizeof words);
    }
}

TEST(a_generator_counts_the_calls_that_succeed) {
    clt_generator generator = {.seed = 7};
    const clt_tensor *weights = FLOATS(SHAPE(3), 0, 2, 0);
    SAME(MADE_BY(clt_multinomial, weights, 4, true, &generator), TENSOR(CLT_INT64, SHAPE(4), 1));
    SAME(MADE_BY(clt_randint_like, weights, 5, 6, &generator), FLOATS(SHAPE(3), 5));
    REFUSED(clt_multinomial(slot(), weights, 4, false, &generator), CLT_BAD_ARGUMENT,
            "replacement");
    REFUSED(clt_rand(slot(), context, CLT_INT32, INTS(2), &generator), CLT_BAD_DTYPE, "rand: ");
    REFUSED(clt_randn_like(slot(), weights, NULL), CLT_BAD_ARGUMENT, "generator is NULL");
    assert_int_equal(generator.offset, 2);
}

TEST(the_first_numbers_of_seed_0_are_the_first_published_words) {
    const clt_tensor *wanted = FLOATS(SHAPE(4), 0x.6627e8p0, 0x.e169c5p0, 0x.bc57acp0, 0x.9b00dbp0);
    SAME(MADE_BY(clt_rand, context, CLT_FLOAT32, INTS(4), &(clt_generator){0}), wanted);
    SAME(MADE_BY(clt_rand_like, wanted, &(clt_generator){0}), wanted);
}

/* The longest is shared among threads. */
TEST(the_tuned_forms_give_the_references_bits) {
    static const int64_t counts[] = {1, 7, 2048, 2049, 70003};
    const clt_dtype floats[] = {CLT_FLOAT32, CLT_FLOAT64, CLT_FLOAT16, CLT_BFLOAT16};
    const clt_dtype integers[] = {CLT_INT32, CLT_INT64, CLT_INT8, CLT_INT16};
    clt_generator ours = {.seed = UINT64_MAX - 5, .offset = UINT32_MAX};
    clt_generator theirs = ours;
    for (size_t type = 0; type < (on_host() ? COUNT(floats) : 1); type++) {
        for (const int64_t *count = counts; count < counts + COUNT(counts); count++) {
            SAME(MADE_BY(clt_rand, context, floats[type], 1, count, &ours),
                 MADE_BY(clt_rand, reference, floats[type], 1, count, &theirs));
            SAME(MADE_BY(clt_randn, context, floats[type], 1, count, &ours),
                 MADE_BY(clt_randn, reference, floats[type], 1, count, &theirs));
            SAME(MADE_BY(clt_randint, context, integers[type], 1, count, -100, 99, &ours),
                 MADE_BY(clt_randint, reference, integers[type], 1, count, -100, 99, &theirs));
        }
    }
}

int main(void) {
    const struct CMUnitTest definitions[] = {
        ENTRY(philox_gives_the_published_answers),
        ENTRY(a_generator_counts_the_calls_that_succeed),
    };
    const struct CMUnitTest bits[] = {
        ENTRY(the_first_numbers_of_seed_0_are_the_first_published_words),
        ENTRY(the_tuned_forms_give_the_references_bits),
    };
    return RUN_TESTS(ON_HOST, definitions) +
               RUN_TESTS(ON_EACH_ISA | ON_OPENCL | SLOW_ON_MOBILE, bits) >
           0;
}
