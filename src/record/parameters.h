/* Gives each parameter of calls.def its type, by its name. */
#pragma once

#define TYPE_sendbuf const void *
#define TYPE_comparebuf const void *
#define TYPE_recvbuf void *
#define TYPE_count COUNT_TYPE
#define TYPE_sendcount COUNT_TYPE
#define TYPE_targetcount COUNT_TYPE
#define TYPE_counts const COUNT_TYPE *
#define TYPE_sendcounts const COUNT_TYPE *
#define TYPE_displs const DISPLACEMENT_TYPE *
#define TYPE_senddispls const DISPLACEMENT_TYPE *
#define TYPE_unit DISPLACEMENT_TYPE
#define TYPE_offsets const MPI_Aint *
#define TYPE_sendoffsets const MPI_Aint *
#define TYPE_offset MPI_Aint
#define TYPE_elements MPI_Count
#define TYPE_position MPI_Offset
#define TYPE_type MPI_Datatype
#define TYPE_sendtype MPI_Datatype
#define TYPE_targettype MPI_Datatype
#define TYPE_types const MPI_Datatype *
#define TYPE_sendtypes const MPI_Datatype *
#define TYPE_source int
#define TYPE_dest int
#define TYPE_target int
#define TYPE_root int
#define TYPE_tag int
#define TYPE_recvtag int
#define TYPE_length int
#define TYPE_partitions int
#define TYPE_partition int
#define TYPE_colour int
#define TYPE_key int
#define TYPE_reorder int
#define TYPE_outdegree int
#define TYPE_mode int
#define TYPE_flag int *
#define TYPE_index int *
#define TYPE_indexes int *
#define TYPE_outcount int *
#define TYPE_dimensions const int *
#define TYPE_periods const int *
#define TYPE_degrees const int *
#define TYPE_sources const int *
#define TYPE_destinations const int *
#define TYPE_weights const int *
#define TYPE_outweights const int *
#define TYPE_name const char *
#define TYPE_arguments char **
#define TYPE_comm MPI_Comm
#define TYPE_peercomm MPI_Comm
#define TYPE_newcomm MPI_Comm *
#define TYPE_group MPI_Group
#define TYPE_peergroup MPI_Group
#define TYPE_win MPI_Win
#define TYPE_newwin MPI_Win *
#define TYPE_file MPI_File
#define TYPE_newfile MPI_File *
#define TYPE_op MPI_Op
#define TYPE_info MPI_Info
#define TYPE_handler MPI_Errhandler
#define TYPE_handle MPI_Request
#define TYPE_request MPI_Request *
#define TYPE_requests MPI_Request *
#define TYPE_message MPI_Message *
#define TYPE_status MPI_Status *
#define TYPE_statuses MPI_Status *

/* DECLARE(count, type) is "int count, MPI_Datatype type". */
#define DECLARE_1(name) TYPE_##name name
#define DECLARE_2(name, ...) TYPE_##name name, DECLARE_1(__VA_ARGS__)
#define DECLARE_3(name, ...) TYPE_##name name, DECLARE_2(__VA_ARGS__)
#define DECLARE_4(name, ...) TYPE_##name name, DECLARE_3(__VA_ARGS__)
#define DECLARE_5(name, ...) TYPE_##name name, DECLARE_4(__VA_ARGS__)
#define DECLARE_6(name, ...) TYPE_##name name, DECLARE_5(__VA_ARGS__)
#define DECLARE_7(name, ...) TYPE_##name name, DECLARE_6(__VA_ARGS__)
#define DECLARE_8(name, ...) TYPE_##name name, DECLARE_7(__VA_ARGS__)
#define DECLARE_9(name, ...) TYPE_##name name, DECLARE_8(__VA_ARGS__)
#define DECLARE_10(name, ...) TYPE_##name name, DECLARE_9(__VA_ARGS__)
#define DECLARE_11(name, ...) TYPE_##name name, DECLARE_10(__VA_ARGS__)
#define DECLARE_12(name, ...) TYPE_##name name, DECLARE_11(__VA_ARGS__)
#define DECLARE_13(name, ...) TYPE_##name name, DECLARE_12(__VA_ARGS__)
#define FOURTEENTH(a, b, c, d, e, f, g, h, i, j, k, l, m, n, ...) n
#define DECLARE(...)                                                                               \
    FOURTEENTH(__VA_ARGS__, DECLARE_13, DECLARE_12, DECLARE_11, DECLARE_10, DECLARE_9, DECLARE_8,  \
               DECLARE_7, DECLARE_6, DECLARE_5, DECLARE_4, DECLARE_3, DECLARE_2, DECLARE_1, none)  \
    (__VA_ARGS__)
