#include "ops/reduce/teams/teams.h"

#include <stdlib.h>

enum {
    FEWEST_STEPS = 8,
    WIDEST = 8,                  /* more lines would take too many registers for their totals */
    TILE_BYTES = 16 << 10,       /* so that several groups fit in a compute unit's local memory */
    MOST_LOCAL_BYTES = 48 << 10, /* NVIDIA's limit for a group, and most of AMD's for a unit */
    BANK_ROW_BYTES = 128,        /* local memory's banks repeat after this many */
    /* A smaller crew would read a padded tile from too few banks. */
    SMALLEST_STAGED_CREW = 4,
    MOST_TEAMS = 1 << 30,  /* so that their numbers can be divided by multiplication */
    LONGEST_GAP = 1 << 20, /* so that a packet's index in a tile fits an int */
};

/* The smallest power of two that is at least `size`, within these two. */
static int power_for(int64_t size, int least, int most) {
    int power = least;
    while (power < size && power < most)
        power *= 2;
    return power;
}

static int crew_of(const clt_team_key *key) {
    return (int)clt_smaller(key->team, CLT_LANES);
}

static int in_packet(const clt_team_key *key) {
    return CLT_PACKET_BYTES / clt_item_size(key->dtype);
}

/* An operand's lines. One that the form does not write stands in as its input. */
typedef struct {
    int64_t offset;
    clt_line_strides strides;
} layout;

static layout input_layout(const clt_launch *launch) {
    const clt_lines *lines = launch->geometry;
    return (layout){launch->inputs.views[0]->offset, lines->from};
}

static layout output_layout(const clt_launch *launch, const clt_team_key *key) {
    const clt_lines *lines = launch->geometry;
    return key->writes_lines ? (layout){launch->outputs.views[0]->offset, lines->to}
                             : input_layout(launch);
}

static bool has_column_packets(const clt_lines *lines, layout operand, int width) {
    const clt_line_strides strides = operand.strides;
    return strides.column == 1 && (operand.offset | strides.outer |
                                   (lines->length > 1 ? strides.line : 0) | lines->columns) %
                                          width ==
                                      0;
}

static bool has_row_packets(const clt_lines *lines, layout operand, int packet) {
    return (operand.offset | operand.strides.outer | lines->length) % packet == 0 &&
           llabs(operand.strides.outer) < LONGEST_GAP;
}

/* Whether each line can be a run of its own. */
static bool has_runs(const clt_launch *launch, const clt_team_key *key) {
    return has_row_packets(launch->geometry, input_layout(launch), in_packet(key)) &&
           has_row_packets(launch->geometry, output_layout(launch, key), in_packet(key));
}

static bool can_stage(const clt_launch *launch, const clt_team_key *key) {
    const clt_lines *lines = launch->geometry;
    const layout from = input_layout(launch);
    const layout to = output_layout(launch, key);
    const int64_t drift = lines->outer > 1 ? from.strides.outer - to.strides.outer : 0;
    if (((from.offset - to.offset) | drift) % in_packet(key) != 0)
        return false;
    const bool is_dense = from.strides.outer == lines->length && drift == 0;
    return key->team == key->group_size || lines->outer == 1 || is_dense || has_runs(launch, key);
}

/* If lines are an odd number of these packets apart, neighbouring crews read different banks. */
static int padding_unit(const clt_team_key *key) {
    const int crew_bytes = crew_of(key) * clt_item_size(key->dtype);
    return crew_bytes < BANK_ROW_BYTES ? (int)clt_divide_up(crew_bytes, CLT_PACKET_BYTES) : 0;
}

/* Each area is whole packets. */
static uint16_t words_for(int64_t bytes) {
    return (uint16_t)(clt_round_up(bytes, CLT_PACKET_BYTES) / sizeof(uint64_t));
}

/* Returns false if the device has too little. */
static bool lay_out_local_memory(clt_variant *variant, const clt_processor *processor,
                                 clt_team_work work) {
    clt_team_key *key = (clt_team_key *)variant->key;
    const int64_t group_size = key->group_size;
    const int64_t teams = group_size / key->team;
    const int64_t crews = group_size / crew_of(key);
    const int64_t packets =
        clt_divide_up(group_size * key->steps, in_packet(key)) + teams * padding_unit(key) + 1;
    const int64_t exchanged = group_size * (key->width | 1) + CLT_LANES;
    const int64_t joined = crews * key->width + (key->team >= CLT_LANES ? CLT_MOST_TEAM_PARTS : 0);
    key->tile_words = key->is_staged ? words_for(packets * CLT_PACKET_BYTES) : 0;
    key->exchange_words = key->team > 1 ? words_for(exchanged * work.total_bytes) : 0;
    key->fold_words = words_for(key->team > 1 ? joined * work.total_bytes : 1);
    variant->local_words = key->tile_words + key->exchange_words + work.folds * key->fold_words;
    const size_t bytes = variant->local_words * sizeof(uint64_t);
    return bytes <= processor->local_bytes && bytes <= MOST_LOCAL_BYTES;
}

/* Gives a dense line the team that can hold it, up to `largest` work-items. */
static void size_row_team(clt_team_key *key, int64_t length, int largest) {
    const int held = power_for(length, FEWEST_STEPS, largest * CLT_MOST_STEPS);
    key->team = (uint16_t)clt_larger(held / CLT_MOST_STEPS,
                                     clt_smaller(held / FEWEST_STEPS, SMALLEST_STAGED_CREW));
    key->steps = held / key->team;
    key->is_streamed = key->task == CLT_HOLD_LINES && length > held;
}

static bool choose_staged_rows(clt_variant *variant, const clt_launch *launch,
                               const clt_processor *processor, clt_team_work work) {
    const clt_lines *lines = launch->geometry;
    clt_team_key *key = (clt_team_key *)variant->key;
    const int size = clt_item_size(launch->dtype);
    const int device_limit = (int)processor->group_size;
    const int usual = (int)clt_smaller(TILE_BYTES / (CLT_MOST_STEPS * size), device_limit);
    key->is_staged = true;
    /* To read a line only once is worth a larger tile. */
    for (int largest = work.task == CLT_HOLD_LINES ? device_limit : usual; largest >= CLT_LANES;
         largest /= 2) {
        size_row_team(key, lines->length, largest);
        const int64_t filling = TILE_BYTES / (key->steps * size);
        key->group_size = (uint16_t)clt_larger(clt_smaller(filling, largest), key->team);
        if (lay_out_local_memory(variant, processor, work))
            return can_stage(launch, key);
    }
    return false;
}

/* A team that only folds takes a part, a few steps at a time. It has one member, or one for each
 * lane, or else as few as let those steps go to different lanes. */
static void size_folding_team(clt_team_key *key, int64_t length) {
    key->steps = (uint8_t)clt_smaller(FEWEST_STEPS, CLT_MOST_STEPS / key->width);
    const int few = CLT_LANES / key->steps;
    if (length <= key->steps)
        key->team = 1;
    else
        key->team = length <= (int64_t)few * CLT_MOST_STEPS ? few : CLT_LANES;
}

static void choose_direct_rows(clt_team_key *key, int64_t length) {
    if (key->task == CLT_FOLD_PARTS)
        size_folding_team(key, length);
    else
        size_row_team(key, length, key->group_size);
}

static bool choose_columns(clt_team_key *key, const clt_launch *launch) {
    const clt_lines *lines = launch->geometry;
    const int widest = (int)clt_smaller(in_packet(key), WIDEST);
    if (has_column_packets(lines, input_layout(launch), widest) &&
        has_column_packets(lines, output_layout(launch, key), widest))
        key->width = widest;
    size_folding_team(key, lines->length);
    if (key->task == CLT_FOLD_PARTS)
        return true;
    key->team = power_for(clt_divide_up(lines->length, key->steps), 1, CLT_LANES);
    /* To hold longer lines, a member takes fewer of them. */
    key->steps = power_for(clt_divide_up(lines->length, key->team), key->steps, CLT_MOST_STEPS);
    key->width = (uint8_t)clt_smaller(key->width, CLT_MOST_STEPS / key->steps);
    return key->task == CLT_HOLD_LINES && lines->length <= CLT_SPAN;
}

static bool suits_task(const clt_team_key *key, const clt_lines *lines) {
    if (key->task == CLT_HOLD_LINES)
        return lines->length <= (int64_t)CLT_MOST_TEAM_PARTS * CLT_SPAN;
    return lines->span == CLT_SPAN && (key->task == CLT_FOLD_PARTS || key->team == key->group_size);
}

bool clt_choose_teams(clt_variant *variant, const clt_launch *launch,
                      const clt_processor *processor, clt_team_work work) {
    const clt_lines *lines = launch->geometry;
    if (processor->group_size < CLT_LANES)
        return false;
    const clt_team_key direct = {.group_size = processor->group_size,
                                 .dtype = launch->dtype,
                                 .task = work.task,
                                 .option = work.option,
                                 .width = 1,
                                 .writes_lines = work.writes_lines,
                                 .by_rows = lines->columns == 1 && lines->from.line == 1};
    clt_team_key *key = (clt_team_key *)variant->key;
    variant->key_bytes = sizeof *key;
    *key = direct;
    if (!key->by_rows || !choose_staged_rows(variant, launch, processor, work)) {
        *key = direct;
        if (key->by_rows)
            choose_direct_rows(key, lines->length);
        else if (!choose_columns(key, launch))
            return false;
        if (!lay_out_local_memory(variant, processor, work))
            return false;
    }
    variant->least_group_size = variant->most_group_size = key->group_size;
    return suits_task(key, lines);
}

bool clt_choose_shuffles(clt_variant *variant, const clt_processor *processor) {
    clt_team_key *key = (clt_team_key *)variant->key;
    key->may_shuffle = true;
    return key->by_rows && key->team > 1 && crew_of(key) <= processor->shuffle_width;
}

bool clt_choose_general_teams(clt_variant *variant, const clt_processor *processor,
                              clt_team_work work) {
    clt_team_key *key = (clt_team_key *)variant->key;
    const bool folds = work.task == CLT_FOLD_PARTS;
    key->is_general = true;
    key->group_size = key->team = CLT_LANES;
    key->steps = folds ? FEWEST_STEPS : CLT_MOST_STEPS;
    key->width = 1;
    key->by_rows &= !folds;
    key->is_staged = false;
    key->is_streamed = key->by_rows && work.task == CLT_HOLD_LINES;
    variant->least_group_size = variant->most_group_size = key->group_size;
    return lay_out_local_memory(variant, processor, work);
}

static clt_staged_operand staged_operand(layout operand, int64_t length, int packet) {
    const int64_t gap =
        llabs(operand.strides.outer) < LONGEST_GAP ? operand.strides.outer - length : 0;
    return (clt_staged_operand){(clt_i32)(operand.offset % packet), (clt_i32)(gap / packet)};
}

static void plan_staging(clt_teams *teams, const clt_launch *launch, const clt_team_key *key) {
    const int64_t length = teams->lines.length;
    const int packet = in_packet(key);
    teams->from = staged_operand(input_layout(launch), length, packet);
    teams->to = staged_operand(output_layout(launch, key), length, packet);
    teams->by_run = clt_make_divider(LONGEST_GAP); /* no tile has a second run of this length */
    if (key->team == key->group_size)
        return;
    if (has_runs(launch, key)) {
        const int64_t run = length / packet;
        const int unit = padding_unit(key);
        teams->by_run = clt_make_divider((clt_u32)run);
        teams->padding = unit ? (clt_i32)((clt_divide_up(run, unit) | 1) * unit - run) : 0;
    }
    teams->pitch = (clt_i32)length + teams->padding * packet;
}

bool clt_plan_teams(clt_grid *grid, const clt_launch *launch, const clt_processor *processor) {
    const clt_lines *lines = launch->geometry;
    const clt_team_key *key = clt_team_key_of(&grid->variant);
    const int64_t blocks = lines->columns / key->width;
    const int64_t segments =
        key->is_streamed ? 1 : clt_divide_up(lines->length, clt_team_reach(key));
    grid->items = lines->outer * segments * blocks;
    grid->work_items_per_item = key->team;
    /* A real GPU's driver compiles quickly. */
    grid->compile =
        key->is_general || processor->is_real_gpu ? CLT_COMPILE_NOW : CLT_COMPILE_WHEN_IT_PAYS;
    grid->elements = lines->outer * lines->length * lines->columns;
    if (grid->items == 0 || grid->items > MOST_TEAMS)
        return false;
    clt_teams *teams = CLT_PARAMETERS(clt_teams, grid);
    *teams = (clt_teams){.lines = *lines,
                         .blocks = (clt_u32)blocks,
                         .segments = (clt_u32)segments,
                         .by_blocks = clt_make_divider((clt_u32)blocks),
                         .by_segments = clt_make_divider((clt_u32)segments)};
    if (key->is_staged)
        plan_staging(teams, launch, key);
    return true;
}

void clt_define_team_macros(FILE *out, const void *bytes) {
    const clt_team_key *key = bytes;
    clt_define_number(out, "TEAM", key->team);
    clt_define_number(out, "STEPS", key->steps);
    clt_define_number(out, "WIDTH", key->width);
    clt_define_text(out, "PACKET", clt_packet_type(key->dtype, key->width));
    clt_define_number(out, "BY_ROWS", key->by_rows);
    clt_define_number(out, "STAGED", key->is_staged);
    clt_define_number(out, "STREAMED", key->is_streamed);
    clt_define_number(out, "MAY_SHUFFLE", key->may_shuffle);
    clt_define_number(out, "OPTION", key->option);
    clt_define_number(out, "TILE_WORDS", key->tile_words);
    clt_define_number(out, "EXCHANGE_WORDS", key->exchange_words);
    clt_define_number(out, "FOLD_WORDS", key->fold_words);
}
