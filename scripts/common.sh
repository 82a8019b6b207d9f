# What the scripts share. It is sourced, not run.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# install_packages [PACKAGE...]: those of packages.txt, and these, as far as they are missing.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian, so nothing is installed. scripts/packages.txt lists what the build needs." >&2
        return
    fi
    local package missing=() as_root=()
    for package in $(grep -v '^#' "$root/scripts/packages.txt") "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    ((EUID == 0)) || as_root=(sudo)
    echo "Installing ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# build [TARGET]. It writes to standard error, so that the program's output stands alone.
build() (
    cd "$root"
    [[ -f build/build.ninja ]] || cmake --preset default >&2
    cmake --build build --parallel "$(nproc)" --target "${1:-all}" >&2
)
