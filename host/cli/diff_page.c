/* The report of cltensor diff --html, which is one page that needs no other file. */
#include "diff.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* is_diff_page recognises a page by this text. */
static const char opening[] =
    "<!doctype html>\n<html lang=en><meta charset=utf-8><title>cltensor diff</title>\n";

static const char head[] =
    "<meta name=viewport content='width=device-width'>\n<style>\n"
    "body{font:15px/1.4 system-ui,sans-serif;max-width:72rem;margin:2rem auto;padding:0 "
    "1rem;color:#222}\n"
    "table{border-collapse:collapse;width:100%}td,th{padding:.25rem .6rem;border-bottom:1px solid "
    "#ddd}\n"
    "td,th{text-align:right}td:nth-child(-n+5):not(:first-child),th:nth-child(-n+5):not(:first-"
    "child){text-align:left}\n"
    "td:nth-child(2),h2{overflow-wrap:anywhere}th button{all:unset;cursor:pointer}th "
    "button:focus-visible{outline:auto}\n"
    "[aria-sort=ascending]::after{content:' \\25B2'}[aria-sort=descending]::after{content:' "
    "\\25BC'}\n"
    ".bad "
    "td:nth-child(3){color:#b3261e;font-weight:600}pre{white-space:pre-wrap;background:#f5f5f5;"
    "padding:.6rem}\n"
    "figure{display:inline-block;vertical-align:top;margin:0 2rem 1rem "
    "0;max-width:512px}figcaption{color:#555;font-size:13px}\n"
    "svg rect{fill:#b3261e}svg text{font-size:11px;text-anchor:middle}.map{background:#eee}\n"
    "</style>\n<h1>cltensor diff</h1>\n";

static const char sorting_script[] =
    "<script>\n"
    "const body = document.querySelector('tbody'), heads = [...document.querySelectorAll('th')];\n"
    "heads.forEach((head, column) => head.onclick = () => {\n"
    "  const sign = head.getAttribute('aria-sort') == 'descending' ? 1 : -1;\n"
    "  heads.forEach(other => other.removeAttribute('aria-sort'));\n"
    "  head.setAttribute('aria-sort', sign > 0 ? 'ascending' : 'descending');\n"
    "  const compare = (a, b) => 'key' in a.dataset ? a.dataset.key - b.dataset.key\n"
    "      : a.textContent.localeCompare(b.textContent, undefined, {numeric: true});\n"
    "  [...body.rows].sort((a, b) => sign * compare(a.cells[column], b.cells[column]))\n"
    "      .forEach(row => body.append(row));\n"
    "});\n"
    "</script></html>\n";

/* Writes a table cell, whose data-key is the value that the page's script sorts it by. */
static void write_number(FILE *out, bool present, double number, int digits) {
    if (present)
        fprintf(out, "<td data-key=%.17g>%.*g", fmin(number, 1e308), digits, number);
    else
        fputs("<td data-key=-1>", out);
}

static void write_row(FILE *out, const diff_row *row, size_t number) {
    const clt_comparison *comparison = &row->comparison;
    const bool compared = was_compared(row);
    fprintf(out, "<tr%s>", row->verdict == AGREES ? "" : " class=bad");
    write_number(out, true, (double)number, 16);
    fprintf(out, row->verdict == DIFFERS ? "<td><a href=#t%zu>" : "<td><a>", number);
    write_escaped_markup(out, row->name);
    fprintf(out, "</a><td>%s", comparison->layout[0] ? "layout only" : verdict_names[row->verdict]);
    const clt_compared *sides[] = {&comparison->actual, &comparison->expected};
    for (int i = 0; i < 2; i++)
        fprintf(out, "<td>%s %s", compared ? clt_dtype_name(sides[i]->dtype) : "",
                compared ? list_text(sides[i]->rank, sides[i]->sizes).text : "");
    const bool measured = compared && comparison->same_shape;
    write_number(out, measured, (double)comparison->differing, 16);
    write_number(out, measured, comparison->max_absolute, 3);
    write_number(out, measured, comparison->max_relative, 3);
    write_number(
        out, measured,
        comparison->worst.ulp == CLT_ULP_UNORDERED ? INFINITY : (double)comparison->worst.ulp, 6);
    write_number(out, measured, (double)comparison->nan_mismatches, 16);
    write_number(out, measured, (double)comparison->infinity_mismatches, 16);
    fputc('\n', out);
}

/* Bin 0 counts distances of 0 ULP, and bin N those from 2^(N-1) ULP up. */
static void write_bin_label(FILE *out, int bin) {
    if (bin <= 10)
        fprintf(out, "%d", (1 << bin) / 2);
    else
        fprintf(out, "2^%d", bin - 1);
}

/* Draws the bins up to the last that is not empty, at least 8, and then the bin for NaNs. */
static void write_histogram(FILE *out, const int64_t *bins) {
    enum { WIDTH = 440, HEIGHT = 130, NAN_BIN = CLT_HISTOGRAM_BINS - 1 };
    int64_t tallest = 1;
    for (int bin = 0; bin < CLT_HISTOGRAM_BINS; bin++) {
        if (bins[bin] > tallest)
            tallest = bins[bin];
    }
    int bin_count = NAN_BIN;
    while (bin_count > 8 && bins[bin_count - 1] == 0)
        bin_count--;
    const int bins_per_label = bin_count / 10 + 1;
    const double bar_spacing = WIDTH / (bin_count + 3.0);
    fprintf(out, "<figure><svg width=%d height=%d role=img aria-label='Histogram of errors'>",
            WIDTH, HEIGHT + 16);
    for (int bar = 0; bar <= bin_count; bar++) {
        const int bin = bar < bin_count ? bar : NAN_BIN;
        const double left = (bar + (bin == NAN_BIN ? 1.5 : 0.5)) * bar_spacing;
        const double height = HEIGHT * log1p((double)bins[bin]) / log1p((double)tallest);
        fprintf(out,
                "<rect x=%.1f y=%.1f width=%.1f height=%.1f><title>%" PRId64
                " elements</title></rect>",
                left, HEIGHT - height, bar_spacing * 0.85, height, bins[bin]);
        fprintf(out, "<text x=%.1f y=%d>", left + bar_spacing * 0.42, HEIGHT + 13);
        if (bin == NAN_BIN)
            fputs("NaN", out);
        else if (bin % bins_per_label == 0)
            write_bin_label(out, bin);
        fputs("</text>", out);
    }
    fprintf(out,
            "</svg><figcaption>Differences by ULP distance. Heights are logarithmic; the tallest "
            "is %" PRId64 ".</figcaption></figure>\n",
            tallest);
}

static void write_map(FILE *out, const clt_error_map *map) {
    const int64_t rows = (map->matrix_rows - 1) / map->rows_per_cell + 1;
    const int64_t columns = (map->matrix_columns - 1) / map->columns_per_cell + 1;
    fprintf(out,
            "<figure><svg class=map width=512 height=146 viewBox='0 0 %" PRId64 " %" PRId64
            "' preserveAspectRatio=none shape-rendering=crispEdges role=img aria-label='Map of "
            "errors'>",
            columns, rows);
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
            const double share = (double)map->cells[row][column] /
                                 (double)(map->rows_per_cell * map->columns_per_cell);
            if (share > 0)
                fprintf(out, "<rect x=%d y=%d width=1 height=1 opacity=%.2f />", column, row,
                        0.3 + 0.7 * sqrt(share));
        }
    }
    fprintf(out,
            "</svg><figcaption>Where they lie, with the elements in row-major order as %" PRId64
            " rows of %" PRId64 ". A cell is %" PRId64 " by %" PRId64
            ", and darker the more of it differs.</figcaption></figure>\n",
            map->matrix_rows, map->matrix_columns, map->rows_per_cell, map->columns_per_cell);
}

static void write_details(FILE *out, const diff_row *row, size_t number) {
    fprintf(out, "<h2 id=t%zu>", number);
    write_escaped_markup(out, row->name);
    fputs("</h2><pre>", out);
    write_escaped_markup(
        out, row->error ? row->error : clt_describe_comparison(&row->comparison, "A", "B").text);
    fputs("</pre>\n", out);
    if (row->map) {
        write_histogram(out, row->map->histogram);
        write_map(out, row->map);
    }
}

void write_diff_page(FILE *out, const void *subject) {
    static const char *const columns[] = {"#",   "Tensor",    "Verdict",  "A",
                                          "B",   "Differing", "Absolute", "Relative",
                                          "ULP", "NaN",       "Inf"};
    const diff_result *result = subject;
    fputs(opening, out);
    fputs(head, out);
    fputs("<p>A is <code>", out);
    write_escaped_markup(out, result->paths[0]);
    fputs("</code> and B is <code>", out);
    write_escaped_markup(out, result->paths[1]);
    fprintf(out, "</code>. %zu of %zu tensors agree.", result->totals[AGREES], result->count);
    if (first_difference(result)) {
        fprintf(out, " The first that differs is <a href=#t%td>",
                first_difference(result) - result->rows + 1);
        write_escaped_markup(out, first_difference(result)->name);
        fputs("</a>.", out);
    }
    fputs("\n<table><thead><tr>", out);
    for (size_t i = 0; i < sizeof columns / sizeof *columns; i++)
        fprintf(out, "<th><button>%s</button>", columns[i]);
    fputs("<tbody>\n", out);
    for (size_t i = 0; i < result->count; i++)
        write_row(out, &result->rows[i], i + 1);
    fputs("</table>\n", out);
    for (size_t i = 0; i < result->count; i++) {
        if (result->rows[i].verdict == DIFFERS || result->rows[i].error)
            write_details(out, &result->rows[i], i + 1);
    }
    fputs(sorting_script, out);
}

bool is_diff_page(const char *path) {
    FILE *file = is_regular_file(path) ? fopen(path, "rbe") : NULL;
    if (!file)
        return false;
    char start[sizeof opening] = "";
    const bool matches =
        fread(start, sizeof start - 1, 1, file) == 1 && strcmp(start, opening) == 0;
    fclose(file);
    return matches;
}
