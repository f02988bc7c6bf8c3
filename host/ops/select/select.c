#include "ops/select/select.h"

#include "core/tensor.h"
#include "ops/select/choices.h"
#include "program/run.h"

/* Lists that one launch passes to the next. Each line's are dense. */
typedef struct {
    clt_tensor *values, *indices;
    clt_line_strides strides;
} temporary_lists;

static clt_status allocate(clt_tensor **tensor, const clt_view *input, clt_dtype dtype,
                           const clt_lines *lines, int64_t per_line) {
    const clt_view layout = {.dtype = dtype,
                             .rank = 2,
                             .sizes = {lines->outer * lines->columns, per_line},
                             .strides = {per_line, 1}};
    CLT_TRY(clt_check_sizes(&layout));
    return clt_tensor_allocate(tensor, clt_view_context(input), &layout);
}

/* Release them whether or not this succeeds. */
static clt_status allocate_lists(temporary_lists *lists, const clt_view *input,
                                 const clt_lines *lines, int64_t per_line) {
    *lists = (temporary_lists){.strides = {lines->columns * per_line, 1, per_line}};
    CLT_TRY(allocate(&lists->indices, input, CLT_INT64, lines, per_line));
    return allocate(&lists->values, input, input->dtype, lines, per_line);
}

static void release_lists(const temporary_lists *lists) {
    clt_release(lists->values);
    clt_release(lists->indices);
}

static clt_lists view_lists(const temporary_lists *lists) {
    return (clt_lists){&lists->values->view, &lists->indices->view, lists->strides};
}

/* The launches that take some lines to their results, each of which reads the lists of the last. */
typedef struct {
    clt_selection selection;
    const clt_view *input;
    const clt_lists *results;
    temporary_lists latest;
} tournament;

static clt_status launch(const clt_kernel *kernel, clt_selection *selection, const clt_lists *to,
                         const clt_view *input, const clt_view *index) {
    selection->lines.to = to->strides;
    return clt_dispatch(&(clt_launch){
        .kernel = kernel,
        .context = clt_view_context(input),
        .dtype = clt_bits_dtype(input->dtype),
        .outputs = CLT_VIEWS(to->values, to->indices),
        .inputs = CLT_VIEWS(input, index),
        .geometry = selection,
    });
}

/* Launches a kernel that makes a list for each `span` of a line. A single list is the result. */
static clt_status play_round(tournament *rounds, const clt_kernel *kernel, int64_t span,
                             const clt_view *input, const clt_view *index) {
    clt_lines *lines = &rounds->selection.lines;
    const int64_t count = clt_divide_up(lines->length, span);
    temporary_lists next = {0};
    clt_status status =
        count > 1 ? allocate_lists(&next, input, lines, count * clt_smaller(lines->k, span))
                  : CLT_OK;
    if (status == CLT_OK) {
        const clt_lists to = count > 1 ? view_lists(&next) : *rounds->results;
        status = launch(kernel, &rounds->selection, &to, input, index);
    }
    release_lists(&rounds->latest);
    rounds->latest = next;
    lines->span = span;
    lines->parts = count;
    return status;
}

static clt_status select_in_parts(tournament *rounds, const clt_view *shortlists) {
    clt_lines *lines = &rounds->selection.lines;
    clt_cut_lines(lines, clt_choose_span(rounds->input, lines), 1);
    return play_round(rounds, &clt_topk_kernel, lines->span, rounds->input, shortlists);
}

/* The lists' indices are a shortlist of chunks of one element. */
static clt_status select_among_lists(tournament *rounds) {
    clt_selection *selection = &rounds->selection;
    clt_lines *lines = &selection->lines;
    lines->length = (lines->parts - 1) * lines->k + clt_size_of_list(lines, lines->parts - 1);
    selection->chunk_bits = selection->skew_mask = 0;
    selection->shortlist_stride = rounds->latest.strides.column;
    return select_in_parts(rounds, &rounds->latest.indices->view);
}

static clt_status merge_lists(tournament *rounds) {
    clt_selection *selection = &rounds->selection;
    const clt_lists lists = view_lists(&rounds->latest);
    selection->lines.from = lists.strides;
    return play_round(rounds, &clt_merge_kernel, selection->lines.span * selection->merged_lists,
                      lists.values, lists.indices);
}

static clt_status play_tournament(const clt_lists *results, const clt_view *input,
                                  const clt_selection *selection, const clt_view *shortlists) {
    tournament rounds = {.selection = *selection, .input = input, .results = results};
    rounds.selection.merged_lists = clt_choose_merged_lists(input, selection);
    clt_status status = select_in_parts(&rounds, shortlists);
    while (status == CLT_OK && rounds.selection.lines.parts > 1)
        status = rounds.selection.merged_lists ? merge_lists(&rounds) : select_among_lists(&rounds);
    release_lists(&rounds.latest);
    return status;
}

/* NOLINTBEGIN(misc-no-recursion): each level has a quarter of the elements, at most */

/* The indices of the best peaks are the numbers of their chunks. */
static clt_status select_best_peaks(const clt_lists *best, const clt_view *input,
                                    clt_selection *chunks) {
    clt_lines lines = chunks->lines;
    lines.length = lines.parts;
    lines.from = lines.to;
    clt_tensor *peaks = NULL;
    CLT_TRY(allocate(&peaks, input, input->dtype, &lines, lines.length));
    clt_status status = launch(&clt_peaks_kernel, chunks,
                               &(clt_lists){&peaks->view, NULL, lines.from}, input, NULL);
    if (status == CLT_OK)
        status = clt_select_best(best, &peaks->view, &lines);
    clt_release(peaks);
    return status;
}

static clt_status select_in_best_chunks(const clt_lists *results, const clt_view *input,
                                        clt_selection *chunks) {
    clt_lines *lines = &chunks->lines;
    temporary_lists best;
    clt_status status = allocate_lists(&best, input, lines, lines->k);
    if (status == CLT_OK) {
        const clt_lists shortlists = view_lists(&best);
        status = select_best_peaks(&shortlists, input, chunks);
    }
    lines->length = lines->k << chunks->chunk_bits;
    chunks->shortlist_stride = lines->k;
    if (status == CLT_OK)
        status = play_tournament(results, input, chunks, &best.indices->view);
    release_lists(&best);
    return status;
}

clt_status clt_select_best(const clt_lists *results, const clt_view *input,
                           const clt_lines *lines) {
    clt_selection selection = {
        .lines = *lines, .input_length = lines->length, .input_phase = input->offset};
    const int chunk_bits = clt_choose_chunk_bits(input, lines);
    if (!chunk_bits)
        return play_tournament(results, input, &selection, NULL);
    clt_cut_into_chunks(&selection, input->dtype, chunk_bits);
    return select_in_best_chunks(results, input, &selection);
}

/* NOLINTEND(misc-no-recursion) */
