# Writes the Paje trace of a program that computes, exchanges messages in a ring and reduces.
# Usage: awk -v ranks=16 -v steps=20 -v functions=1 -v flight=1 -v group=0 -f program.awk
# Each step calls one of so many functions, and has `flight` messages from each rank under way at once.
# With `group`, the Allreduce is among so many neighbours, and there are no messages.
function define(kind, id, fields,    names, count, i) {
    print "%EventDef Paje" kind, id
    count = split(fields, names, " ")
    for (i = 1; i <= count; i++)
        print "%", names[i], names[i] == "Time" ? "date" : names[i] == "Size" ? "double" : "string"
    print "%EndEventDef"
}

function seconds(ns) { return sprintf("%.9f", ns / 1e9) }
function enter(rank, value) { print 4, seconds(now[rank]), "S", "r" rank, value | in_order }
function leave(rank) { print 5, seconds(now[rank]), "S", "r" rank | in_order }
function key(from, i) { return from + 1 "_" (from + 1) % ranks + 1 "_0_" step * flight + i }

# Lehmer's generator gives the same trace in every awk, which rand() does not.
function compute(rank) {
    seed = seed * 48271 % 2147483647
    enter(rank, "work" (step * ranks + rank) % functions)
    now[rank] += 900000 + seed % 200001
    leave(rank)
}

function post(rank,    i) {
    for (i = 0; i < 2 * flight; i++) {
        enter(rank, i < flight ? "PMPI_Irecv" : "PMPI_Isend")
        if (i >= flight)
            print 6, seconds(now[rank]), "MPI_LINK 0 PTP", "r" rank, key(rank, i - flight), 1024 | in_order
        now[rank] += 100
        leave(rank)
    }
    posted[rank] = now[rank]
}

function complete(rank,    from, i) {
    from = (rank + ranks - 1) % ranks
    enter(rank, "PMPI_Waitall")
    now[rank] = (posted[from] > now[rank] ? posted[from] : now[rank]) + 5000
    for (i = 0; i < flight; i++)
        print 7, seconds(now[rank]), "MPI_LINK 0 PTP", "r" rank, key(from, i) | in_order
    leave(rank)
}

function reduce(first, count,    rank, last) {
    for (rank = first; rank < first + count; rank++)
        last = now[rank] > last ? now[rank] : last
    for (rank = first; rank < first + count; rank++) {
        enter(rank, "PMPI_Allreduce")
        now[rank] = last + 20000 + rank % 4 * 1000
        leave(rank)
    }
}

BEGIN {
    seed = 1
    in_order = "LC_ALL=C sort -s -n -k 2,2"
    print "# This file was generated using SimGrid-3.32.0"
    define("DefineContainerType", 0, "Name Type")
    define("DefineStateType", 1, "Name Type")
    define("DefineLinkType", 2, "Name Type StartContainerType EndContainerType")
    define("CreateContainer", 3, "Time Alias Type Container Name")
    define("PushState", 4, "Time Type Container Value")
    define("PopState", 5, "Time Type Container")
    define("StartLink", 6, "Time Type Container Value StartContainer Key Size")
    define("EndLink", 7, "Time Type Container Value EndContainer Key")
    define("DestroyContainer", 8, "Time Type Name")
    print "0 MPI 0\n1 S MPI\n2 MPI_LINK 0 MPI MPI"
    for (rank = 0; rank < ranks; rank++)
        print 3, 0, "r" rank, "MPI", 0, "rank-" rank
    fflush()
    for (step = 0; step < steps; step++) {
        for (rank = 0; rank < ranks; rank++) {
            compute(rank)
            if (!group)
                post(rank)
        }
        for (rank = 0; rank < ranks && !group; rank++)
            complete(rank)
        for (rank = 0; rank < ranks; rank += group ? group : ranks)
            reduce(rank, group ? group : ranks)
    }
    for (rank = 0; rank < ranks; rank++) {
        enter(rank, "PMPI_Finalize")
        leave(rank)
        print 8, seconds(now[rank]), "MPI", "r" rank | in_order
    }
}
