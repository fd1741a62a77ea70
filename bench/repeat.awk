# Repeats the body of a SimGrid Paje trace until it has `bytes` bytes, with shifted times and fresh
# link keys. Usage: awk -v bytes=N -f repeat.awk TRACE
$1 == "%EventDef" { kind[$3] = $2 }

kind[$1] ~ /State$|Link$/ && kind[$1] !~ /Define/ {
    body[++count] = $0
    period = $2 > period ? $2 : period
    next
}

kind[$1] == "PajeDestroyContainer" {
    ending[++ends] = $0
    next
}

{ print }

END {
    for (round = 0; written < bytes; round++) {
        for (i = 1; i <= count; i++) {
            $0 = body[i]
            $2 = sprintf("%.9f", $2 + round * period)
            if (kind[$1] ~ /Link$/) {
                split($7, key, "_")
                $7 = key[1] "_" key[2] "_" key[3] "_" sprintf("%.0f", key[4] + round * count)
            }
            print
            written += length($0) + 1
        }
    }
    for (i = 1; i <= ends; i++) {
        $0 = ending[i]
        $2 = sprintf("%.9f", round * period)
        print
    }
}
