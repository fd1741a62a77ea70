# shellcheck shell=bash
# The Debian packages that each script needs, and how to get them.

# shellcheck disable=SC2034 # the scripts that source this file use them
{
    build_packages=(gcc libc6-dev make cmake pkg-config libncurses-dev libpcre2-dev libxml2-dev
        libxxhash-dev zlib1g-dev libzstd-dev liblzma-dev libbz2-dev libopen-trace-format2-dev libdw-dev)
    mpi_packages=(mpich libmpich-dev openmpi-bin libopenmpi-dev)
    test_packages=(libcriterion-dev pajeng libsimgrid-dev g++ tmux gzip zstd xz-utils bzip2 jq
        libxml2-utils otf2-tools "${mpi_packages[@]}" gfortran python3-mpi4py
        procps strace acl)
    install_packages=(git dpkg-dev file man-db zsh fish)
    fuzz_packages=(clang libclang-rt-dev)
    lint_packages=(clang-format clang-tidy shellcheck)
}

is_installed() {
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null) == installed* ]]
}

# Installs those of the packages that are missing. Where it cannot, it lists them and goes on, since
# a cluster may provide the same things another way.
need_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian. You need your system's equivalents of: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    ((EUID == 0)) || as_root=(sudo)
    echo "Installing ${missing[*]}" >&2
    if ! { "${as_root[@]}" apt-get update -qq &&
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
            apt-get install -y -qq --no-install-recommends "${missing[@]}"; } >&2 </dev/null; then
        echo "Could not install them. Ask for: apt-get install ${missing[*]}" >&2
    fi
}
