#include "import/paraver/labels.h"

#include "base/decimal.h"
#include "import/text/input.h"

#include <ctype.h>

/* Lists of values are numbered from 0, and these are the other lists of labels. */
enum { STATE_LIST = -1, TYPE_LIST = -2, NODE_LIST = -3, NO_LIST = -4 };

struct key {
    int64_t list, number;
};

static struct slice bytes_of(const struct key *key)
{
    return (struct slice){(const char *)key, sizeof *key};
}

static void add_label(struct labels *labels, struct key key, struct slice text)
{
    uint32_t id = intern_add(&labels->keys, bytes_of(&key));
    if (id == labels->text_of.count)
        ARRAY_PUSH(labels->text_of, 0);
    labels->text_of.at[id] = intern_add(&labels->texts, text);
}

static struct slice find_label(const struct labels *labels, struct key key)
{
    uint32_t id = intern_find(&labels->keys, bytes_of(&key));
    return id == NO_ID ? slice_of("") : intern_get(&labels->texts, labels->text_of.at[id]);
}

static bool take_number(struct slice *text, int64_t *number)
{
    bool is_number = decimal_take_digits(text, number);
    *text = slice_trimmed(*text);
    return is_number;
}

struct label_reader {
    struct labels *labels;
    int64_t list;         /* that the next lines belong to */
    ARRAY(int64_t) types; /* of the current EVENT_TYPE section */
    int64_t nodes;
};

static void begin_section(struct label_reader *r, struct slice keyword)
{
    if (slice_is(keyword, "VALUES")) {
        r->list = r->labels->list_count++;
        ARRAY_EACH (type, r->types)
            *pair_map_at_wide(&r->labels->list_of, (uint64_t)*type) = (uint32_t)r->list;
    } else {
        r->list = slice_is(keyword, "STATES")       ? STATE_LIST
                  : slice_is(keyword, "EVENT_TYPE") ? TYPE_LIST
                                                    : NO_LIST;
    }
    r->types.count = 0;
}

/* The line of a type begins with a colour. */
static void read_pcf_line(struct label_reader *r, struct slice text)
{
    int64_t number;
    if (isalpha((unsigned char)text.at[0]))
        begin_section(r, text);
    if (r->list == NO_LIST || !take_number(&text, &number) ||
        (r->list == TYPE_LIST && !take_number(&text, &number)))
        return;
    add_label(r->labels, (struct key){r->list, number}, text);
    if (r->list == TYPE_LIST)
        ARRAY_PUSH(r->types, number);
}

static void read_row_line(struct label_reader *r, struct slice text)
{
    if (slice_skip(&text, "LEVEL ") || slice_skip(&text, "LEVEL\t")) {
        text = slice_trimmed(text);
        r->list = slice_skip(&text, "NODE") ? NODE_LIST : NO_LIST;
    } else if (r->list == NODE_LIST) {
        add_label(r->labels, (struct key){NODE_LIST, ++r->nodes}, text);
    }
}

static bool read_file(struct labels *labels, const char *path,
                      void (*read_line)(struct label_reader *r, struct slice text))
{
    struct error err;
    struct line line;
    struct label_reader reader = {.labels = labels, .list = NO_LIST};
    struct input *input = input_open(path, false, &err);
    enum input_status status = INPUT_FAILED;
    while (input && (status = input_next(input, &line, &err)) == INPUT_LINE)
        if (slice_trimmed(line.text).length > 0)
            read_line(&reader, slice_trimmed(line.text));
    if (input)
        input_close(input);
    ARRAY_FREE(reader.types);
    return status == INPUT_END;
}

bool labels_read_pcf(struct labels *labels, const char *path)
{
    return read_file(labels, path, read_pcf_line);
}

bool labels_read_row(struct labels *labels, const char *path)
{
    return read_file(labels, path, read_row_line);
}

void labels_free(struct labels *labels)
{
    intern_free(&labels->keys);
    intern_free(&labels->texts);
    ARRAY_FREE(labels->text_of);
    pair_map_free(&labels->list_of);
}

struct slice label_of_state(const struct labels *labels, int64_t state)
{
    return find_label(labels, (struct key){STATE_LIST, state});
}

struct slice label_of_type(const struct labels *labels, int64_t type)
{
    return find_label(labels, (struct key){TYPE_LIST, type});
}

struct slice label_of_value(const struct labels *labels, int64_t type, int64_t value)
{
    return find_label(labels,
                      (struct key){pair_map_get_wide(&labels->list_of, (uint64_t)type), value});
}

struct slice label_of_node(const struct labels *labels, int64_t node)
{
    return find_label(labels, (struct key){NODE_LIST, node});
}

/* A number gives the value of the name after it, and each further name has the next. */
static const char usual_calls[] =
    "1 Send Recv Isend Irecv Wait Waitall Bcast Barrier Reduce Allreduce Alltoall Alltoallv Gather "
    "Gatherv Scatter Scatterv Allgather Allgatherv Comm_rank Comm_size Comm_create Comm_dup "
    "Comm_split 25 Comm_free 30 Scan Init Finalize Bsend Ssend Rsend Ibsend Issend Irsend Test "
    "Cancel Sendrecv Sendrecv_replace Cart_create 49 Cart_sub 54 Graph_create 59 Waitany Waitsome "
    "Probe Iprobe Win_create Win_free Put Get Accumulate Win_fence Win_start Win_complete Win_post "
    "Win_wait Win_test Win_lock Win_unlock 80 Reduce_scatter 96 Intercomm_create Intercomm_merge "
    "112 Bsend_init 115 Request_free Recv_init Send_init 121 Rsend_init Ssend_init Start Startall "
    "Testall Testany 128 Testsome 141 File_open File_close File_read File_read_all File_write "
    "File_write_all File_read_at File_read_at_all File_write_at File_write_at_all Comm_spawn "
    "Comm_spawn_multiple Request_get_status Ireduce Iallreduce Ibarrier Ibcast Ialltoall "
    "Ialltoallv Iallgather Iallgatherv Igather Igatherv Iscatter Iscatterv Ireduce_scatter Iscan "
    "Reduce_scatter_block Ireduce_scatter_block Alltoallw Ialltoallw Get_accumulate "
    "Dist_graph_create Neighbor_allgather Ineighbor_allgather Neighbor_allgatherv "
    "Ineighbor_allgatherv Neighbor_alltoall Ineighbor_alltoall Neighbor_alltoallv "
    "Ineighbor_alltoallv Neighbor_alltoallw Ineighbor_alltoallw Fetch_and_op Compare_and_swap "
    "Win_flush Win_flush_all Win_flush_local Win_flush_local_all Mprobe Improbe Mrecv Imrecv "
    "Comm_split_type 211 Comm_dup_with_info Dist_graph_create_adjacent Comm_create_group Exscan "
    "Iexscan";

struct slice usual_call_name(int64_t value)
{
    int64_t next = 0;
    for (struct slice rest = slice_of(usual_calls); rest.length > 0;) {
        struct slice word = slice_take_until(&rest, ' ');
        int64_t number;
        if (decimal_take_digits(&word, &number))
            next = number;
        else if (next++ == value)
            return word;
    }
    return slice_of("");
}
