/* Splits. Each works out where its pieces start and end; one function makes the views. */
#include "ops/view/views.h"

#include <cltensor/views.h>

#include <inttypes.h>

typedef struct {
    clt_tensor_list *pieces;
    const clt_view *input;
    int dim;
    int64_t size; /* of that dim */
} split_job;

/* Gives the length of piece number `piece`. *start arrives as the end of the piece before. */
typedef int64_t piece_rule(const split_job *job, int64_t piece, int64_t count,
                           const int64_t *numbers, int64_t *start);

static clt_status begin(split_job *job, clt_tensor_list *pieces, const clt_tensor *input,
                        int64_t dim) {
    CLT_REQUIRE(pieces);
    CLT_REQUIRE(input);
    *job = (split_job){.pieces = pieces, .input = &input->view};
    CLT_TRY(clt_wrap_dim(&job->dim, dim, job->input));
    job->size = job->input->sizes[job->dim];
    return CLT_OK;
}

static clt_status check_piece_count(uint64_t count) {
    if (count > CLT_MAX_PIECES)
        return clt_fail(CLT_BAD_ARGUMENT, "%" PRIu64 " pieces are more than the limit of %d", count,
                        CLT_MAX_PIECES);
    return CLT_OK;
}

static clt_status make_pieces(const split_job *job, int64_t count, piece_rule *rule,
                              const int64_t *numbers) {
    CLT_TRY(check_piece_count((uint64_t)count));
    clt_tensor_list list;
    CLT_TRY(clt_allocate_list(&list, (size_t)count));
    for (int64_t piece = 0, start = 0; piece < count; piece++) {
        const clt_status status = clt_tensor_share(&list.items[piece], job->input);
        if (status != CLT_OK) {
            clt_list_release(&list);
            return status;
        }
        list.count++;
        const int64_t length = rule(job, piece, count, numbers, &start);
        clt_view_narrow(&list.items[piece]->view, job->dim, start, length);
        start += length;
    }
    *job->pieces = list;
    return CLT_OK;
}

static int64_t of_one_size(const split_job *job, CLT_UNUSED int64_t piece, CLT_UNUSED int64_t count,
                           const int64_t *size, int64_t *start) {
    return clt_smaller(*size, job->size - *start);
}

static int64_t of_listed_sizes(CLT_UNUSED const split_job *job, int64_t piece,
                               CLT_UNUSED int64_t count, const int64_t *sizes,
                               CLT_UNUSED int64_t *start) {
    return sizes[piece];
}

static int64_t of_even_shares(const split_job *job, int64_t piece, int64_t count,
                              CLT_UNUSED const int64_t *numbers, CLT_UNUSED int64_t *start) {
    return job->size / count + (piece < job->size % count);
}

static int64_t between_indices(const split_job *job, int64_t piece, int64_t count,
                               const int64_t *indices, int64_t *start) {
    *start = piece == 0 ? 0 : clt_slice_bound(indices[piece - 1], job->size);
    const int64_t end = piece == count - 1 ? job->size : clt_slice_bound(indices[piece], job->size);
    return clt_larger(end - *start, 0);
}

static clt_status check_positive(int64_t number, const char *name) {
    if (number < 1)
        return clt_fail(CLT_BAD_ARGUMENT, "%s is %" PRId64 ", and must be positive", name, number);
    return CLT_OK;
}

static clt_status split(clt_tensor_list *pieces, const clt_tensor *input, int64_t size,
                        int64_t dim) {
    split_job job;
    CLT_TRY(begin(&job, pieces, input, dim));
    if (size != 0 || job.size != 0)
        CLT_TRY(check_positive(size, "split_size"));
    return make_pieces(&job, job.size ? clt_divide_up(job.size, size) : 1, of_one_size, &size);
}

static clt_status unbind(clt_tensor_list *pieces, const clt_tensor *input, int64_t dim) {
    split_job job;
    CLT_TRY(begin(&job, pieces, input, dim));
    CLT_TRY(make_pieces(&job, job.size, of_one_size, &(int64_t){1}));
    for (size_t i = 0; i < pieces->count; i++)
        clt_view_remove_dims(&pieces->items[i]->view, 1U << job.dim);
    return CLT_OK;
}

clt_status clt_unbind(clt_tensor_list *pieces, const clt_tensor *input, int64_t dim) {
    return CLT_PUBLIC_CALL("unbind", unbind(pieces, input, dim));
}

static clt_status split_with_sizes(clt_tensor_list *pieces, const clt_tensor *input, size_t count,
                                   const int64_t *split_sizes, int64_t dim) {
    split_job job;
    CLT_TRY(begin(&job, pieces, input, dim));
    CLT_TRY(check_piece_count(count));
    if (count > 0)
        CLT_REQUIRE(split_sizes);
    int64_t total = 0;
    for (size_t i = 0; i < count; i++) {
        if (split_sizes[i] < 0)
            return clt_fail(CLT_BAD_ARGUMENT, "split_sizes[%zu] is %" PRId64 ", which is negative",
                            i, split_sizes[i]);
        if (__builtin_add_overflow(total, split_sizes[i], &total))
            return clt_fail(CLT_BAD_SHAPE, "the sum of split_sizes overflows");
    }
    if (total != job.size)
        return clt_fail(CLT_BAD_SHAPE,
                        "split_sizes add up to %" PRId64 ", but dim %d of %s is %" PRId64, total,
                        job.dim, clt_view_shape(job.input).text, job.size);
    return make_pieces(&job, (int64_t)count, of_listed_sizes, split_sizes);
}

static clt_status chunk(clt_tensor_list *pieces, const clt_tensor *input, int64_t chunks,
                        int64_t dim) {
    split_job job;
    CLT_TRY(begin(&job, pieces, input, dim));
    CLT_TRY(check_positive(chunks, "chunks"));
    const int64_t size = clt_divide_up(job.size, chunks);
    return make_pieces(&job, size ? clt_divide_up(job.size, size) : chunks, of_one_size, &size);
}

static clt_status by_sections(clt_tensor_list *pieces, const clt_tensor *input, int64_t sections,
                              int64_t dim, bool must_divide) {
    split_job job;
    CLT_TRY(begin(&job, pieces, input, dim));
    CLT_TRY(check_positive(sections, "sections"));
    if (must_divide && job.size % sections != 0)
        return clt_fail(CLT_BAD_SHAPE, "%" PRId64 " sections do not divide dim %d of %s", sections,
                        job.dim, clt_view_shape(job.input).text);
    return make_pieces(&job, sections, of_even_shares, NULL);
}

static clt_status by_indices(clt_tensor_list *pieces, const clt_tensor *input, size_t count,
                             const int64_t *indices, int64_t dim) {
    split_job job;
    CLT_TRY(begin(&job, pieces, input, dim));
    CLT_TRY(check_piece_count(count));
    if (count > 0)
        CLT_REQUIRE(indices);
    return make_pieces(&job, (int64_t)count + 1, between_indices, indices);
}

static clt_status by_tensor(clt_tensor_list *pieces, const clt_tensor *input,
                            const clt_tensor *indices_or_sections, int64_t dim) {
    CLT_REQUIRE(indices_or_sections);
    const clt_view *view = &indices_or_sections->view;
    if (view->dtype != CLT_INT64)
        return clt_fail(CLT_BAD_DTYPE, "indices_or_sections is %s, and must be int64",
                        clt_dtype_name(view->dtype));
    if (view->rank > 1)
        return clt_fail(CLT_BAD_SHAPE, "indices_or_sections is %s, and must be 0-dim or 1-D",
                        clt_view_shape(view).text);
    const size_t count = (size_t)clt_view_count(view);
    CLT_TRY(check_piece_count(count));
    int64_t *numbers = calloc(count + 1, sizeof *numbers);
    if (!numbers)
        return clt_out_of_memory(clt_view_bytes(view));
    clt_status status = clt_download(indices_or_sections, numbers, clt_view_bytes(view));
    if (status == CLT_OK)
        status = view->rank ? by_indices(pieces, input, count, numbers, dim)
                            : by_sections(pieces, input, numbers[0], dim, false);
    free(numbers);
    return status;
}

clt_status clt_split(clt_tensor_list *pieces, const clt_tensor *input, int64_t split_size,
                     int64_t dim) {
    return CLT_PUBLIC_CALL("split", split(pieces, input, split_size, dim));
}

clt_status clt_unsafe_split(clt_tensor_list *pieces, const clt_tensor *input, int64_t split_size,
                            int64_t dim) {
    return CLT_PUBLIC_CALL("unsafe_split", split(pieces, input, split_size, dim));
}

clt_status clt_split_with_sizes(clt_tensor_list *pieces, const clt_tensor *input, size_t count,
                                const int64_t *split_sizes, int64_t dim) {
    return CLT_PUBLIC_CALL("split_with_sizes",
                           split_with_sizes(pieces, input, count, split_sizes, dim));
}

clt_status clt_unsafe_split_with_sizes(clt_tensor_list *pieces, const clt_tensor *input,
                                       size_t count, const int64_t *split_sizes, int64_t dim) {
    return CLT_PUBLIC_CALL("unsafe_split_with_sizes",
                           split_with_sizes(pieces, input, count, split_sizes, dim));
}

clt_status clt_chunk(clt_tensor_list *pieces, const clt_tensor *input, int64_t chunks,
                     int64_t dim) {
    return CLT_PUBLIC_CALL("chunk", chunk(pieces, input, chunks, dim));
}

clt_status clt_tensor_split(clt_tensor_list *pieces, const clt_tensor *input, int64_t sections,
                            int64_t dim) {
    return CLT_PUBLIC_CALL("tensor_split", by_sections(pieces, input, sections, dim, false));
}

clt_status clt_tensor_split_indices(clt_tensor_list *pieces, const clt_tensor *input, size_t count,
                                    const int64_t *indices, int64_t dim) {
    return CLT_PUBLIC_CALL("tensor_split", by_indices(pieces, input, count, indices, dim));
}

clt_status clt_tensor_split_tensor(clt_tensor_list *pieces, const clt_tensor *input,
                                   const clt_tensor *indices_or_sections, int64_t dim) {
    return CLT_PUBLIC_CALL("tensor_split", by_tensor(pieces, input, indices_or_sections, dim));
}

typedef struct {
    const char *name;
    int least_rank;
    int dim; /* the dim to split, or the last dim if the input has fewer */
} direction;

static const direction horizontal = {"hsplit", 1, 1};
static const direction vertical = {"vsplit", 2, 0};
static const direction depthwise = {"dsplit", 3, 2};

/* Splits by sections if those are not NULL, and otherwise by indices. */
static clt_status split_along(const direction *way, clt_tensor_list *pieces,
                              const clt_tensor *input, const int64_t *sections, size_t count,
                              const int64_t *indices) {
    const int64_t dim = clt_smaller(way->dim, clt_rank(input) - 1);
    if (input && input->view.rank < way->least_rank)
        return clt_named(way->name,
                         clt_fail(CLT_BAD_SHAPE, "the input %s must have at least %d dims",
                                  clt_view_shape(&input->view).text, way->least_rank));
    return CLT_PUBLIC_CALL(way->name, sections ? by_sections(pieces, input, *sections, dim, true)
                                               : by_indices(pieces, input, count, indices, dim));
}

clt_status clt_hsplit(clt_tensor_list *pieces, const clt_tensor *input, int64_t sections) {
    return split_along(&horizontal, pieces, input, &sections, 0, NULL);
}

clt_status clt_vsplit(clt_tensor_list *pieces, const clt_tensor *input, int64_t sections) {
    return split_along(&vertical, pieces, input, &sections, 0, NULL);
}

clt_status clt_dsplit(clt_tensor_list *pieces, const clt_tensor *input, int64_t sections) {
    return split_along(&depthwise, pieces, input, &sections, 0, NULL);
}

clt_status clt_hsplit_indices(clt_tensor_list *pieces, const clt_tensor *input, size_t count,
                              const int64_t *indices) {
    return split_along(&horizontal, pieces, input, NULL, count, indices);
}

clt_status clt_vsplit_indices(clt_tensor_list *pieces, const clt_tensor *input, size_t count,
                              const int64_t *indices) {
    return split_along(&vertical, pieces, input, NULL, count, indices);
}

clt_status clt_dsplit_indices(clt_tensor_list *pieces, const clt_tensor *input, size_t count,
                              const int64_t *indices) {
    return split_along(&depthwise, pieces, input, NULL, count, indices);
}
