#include "model/lanes/layout.h"

table_list lanes_list_tables(const struct trace *whole)
{
    struct trace *trace = (struct trace *)whole; /* the reader fills the tables in */
    table_list tables = {0};
    ARRAY_PUSH(tables, (struct listed_table){&trace->fields.sets.ends, TABLE_OF_FIELDS, 0});
    ARRAY_PUSH(tables, (struct listed_table){&trace->keys.ends, TABLE_OF_KEYS, 0});
    ARRAY_PUSH(tables, (struct listed_table){&trace->links, TABLE_OF_LINKS, 0});
    ARRAY_EACH (level, trace->levels)
        ARRAY_PUSH(tables, (struct listed_table){&level->states, TABLE_OF_STATES, level->id});
    ARRAY_EACH (container, trace->containers)
        ARRAY_PUSH(tables, (struct listed_table){&container->events, TABLE_OF_EVENTS, 0});
    ARRAY_EACH (variable, trace->variables)
        ARRAY_PUSH(tables, (struct listed_table){&variable->steps, TABLE_OF_STEPS, 0});
    for (enum side side = SEND; side <= RECEIVE; side++) {
        ARRAY_PUSH(tables, (struct listed_table){&trace->mpi->stated_requests[side],
                                                 TABLE_OF_REQUESTS, side});
        ARRAY_EACH (column, trace->link_order->columns[side])
            ARRAY_PUSH(tables, (struct listed_table){&column->halves, TABLE_OF_HALVES, side});
    }
    return tables;
}
