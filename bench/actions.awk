# Writes a replay trace, with its hostfile, into this folder.
# Usage: awk -v shape=SHAPE -v n=RANKS [-v steps=1] [-v seed=1] -f actions.awk
# In each step of a shape in `calls`, or of "exchange", a rank computes for 1 ms give or take 10%,
# and then communicates. "halo" has 201 such lengths and ends in an allreduce. "alltoall" has none.
function exchange(rank, verb, file,    side, x) {
    side = int(sqrt(n))
    x = rank % side
    if (x > 0) print rank, verb, rank - 1, 0, 1024, 0 >file
    if (x < side - 1 && rank + 1 < n) print rank, verb, rank + 1, 0, 1024, 0 >file
    if (rank >= side) print rank, verb, rank - side, 0, 1024, 0 >file
    if (rank + side < n) print rank, verb, rank + side, 0, 1024, 0 >file
}

function exchange_with_neighbours(rank, file) {
    exchange(rank, "irecv", file)
    exchange(rank, "isend", file)
    print rank, "waitall 8" >file
}

# Lehmer's generator gives the same trace in every awk, which rand() does not.
function jittered_flops() {
    seed = seed * 48271 % 2147483647
    return 900000 + seed % 200001
}

function step(rank, file) {
    if (shape == "alltoall") {
        print rank, "alltoall 256 256 0 0" >file
    } else if (shape == "halo") {
        print rank, "compute", 900000 + rank * 7919 % 201 * 1000 >file
        exchange_with_neighbours(rank, file)
        print rank, "allreduce 1 0 0" >file
    } else {
        print rank, "compute", jittered_flops() >file
        if (shape == "exchange")
            exchange_with_neighbours(rank, file)
        else
            print rank, calls[shape] >file
    }
}

BEGIN {
    calls["barrier"] = "barrier"
    calls["gather"] = "gather 1024 1024 0 0 0"
    calls["scatter"] = "scatter 1024 1024 0 0 0"
    calls["reduce"] = "reduce 1024 0 0 0"
    calls["allreduce"] = "allreduce 1024 0 0"
    calls["scan"] = "scan 1024 0 0"
    calls["transpose"] = "alltoall 256 256 0 0"
    if (!steps) steps = 1
    if (!seed) seed = 1
    for (rank = 0; rank < n; rank++) {
        file = rank ".txt"
        print file >"replay.txt"
        print "node-" rank >"hostfile"
        print rank, "init" >file
        for (i = 0; i < steps; i++)
            step(rank, file)
        print rank, "finalize" >file
        close(file)
    }
}
