# Writes a replay trace that SimGrid is too slow to record, with its hostfile, into this folder.
# Usage: awk -v shape=halo|alltoall -v n=RANKS -f actions.awk    A halo's RANKS is a square.
function exchange(rank, verb, file,    side, x, y) {
    side = int(sqrt(n))
    x = rank % side
    y = int(rank / side)
    if (x > 0) print rank, verb, rank - 1, 0, 1024, 0 >file
    if (x < side - 1) print rank, verb, rank + 1, 0, 1024, 0 >file
    if (y > 0) print rank, verb, rank - side, 0, 1024, 0 >file
    if (y < side - 1) print rank, verb, rank + side, 0, 1024, 0 >file
}

function halo(rank, file) {
    print rank, "compute", 900000 + rank * 7919 % 201 * 1000 >file
    exchange(rank, "irecv", file)
    exchange(rank, "isend", file)
    print rank, "waitall 8" >file
    print rank, "allreduce 1 0 0" >file
}

BEGIN {
    for (rank = 0; rank < n; rank++) {
        file = rank ".txt"
        print file >"replay.txt"
        print "node-" rank >"hostfile"
        print rank, "init" >file
        if (shape == "halo")
            halo(rank, file)
        else
            print rank, "alltoall 256 256 0 0" >file
        print rank, "finalize" >file
        close(file)
    }
}
