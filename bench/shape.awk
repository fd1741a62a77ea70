# Writes a Paje trace that is extreme in one direction. Usage: awk -v shape=NAME -v n=SIZE -f shape.awk
function define(kind, id, fields,    names, count, i) {
    print "%EventDef Paje" kind, id
    count = split(fields, names, " ")
    for (i = 1; i <= count; i++)
        print "%", names[i], names[i] == "Time" ? "date" : "string"
    print "%EndEventDef"
}

function now() { return sprintf("%.6f", ++clock / 1e6) }
function state(rank, value) { print 4, now(), "S", rank, value; print 5, now(), "S", rank }

BEGIN {
    print "# This file was generated using SimGrid-3.32.0"
    define("DefineContainerType", 0, "Name Type")
    define("DefineStateType", 1, "Name Type")
    define("DefineLinkType", 2, "Name Type StartContainerType EndContainerType")
    define("CreateContainer", 3, "Time Alias Type Container Name")
    define("PushState", 4, "Time Type Container Value")
    define("PopState", 5, "Time Type Container")
    define("StartLink", 6, "Time Type Container Value StartContainer Key")
    define("EndLink", 7, "Time Type Container Value EndContainer Key")
    print "0 MPI 0\n1 S MPI\n2 MPI_LINK 0 MPI MPI"
    for (i = 0; i < (shape == "ranks" ? n : 8); i++)
        print 3, 0, "r" i, "MPI", 0, "rank-" i

    for (i = 0; i < n; i++) {
        if (shape == "ranks")
            for (step = 0; step < 20; step++)
                state("r" i, step % 2 ? "PMPI_Barrier" : "computing")
        if (shape == "values")
            state("r" i % 8, "function" i)
        if (shape == "pending" || shape == "unmatched")
            print 6, now(), "MPI_LINK 0 PTP r0", "1_2_0_" (shape == "pending" ? 1 : i)
        if (shape == "repaired")
            print 6, now(), "MPI_LINK 0 PTP r0", "1_2_0_" i "\n" 7, now(), "MPI_LINK 0 PTP r1", "-554_2_-444_" i
        if (shape == "nesting")
            for (rank = 0; rank < 8; rank++)
                print 4, now(), "S", "r" rank, "depth" i % 5
    }
    for (i = 0; i < n; i++) {
        if (shape == "pending")
            print 7, now(), "MPI_LINK 0 PTP r1 1_2_0_1"
        if (shape == "nesting")
            for (rank = 0; rank < 8; rank++)
                print 5, now(), "S", "r" rank
    }
}
