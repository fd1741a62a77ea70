/* One fault, with where it is, what it would gain to fix, and the changes that show that. */
#pragma once

#include "analysis/waits.h"
#include "model/query/site.h"

enum finding_kind {
    FINDING_SLOW_RANKS,
    FINDING_SLOW_PHASE,
    FINDING_STALL,
    FINDING_BOTTLENECK,
    FINDING_MOVING_IMBALANCE,
    FINDING_INTERRUPTIONS,
    FINDING_NO_CORE,
    FINDING_THREADS,
    FINDING_SERIALISATION,
    FINDING_LATE_RECEIVES,
    FINDING_CHAIN,
    FINDING_BARRIER,
    FINDING_SMALL_MESSAGES,
    FINDING_MISSING_OVERLAP,
    FINDING_SLOW_LINK,
    FINDING_TRANSFER,
    FINDING_IO,
    FINDING_SHUT_DOWN,
    FINDING_STUCK,
    FINDING_KINDS
};

struct finding_name {
    const char *key;     /* as scripts see it */
    const char *noun;    /* that follows "the" */
    const char *measure; /* that its evidence shows for each rank */
};

extern const struct finding_name finding_names[FINDING_KINDS];

typedef ARRAY(char *) change_texts;

void change_texts_free(change_texts *texts);

struct search;

/* Some of the time of a call. */
typedef double stage_weight(const struct search *s, size_t stage);

enum { COURSE_PARTS = 240 };

struct rank_evidence {
    uint32_t container;
    int32_t rank;
    double time; /* NAN if it takes no part */
};

/* What a picture of a finding shows. */
struct evidence {
    ARRAY(struct rank_evidence) ranks; /* by number; none if it has no picture */
    double mean;
    bool
        is_of_work; /* the course is what uneven work loses, and not the mean of the ranks' times */
    struct span span;
    float course[COURSE_PARTS]; /* as a share of each equal part of the span */
};

/* The rank with the most in one of so many equal parts of the ranks, none of which is empty. */
const struct rank_evidence *evidence_rank(const struct evidence *evidence, size_t part,
                                          size_t parts);

/* The course in one of so many equal parts. */
double evidence_course(const struct evidence *evidence, int part, int parts);

/* A round share that none of those parts exceeds. */
double evidence_course_top(const struct evidence *evidence, int parts);

static inline const char *evidence_course_title(const struct evidence *evidence)
{
    return evidence->is_of_work ? "Time that it costs, over the run"
                                : "Its share of time, over the run";
}

/* Its gains say how much shorter the run would be, and are NAN where that cannot be told. */
struct finding {
    enum finding_kind kind;
    id_list culprits; /* containers, the worst first; none if nobody is at fault */
    double gain, gain_if_removed;
    double gain_range[2];
    double excess; /* how much longer than the mean rank the worst culprit computes */
    struct span span;
    id_list iterations; /* rising; none if it is not confined to some */
    struct site site;
    struct evidence evidence;
    stage_weight *weigh; /* of the calls that it was placed at, or NULL */
    change_texts what_ifs;
    change_texts removal; /* those that give `gain_if_removed` */
    struct trace_location worst;
    struct span surroundings; /* around the worst instance */
    struct buffer text;
};

typedef ARRAY(struct finding) finding_list;

/* One that has no gains yet, and the whole span as its place. */
struct finding finding_new(enum finding_kind kind, uint32_t container, struct span span);
void finding_free(struct finding *finding);
bool finding_blames(const struct finding *finding, uint32_t container);

/* Appends rising numbers as in "0-1,3-63". */
void add_number_list(struct buffer *out, const id_list *rising);
