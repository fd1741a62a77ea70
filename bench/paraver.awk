# Writes a halo exchange on a ring as Extrae would, with three levels of callers and eight counters
# at each call, until it has `bytes` bytes. Usage: awk -v ranks=N -v bytes=N -f paraver.awk
function emit(line) {
    print line
    written += length(line) + 1
}

function counters(    text, i) {
    for (i = 0; i < 8; i++)
        text = text ":" (42000050 + i) ":" int(rand() * 10 ^ (7 - i / 2))
    return text
}

function thread(rank) {
    return rank ":1:" rank ":1"
}

function call(type, value, state, line, details, is_send,    rank, peer) {
    for (rank = 1; rank <= ranks; rank++) {
        emit(sprintf("1:%s:%.0f:%.0f:%d", thread(rank), now, now + 2000, state))
        emit(sprintf("2:%s:%.0f:%d:%d%s%s:70000001:3:80000001:%d:70000002:4:80000002:9:70000003:5:80000003:10",
            thread(rank), now, type, value, details, counters(), line))
    }
    now += 2000
    for (rank = 1; rank <= ranks; rank++) {
        emit(sprintf("1:%s:%.0f:%.0f:1", thread(rank), now, now + 50000))
        emit(sprintf("2:%s:%.0f:%d:0%s", thread(rank), now, type, counters()))
        if (is_send)
            emit(sprintf("3:%s:%.0f:%.0f:%s:%.0f:%.0f:8192:0", thread(rank), now - 2000, now,
                thread(rank % ranks + 1), now - 52000, now + 52000))
    }
    now += 50000
}

BEGIN {
    printf "#Paraver (01/01/26 at 00:00):0_ns:1(%d):1:%d(", ranks, ranks
    for (rank = 1; rank <= ranks; rank++) {
        printf "1:1%s", rank < ranks ? "," : "),1\n"
        members = members ":" rank
    }
    print "c:1:1:" ranks members
    while (written < bytes) {
        call(50000001, 4, 11, 3)
        call(50000001, 3, 10, 4, "", 1)
        call(50000001, 6, 8, 5)
        call(50000002, 10, 13, 6, ":50100001:8:50100002:8:50100004:1")
    }
}
