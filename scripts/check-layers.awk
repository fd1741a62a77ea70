# Holds the includes of src to the table of folders in the manual.
# Usage: awk -f scripts/check-layers.awk docs/architecture.md SOURCE...

function complain(message) {
    print FILENAME ":" FNR ": " message >"/dev/stderr"
    failed = 1
}

# The deepest folder of the table that holds the path.
function layer_of(path) {
    while (sub(/\/[^\/]*$/, "", path))
        if (path in is_layer)
            return path
    return ""
}

# A row may only name rows above it, which rules out cycles.
function read_row(    cells, count, layer, names, i, other) {
    count = split($0, cells, "|")
    split(cells[2], names, "`")
    layer = names[2]
    count = split(cells[count - 1], names, "`")
    for (i = 2; i < count; i += 2) {
        if (!(names[i] in is_layer))
            complain(names[i] " does not stand above " layer)
        for (other in is_layer)
            if ((names[i], other) in may_use)
                may_use[layer, other]
    }
    is_layer[layer]
    may_use[layer, layer]
}

NR == FNR && /^## / { in_table = $0 == "## Folders" }
NR == FNR && in_table && /^\| `/ { read_row() }

NR > FNR && FNR == 1 {
    own = layer_of(substr(FILENAME, length("src/") + 1))
    has_files[own]
    if (own == "")
        complain("its folder is not in the table")
}

NR > FNR && /^#include "/ {
    split($0, parts, "\"")
    if (!((own, layer_of(parts[2])) in may_use))
        complain(own " may not use " parts[2])
}

END {
    for (layer in is_layer)
        if (!(layer in has_files))
            complain("the table lists " layer ", which has no files")
    exit failed
}
