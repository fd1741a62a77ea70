/* The tables that a CSV export can hold. */
#pragma once

enum csv_table {
    CSV_STATES,
    CSV_LINKS,
    CSV_VARIABLES,
    CSV_EVENTS,
    CSV_WAITS,
    CSV_ENDS,
    CSV_TABLES
};

const char *csv_table_name(enum csv_table table);
