/* Plans a GPU's forms along lines, whose work-items work in teams (kernels/lines/teams.h). */
#ifndef CLT_OPS_REDUCE_TEAMS_TEAMS_H
#define CLT_OPS_REDUCE_TEAMS_TEAMS_H

#include "dispatch/probe.h"
#include "kernels/lines/teams.h"
#include "ops/reduce/lines.h"

/* What a form's teams do. It reads the launch's first input. */
typedef struct {
    enum {
        CLT_FOLD_PARTS,    /* fold each part as it arrives */
        CLT_HOLD_SEGMENTS, /* hold a segment of a long, dense line, with a whole group */
        CLT_HOLD_LINES,    /* fold whole lines, and go over them again with the totals */
    } task;
    bool writes_lines; /* the launch's first output has a result for each element */
    int folds;
    int total_bytes; /* of the largest total of a fold */
    int option;      /* for the form's own code */
} clt_team_work;

/* What a kernel is specialised for; see kernels/lines/teams.h. It has no padding. */
typedef struct {
    uint16_t group_size, team;
    uint16_t tile_words, exchange_words, fold_words;
    uint8_t dtype, task;
    uint8_t steps, width;
    bool writes_lines, by_rows, is_staged, is_streamed;
    bool may_shuffle;
    uint8_t option;
    bool is_general, unused;
} clt_team_key;

/* A form's `specialise`. The launch's geometry must start with a clt_lines. */
bool clt_choose_teams(clt_variant *variant, const clt_launch *launch,
                      const clt_processor *processor, clt_team_work work);

/* Makes a variant that has been chosen use shuffles. Returns false if it has no use for them. */
bool clt_choose_shuffles(clt_variant *variant, const clt_processor *processor);

/* Replaces a variant that has been chosen by one that takes any length, in small work-groups. */
bool clt_choose_general_teams(clt_variant *variant, const clt_processor *processor,
                              clt_team_work work);

/* A form's plan, for parameters that are a clt_teams or that start with one. */
bool clt_plan_teams(clt_grid *grid, const clt_launch *launch, const clt_processor *processor);

void clt_define_team_macros(FILE *out, const void *bytes);

/* NULL if the variant is not of such a form. */
static inline const clt_team_key *clt_team_key_of(const clt_variant *variant) {
    const bool has_teams = variant->source->define_macros == clt_define_team_macros;
    return has_teams ? (const clt_team_key *)variant->key : NULL;
}

/* The length of a segment, which is the most that a team of fewer than CLT_LANES can take. */
static inline int64_t clt_team_reach(const clt_team_key *key) {
    const bool reads_again = key->task == CLT_FOLD_PARTS && !key->is_staged && key->team > 1;
    return (int64_t)key->team *
           (reads_again || key->team >= CLT_LANES ? CLT_MOST_STEPS : key->steps);
}

/* The probes of a form with teams. */
enum { CLT_FULL_TEAMS, CLT_RAGGED_TEAMS, CLT_FURTHER_LINES, CLT_TEAM_PROBES };

/* Lines for one of those that suit the key. They have not been cut. */
clt_lines clt_probed_team_lines(const clt_team_key *key, int number);

/* Defines three forms of the function `name`, which CLT_TEAM_FORMS(name) lists: one with shuffles,
 * one that needs none, and a general one for when neither is compiled or trusted. `work_of` gives a
 * launch's clt_team_work, and `draw` draws a probe on the lines of clt_draw_lines. */
#define CLT_DEFINE_TEAM_FORMS(name, path, planner, work_of, draw)                          \
    static bool name##_choose(clt_variant *variant, const clt_launch *launch,              \
                              const clt_processor *processor) {                            \
        return clt_choose_teams(variant, launch, processor, work_of(launch));              \
    }                                                                                      \
    static bool name##_choose_shuffles(clt_variant *variant, const clt_launch *launch,     \
                                       const clt_processor *processor) {                   \
        return processor->shuffle_width && name##_choose(variant, launch, processor) &&    \
               clt_choose_shuffles(variant, processor);                                    \
    }                                                                                      \
    static bool name##_choose_general(clt_variant *variant, const clt_launch *launch,      \
                                      const clt_processor *processor) {                    \
        return name##_choose(variant, launch, processor) &&                                \
               clt_choose_general_teams(variant, processor, work_of(launch));              \
    }                                                                                      \
    static const clt_form_source name##_source = {path, #name, clt_define_team_macros};    \
    static const clt_probes name##_probes = {CLT_TEAM_PROBES, draw};                       \
    static const clt_form name##_forms[] = {                                               \
        {CLT_ON_GPU, false, planner, &name##_source, .specialise = name##_choose_shuffles, \
         .probes = &name##_probes},                                                        \
        {CLT_ON_GPU, false, planner, &name##_source, .specialise = name##_choose,          \
         .probes = &name##_probes},                                                        \
        {CLT_ON_GPU, false, planner, &name##_source, .specialise = name##_choose_general,  \
         .probes = &name##_probes}}

#define CLT_TEAM_FORMS(name) &name##_forms[0], &name##_forms[1], &name##_forms[2]

#endif
