#include "support/paje.h"

SUITE(csv);

Test(csv, each_table_has_its_header_and_crlf_rows)
{
    load_records(2, "push 1 S r0 PMPI_Send\nsend 1 L 0 PTP r0 1_2_7_1 800\npop 2 S r0\n"
                    "recv 3 L 0 PTP r1 1_2_7_1\nlet 1 V r1 0.5\nevent 2 E r1 go\n");
    cr_assert_str_eq(output_of("ranklane export trace.paje -o - --format csv"),
                     "rank,container,type,operation,start,end,duration,depth,site,communicator\r\n"
                     "0,rank-0,MPI_STATE,PMPI_Send,1.000000000,2.000000000,1.000000000,0,,\r\n");
    cr_assert_str_eq(
        output_of("ranklane export trace.paje -o - --table links"),
        "src_rank,dst_rank,src,dst,type,value,start,end,duration,tag,bytes,key,inferred,site,"
        "communicator\r\n"
        "0,1,rank-0,rank-1,MPI_LINK,PTP,1.000000000,3.000000000,2.000000000,7,800,1_2_7_1,0,,\r\n");
    cr_assert_str_eq(output_of("ranklane export trace.paje -o - --table variables"),
                     "rank,container,type,start,end,duration,value\r\n"
                     "1,rank-1,LOAD,1.000000000,3.000000000,2.000000000,0.5\r\n");
    cr_assert_str_eq(output_of("ranklane export trace.paje -o - --table events"),
                     "rank,container,type,time,value\r\n1,rank-1,MARK,2.000000000,go\r\n");
}

Test(csv, text_is_quoted_and_never_a_formula)
{
    const struct trace *trace =
        load_records(1, "event 0 E r0 \"a, b\"\nevent 0 E r0 5\"disk\nevent 0 E r0 =1+1\n");
    cr_assert_str_eq(table_of(select_from(trace, ""), "events"),
                     "0,rank-0,MARK,0.000000000,\"a, b\"\r\n"
                     "0,rank-0,MARK,0.000000000,\"5\"\"disk\"\r\n"
                     "0,rank-0,MARK,0.000000000,'=1+1\r\n");
}

Test(csv, containers_that_share_a_name_are_given_by_path)
{
    const struct trace *trace =
        load_records(0, "create 0 e P 0 east\ncreate 0 w P 0 west\n"
                        "create 0 a P e walker\ncreate 0 b P w walker\nevent 0 E a go\n");
    cr_assert_str_eq(table_of(select_from(trace, ""), "events"),
                     ",east/walker,MARK,0.000000000,go\r\n");
}

/* Rank 0 sends at 4 s to rank 1, which has waited since 1 s and passes it on at once to rank 2. */
Test(csv, a_wait_names_whom_it_waited_for_and_who_caused_it)
{
    load_records(3, "push 1 S r1 PMPI_Recv\npush 2 S r2 PMPI_Recv\n"
                    "push 4 S r0 PMPI_Send\nsend 4 L 0 PTP r0 1_2_7_1 8\npop 4 S r0\n"
                    "recv 4 L 0 PTP r1 1_2_7_1\npop 4 S r1\n"
                    "push 4 S r1 PMPI_Send\nsend 4 L 0 PTP r1 2_3_7_1 8\npop 4 S r1\n"
                    "recv 4 L 0 PTP r2 2_3_7_1\npop 4 S r2\n");
    cr_assert_str_eq(
        output_of("ranklane export trace.paje -o - --table waits"),
        "rank,start,end,duration,kind,operation,site,iteration,waited_for,cause_rank,cause_site\r\n"
        "1,1.000000000,4.000000000,3.000000000,late_sender,PMPI_Recv,,,0,0,\r\n"
        "2,2.000000000,4.000000000,2.000000000,late_sender,PMPI_Recv,,,1,0,\r\n");
    cr_assert_str_eq(
        output_of(
            "ranklane export trace.paje -o - --table waits --rank 2 --from 3 | cut -d, -f1-4"),
        "rank,start,end,duration\n2,3.000000000,4.000000000,1.000000000\n");
}
