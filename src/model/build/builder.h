/* Importers report what a file says, in its order; the builder decides what that means. Stacks,
 * pairing and ordering live here once for every format. */
#pragma once

#include "base/error.h"
#include "model/build/matcher.h"
#include "model/mpi.h"
#include "model/notes.h"

struct builder;

/* Far beyond any real program, so that a file which never pops fails before memory does. */
enum { DEEPEST_STATE = 65536, DEEPEST_CONTAINER = 4096 };

/* When and where something happens. */
struct record {
    time_ns at;
    uint32_t container, type, fields;
};

/* It starts with the root container and its type. */
struct builder *builder_new(void);

/* Says that no more records will come. Containers and states are then final but for their ranks and
 * order, and an importer can read them here while it finds ranks and repairs links. */
const struct trace *builder_end_input(struct builder *builder);

/* Consumes the builder, whose input must have ended. */
struct trace *builder_finish(struct builder *builder);

/* Frees the builder with all that it holds. */
void builder_discard(struct builder *builder);

/* Says which limit on nesting a record has passed, or NULL. That record was ignored. */
const char *builder_passed_limit(const struct builder *builder);

/* For a trace that is read once and written out: most of it then lies in a nameless file. */
void builder_spill_early(struct builder *builder);

/* Spares the index of links by container and time, which only drawing and .lanes files need. */
void builder_skip_link_order(struct builder *builder);

/* A builder that holds what this one does now, and is only to be finished. The two share what is
 * sealed, so the cost follows the number of blocks and definitions. Its trace can be read, and
 * freed, on another thread while this one goes on. */
struct builder *builder_copy(struct builder *builder);

/* Whether containers were created, and all of them have ended. */
bool builder_has_ended_all(const struct builder *builder);

/* Whether a container that has states has not ended. */
bool builder_has_living_lane(const struct builder *builder);

/* What `info` says about the trace as a whole. Texts are copied. */
void builder_set_unit(struct builder *builder, enum time_unit unit);
void builder_set_producer(struct builder *builder, const char *producer);
void builder_set_platform(struct builder *builder, struct slice name, struct slice with_details);
void builder_set_replay(struct builder *builder, const char *dialect, uint64_t actions);
void builder_set_partial(struct builder *builder);
void builder_set_plain_gaps(struct builder *builder);
void builder_set_note(struct builder *builder, enum note note, struct slice text);

/* Says that the file has ended all its lanes. Unless one was in a call then, that shows an orderly
 * end even without Finalize. If the producer closes every call, one left open shows the opposite.
 */
void builder_set_lanes_ended(struct builder *builder, bool closes_every_call);

/* A sentence for the diagnosis, on what the producer leaves unclear. */
void builder_add_caveat(struct builder *builder, struct slice sentence);

/* Where user fields are defined and added. */
struct field_store *builder_fields(struct builder *builder);

/* A clean copy of the text that lives as long as the trace. */
const char *builder_name(struct builder *builder, struct slice text);

/* Returns the file's number, for origins. */
uint32_t builder_add_file(struct builder *builder, const char *path);
const char *builder_file(const struct builder *builder, uint32_t file);

/* Puts "FILE:LINE: " before the message. Returns false. */
bool builder_blame(const struct builder *builder, struct origin origin, struct error *err);

/* Anomalies are noted at the origin last given. */
void builder_at(struct builder *builder, struct origin origin);
void builder_note(struct builder *builder, enum anomaly_kind kind);

/* Says that an event was moved so much later, to keep a lane's events in order. */
void builder_count_delay(struct builder *builder, time_ns delay);

/* With words of their own. A problem's text is copied, and NULL stands for its kind's. */
void builder_explain(struct builder *builder, enum anomaly_kind kind, struct origin origin,
                     const char *format, ...) __attribute__((format(printf, 4, 5)));
void builder_add_problem(struct builder *builder, struct problem problem);
bool builder_has_problem(const struct builder *builder, enum anomaly_kind kind);

/* Replaces the kind's description by a string that lasts. */
void builder_describe_anomaly(struct builder *builder, enum anomaly_kind kind,
                              const char *description);

/* Gives a problem that was found at this origin, before any time was known, the record's place. */
void builder_place_problem(struct builder *builder, struct origin origin, struct record record);

uint32_t builder_add_type(struct builder *builder, enum type_kind kind, struct slice name,
                          uint32_t rgb);
uint32_t builder_add_value(struct builder *builder, uint32_t type, struct slice name, uint32_t rgb);
void builder_redefine_value(struct builder *builder, uint32_t value, struct slice name,
                            uint32_t rgb);

/* What a value stands for; see struct value. Until this is given, it is its name and no call. */
struct value_meaning {
    struct slice short_name, call_alias; /* the latter may be empty */
    enum value_role role;
    enum operation operation, resembles;
    uint32_t tool_rgb;
};

void builder_set_meaning(struct builder *builder, uint32_t value, struct value_meaning meaning);

void builder_set_source(struct builder *builder, uint32_t value, struct slice file, uint32_t line);
void builder_set_region_kind(struct builder *builder, uint32_t value, struct region_kind kind);

/* Definitions as they stand, valid until the next one. */
const struct type *builder_type(const struct builder *builder, uint32_t type);
const struct value *builder_value(const struct builder *builder, uint32_t value);

/* A new container is a placeholder under the root until it is created. It can be used meanwhile. */
uint32_t builder_add_container(struct builder *builder, struct slice name, uint32_t type);
void builder_create_container(struct builder *builder, struct record record, struct slice name,
                              uint32_t parent);

/* Its descendants have the same rank, unless they are given their own. */
void builder_set_rank(struct builder *builder, uint32_t container, int32_t rank);

/* Ends its descendants too, and closes their states. */
void builder_end_container(struct builder *builder, uint32_t container, time_ns at);

enum container_phase { CONTAINER_PLACEHOLDER, CONTAINER_ALIVE, CONTAINER_ENDED };
enum container_phase builder_container_phase(const struct builder *builder, uint32_t container);

/* Returns the new state, or NO_STATE past the limit on nesting. */
struct state_ref builder_push_state(struct builder *builder, struct record record, uint32_t value);
void builder_pop_state(struct builder *builder, struct record record);

/* The same two, cheaper for an importer that has many states of one track at a time. The fields and
 * the details may be NO_ID. */
uint32_t builder_track(struct builder *builder, struct record record);
struct state_ref builder_push_on_track(struct builder *builder, uint32_t track, time_ns at,
                                       uint32_t value, uint32_t fields, uint32_t details);
void builder_pop_on_track(struct builder *builder, uint32_t track, time_ns at, uint32_t fields);

/* Where thousands of ranks take turns, each record misses the cache at every pointer that leads to
 * its rank's last state, and to the other half of its link. A reader that knows what comes next can
 * have all that fetched at once. */
struct coming_records {
    uint32_t containers[FETCHED_AT_ONCE];
    struct scoped_key keys[FETCHED_AT_ONCE];
    size_t count, key_count;
};

void builder_fetch_ahead(const struct builder *builder, const struct coming_records *coming);

/* A key counts only among halves of the same scope. */
static inline uint64_t builder_scope_of(const struct link_label *label)
{
    return (uint64_t)label->owner << 32 | label->type;
}

bool builder_has_open_call(const struct builder *builder);

bool builder_has_open_state(struct builder *builder, struct record record);

/* Both close every open state first. */
struct state_ref builder_set_state(struct builder *builder, struct record record, uint32_t value);
void builder_reset_state(struct builder *builder, struct record record);

/* Sets the variable to `amount`, or adds that to it. */
void builder_change_variable(struct builder *builder, struct record record, double amount,
                             bool relative);

/* The same, far cheaper, for a variable whose values all come this way and in the order of time. It
 * must get at least one. */
uint32_t builder_variable(struct builder *builder, struct record record);
void builder_add_step(struct builder *builder, uint32_t variable, time_ns at, double value);

void builder_add_event(struct builder *builder, struct record record, uint32_t value);

/* Halves pair on the label's owner and type and on the key. Returns the link's number. */
uint32_t builder_add_link_half(struct builder *builder, enum side side, time_ns at,
                               uint32_t container, const struct link_label *label,
                               struct slice key);

/* For an importer that has put the halves through a matcher itself, and reports those left over.
 * The first returns the link's number. */
uint32_t builder_open_link(struct builder *builder, enum side side, time_ns at, uint32_t container,
                           const struct link_label *label, struct slice key);
void builder_close_link(struct builder *builder, uint32_t link, time_ns at, uint32_t container,
                        const struct link_label *label);

/* The same, for an importer that knows each half's call, and may report it long after that. */
uint32_t builder_start_link(struct builder *builder, enum side side, struct link_half half);
void builder_end_link(struct builder *builder, uint32_t link, struct link_half half,
                      struct origin origin);
void builder_drop_link(struct builder *builder, uint32_t link);

/* Equal labels share an id. */
uint32_t builder_label(struct builder *builder, const struct link_label *label);
struct link_label builder_label_of(const struct builder *builder, uint32_t label);
struct link_half builder_sent_half(const struct builder *builder, uint32_t link);

/* For an importer that names each message so that other parts of the run do alike. */
void builder_set_end_key(struct builder *builder, uint32_t link, struct slice key);
const char *builder_communicator_name(const struct builder *builder, uint32_t communicator);

/* MPI facts, for an importer whose format states them. */

/* Equal sites share an id. The line is 0 if it is unknown. */
uint32_t builder_add_site(struct builder *builder, struct slice file, uint32_t line);
void builder_add_sampled_line(struct builder *builder, struct sampled_line line);
void builder_add_source_hash(struct builder *builder, struct slice file, uint64_t hash);

/* The name should be unique. `ranks` are the trace's own, in their order in the communicator. */
uint32_t builder_add_communicator(struct builder *builder, struct slice name, const int32_t *ranks,
                                  uint32_t count);

/* Makes it an intercommunicator, whose first group is so many of its members. */
void builder_split_communicator(struct builder *builder, uint32_t communicator,
                                uint32_t first_group);

/* Equal details share an id. */
uint32_t builder_add_call_details(struct builder *builder, struct call_details details);
void builder_set_call_details(struct builder *builder, struct state_ref call, uint32_t details);

/* Takes the place of the line of the call's site, where no two calls share one. */
void builder_set_call_line(struct builder *builder, struct state_ref call, uint32_t line);

/* Says that the call has to do with a communicator. If it has to do with several, it keeps none. */
void builder_add_call_communicator(struct builder *builder, struct state_ref call,
                                   uint32_t communicator, int32_t root);

void builder_set_call_peer(struct builder *builder, struct state_ref call, struct call_peer peer);
void builder_set_collective_sizes(struct builder *builder, struct state_ref call, int64_t sent,
                                  int64_t received);
uint32_t builder_communicator_size(const struct builder *builder, uint32_t communicator);

/* The call that the record's container is in, or has just left. */
struct state_ref builder_current_call(const struct builder *builder, struct record record);

/* Which calls posted and completed a non-blocking request. Once one is stated, or after the first
 * function, none is guessed for a message. */
void builder_guess_no_requests(struct builder *builder);
/* Overrides that for the sends, in a format that states the requests of receives only. */
void builder_guess_send_requests(struct builder *builder);
void builder_state_request(struct builder *builder, uint32_t link, enum side side,
                           struct request request);
void builder_state_collective_request(struct builder *builder, struct request request);

/* For repairing links once the input has ended. A link left with no half is dropped. */

/* The links that had only one half when the input ended, in no order. False past the last. */
bool builder_next_lone_link(const struct builder *builder, size_t *place, uint32_t *link);
/* Where the one half of a link was written. */
struct origin builder_lone_origin(const struct builder *builder, uint32_t link);

/* `origin` is that of the half which stays. */
void builder_remove_half(struct builder *builder, uint32_t link, enum side side,
                         struct origin origin);
void builder_put_half(struct builder *builder, uint32_t link, enum side side,
                      struct link_half half);

/* Adds a link of one half, with the key of link `like`. */
void builder_add_lone_half(struct builder *builder, uint32_t like, enum side side,
                           struct link_half half, struct origin origin);
