#!/bin/sh
# Each command of the npm package is a copy of this file. It becomes the program for this platform,
# so standard streams, signals and the exit code are the program's own. Hosts strip PATH, hence
# `command -p`.

refuse() {
    echo "consult: $1 Build it from its source instead: see README.md in ${package:-its package}." >&2
    exit 1
}

script=$(command -p readlink -f -- "$0") || exit
package=${script%/bin/*}
system=$(command -p uname -sm)
prefix=$package/native/${system% *}-${system#* }
[ -d "$prefix" ] || refuse "This package has no build for $system."

if [ "${system% *}" = Linux ]; then
    read -r oldest <"$prefix/oldest-system"
    glibc=$(command -p getconf GNU_LIBC_VERSION 2>/dev/null) ||
        refuse "This package has no build for a Linux without glibc, such as Alpine."
    minor=${glibc#*.}
    [ "${minor%%.*}" -ge "${oldest#*.}" ] ||
        refuse "This package needs glibc $oldest or later, and this system has $glibc."
fi

[ "${script##*/}" != consult ] || exec "$prefix/bin/consult" "$@"
# The program acts on the name that it is started by, and only bash can give it another.
# shellcheck disable=SC2016
exec /bin/bash --norc -pc 'exec -a "$0" "$@"' "${script##*/}" "$prefix/bin/consult" "$@"
