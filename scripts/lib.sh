# What the scripts share: installing packages and tools, and building. Source it from the
# repository's root. It writes only to stderr, and says nothing when there is nothing to do.
# shellcheck shell=bash

CACHE=$PWD/.cache
VENV=$CACHE/venv
NODE=$CACHE/node
NODE_SPEC='nodejs 22.22.*'
ACTIONLINT=$CACHE/actionlint
ACTIONLINT_SPEC='actionlint 1.7.*'
TEST_BUILD=${CONSULT_BUILD_DIR:-$PWD/build/sanitize}
FUZZ_BUILD=$TEST_BUILD-fuzz
JOBS=$(getconf _NPROCESSORS_ONLN)

# Each row: how to tell that it is there | its apt packages | its Homebrew formula.
PRODUCT_NEEDS='
has_program cc           | gcc libc6-dev        |
has_program make         | make                 | make
has_program cmake        | cmake                | cmake
has_program pkg-config   | pkg-config           | pkgconf
has_program git          | git                  | git
has_certificates         | ca-certificates      | ca-certificates
has_library libcurl      | libcurl4-openssl-dev | curl
has_library jansson      | libjansson-dev       | jansson
has_library sqlite3      | libsqlite3-dev       | sqlite
has_library libcrypto    | libssl-dev           | openssl@3
has_library md4c         | libmd4c-dev          | md4c
has_library libmicrohttpd | libmicrohttpd-dev   | libmicrohttpd
has_library libutf8proc  | libutf8proc-dev      | utf8proc
has_library libzip       | libzip-dev           | libzip
has_library expat        | libexpat1-dev        | expat
has_program pdftotext    | poppler-utils        | poppler
has_python 9             | python3 python3-venv | python
'
DEV_NEEDS='
has_library cmocka       | libcmocka-dev        | cmocka
has_program clang-format | clang-format         | clang-format
has_program clang-tidy   | clang-tidy           | llvm
has_program chromium     | chromium fonts-inter | chromium
has_program secret-tool  | libsecret-tools      |
has_program dbus-send    | dbus                 |
has_program gnome-keyring-daemon | gnome-keyring |
has_program shellcheck   | shellcheck           | shellcheck
has_program curl         | curl                 | curl
has_program zsh          | zsh                  | zsh
has_program fish         | fish                 | fish
has_program mandoc       | mandoc               | mandoc
test -d /usr/share/i18n/charmaps | locales     |
'
BUNDLE_NEEDS='
has_program patchelf     | patchelf             |
'
FUZZ_NEEDS='
has_program clang        | clang                |
has_libfuzzer            | libclang-rt-dev      |
'
AGENT_NEEDS='
has_program rg           | ripgrep              |
has_program bwrap        | bubblewrap           |
has_program ps           | procps               |
has_program ip           | iproute2             |
has_program mount        | mount                |
has_program nsenter      | util-linux           |
has_program tmux         | tmux                 |
'
DEB_NEEDS='
has_program dpkg-shlibdeps | dpkg-dev           |
has_program file         | file                 |
'
ROOT_NEEDS='
test -x /usr/sbin/debootstrap | debootstrap     |
'

say() { echo "$*" >&2; }

die() {
    say "$*"
    exit 1
}

# Runs a command, and shows its output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1 </dev/null) || die "$output"$'\n'"This command failed: $*"
}

has_program() { command -v "$1" >/dev/null; }
has_library() { pkg-config --exists "$1" 2>/dev/null; }

has_libfuzzer() {
    compgen -G "$(clang -print-resource-dir 2>/dev/null)/lib/*/libclang_rt.fuzzer[.-]*" >/dev/null
}

# has_python MINOR: Python 3.MINOR or later, able to make a virtual environment.
has_python() { python3 -I -c "import ensurepip, sys; sys.exit(sys.version_info < (3, $1))" 2>/dev/null; }

has_certificates() {
    [ -s /etc/ssl/certs/ca-certificates.crt ] || [ -s /etc/ssl/cert.pem ] ||
        [ -s /etc/pki/tls/certs/ca-bundle.crt ]
}

# Homebrew keeps these formulae off the usual paths.
if [ "$(uname)" = Darwin ] && has_program brew; then
    kegs=$(brew --prefix)/opt
    export PATH=$PATH:$kegs/llvm/bin
    export PKG_CONFIG_PATH=${PKG_CONFIG_PATH:+$PKG_CONFIG_PATH:}$kegs/curl/lib/pkgconfig:$kegs/sqlite/lib/pkgconfig
fi

# missing_packages NEEDS apt|brew: prints the packages of the rows that are not satisfied.
missing_packages() {
    local probe apt brew
    while IFS='|' read -r probe apt brew; do
        if [ -n "$probe" ] && ! $probe; then
            if [ "$2" = apt ]; then echo "$apt"; else echo "$brew"; fi
        fi
    done <<<"$1" | xargs
}

apt_install() {
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    if [ "$(id -u)" != 0 ]; then
        has_program sudo || die "There is no sudo here. As root, run: apt-get install $*"
        as_root=(sudo "${as_root[@]}")
    fi
    quietly "${as_root[@]}" apt-get update
    quietly "${as_root[@]}" apt-get install --yes --no-install-recommends "$@"
}

install_packages() {
    local manager=apt missing
    [ "$(uname)" != Darwin ] || manager=brew
    read -ra missing <<<"$(missing_packages "$1" "$manager")"
    [ "${#missing[@]}" != 0 ] || return 0
    say "Installing ${missing[*]}."
    if [ "$manager" = brew ]; then
        has_program brew || die "These come from Homebrew. Install it first: https://brew.sh"
        quietly brew install "${missing[@]}"
    else
        has_program apt-get || die "There is no apt here. Install your system's equivalents, and try again."
        apt_install "${missing[@]}"
    fi
}

# unless_done RECEIPT VERSION COMMAND...: runs the command unless it has succeeded for this version.
unless_done() {
    local receipt=$1 version=$2
    shift 2
    [ "$(cat "$receipt" 2>/dev/null)" != "$version" ] || return 0
    "$@"
    echo "$version" >"$receipt"
}

install_python_tools() {
    has_python 11 || die "The tests need Python 3.11 or later. Put a newer python3 first on PATH."
    say "Installing the Python test tools in .cache/venv."
    # A virtual environment holds its own path, so one that was moved or copied is made afresh.
    grep -qsF "$VENV" "$VENV/bin/pip" || quietly python3 -I -m venv --clear "$VENV"
    quietly "$VENV/bin/python" -I -m pip install --requirement tests/requirements.txt
}

# install_from_conda SPEC PREFIX
install_from_conda() {
    say "Installing ${1%% *} from conda-forge in ${2#"$PWD"/}."
    rm -rf "$2"
    quietly "$VENV/bin/python" -I scripts/firstrun/conda_install.py "$1" "$2" "$2.download"
    rm -rf "$2.download"
}

# conda_tool SPEC PREFIX: installs it, unless that has been done.
conda_tool() { unless_done "$2/installed" "$2 $1" install_from_conda "$1" "$2"; }

install_clients() {
    say "Installing the MCP clients in tests/clients."
    quietly env PATH="$NODE/bin:$PATH" npm ci --prefix tests/clients --ignore-scripts --no-audit --no-fund
}

install_agent_packages() {
    say "Installing the agent CLIs in tests/agents (2 GB)."
    quietly env PATH="$NODE/bin:$PATH" npm ci --prefix tests/agents --ignore-scripts --no-audit --no-fund
    quietly "$NODE/bin/node" tests/agents/unpack-grok.mjs
}

# The tests that run the real agent CLIs need namespaces, and skip where none can be made.
install_agents() {
    [ "$(uname -sm)" = "Linux x86_64" ] && [ "$(id -u)" = 0 ] || return 0
    install_packages "$AGENT_NEEDS"
    unshare --net --pid --fork --mount-proc true 2>/dev/null || return 0
    unless_done tests/agents/node_modules/.installed \
        "$(cat tests/agents/package*.json | cksum)" install_agent_packages
}

# Debian's package is only unpacked, since installing it would start a web server on port 80.
unpack_nginx() {
    say "Unpacking nginx in .cache/nginx."
    rm -rf "$CACHE/nginx"
    mkdir -p "$CACHE/nginx/lists/partial"
    (
        cd "$CACHE/nginx" || exit
        own_lists=(-o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD/lists")
        if ! apt-get download nginx &>/dev/null; then
            quietly apt-get "${own_lists[@]}" update
            quietly apt-get "${own_lists[@]}" download nginx
        fi
        quietly dpkg-deb --extract nginx_*.deb .
        rm -rf lists nginx_*.deb
    )
}

install_nginx() {
    [ ! -x "$CACHE/nginx/usr/sbin/nginx" ] && has_program apt-get || return 0
    unpack_nginx
}

build_collector() {
    say "Building the OpenTelemetry Collector in .cache/collector."
    quietly env CGO_ENABLED=0 go build -C tests/collector -o "$CACHE/collector/otelcol" .
}

# It takes minutes to build, so only the full tests use it, and they skip where there is no Go.
install_collector() {
    has_program go || return 0
    unless_done "$CACHE/collector/installed" "$(cat tests/collector/* | cksum)" build_collector
}

install_dev_tools() {
    install_packages "$PRODUCT_NEEDS$DEV_NEEDS$BUNDLE_NEEDS$DEB_NEEDS$ROOT_NEEDS"
    unless_done "$VENV/installed" "$VENV $(cksum <tests/requirements.txt)" install_python_tools
    conda_tool "$NODE_SPEC" "$NODE"
    conda_tool "$ACTIONLINT_SPEC" "$ACTIONLINT"
    install_nginx
    if [ -f tests/clients/package.json ]; then
        unless_done tests/clients/node_modules/.installed \
            "$(cat tests/clients/package*.json | cksum)" install_clients
    fi
}

# configure FOLDER CMAKE_OPTION...
configure() {
    local folder=$1
    shift
    # CMake's cache holds absolute paths too.
    grep -qsxF "CMAKE_HOME_DIRECTORY:INTERNAL=$PWD" "$folder/CMakeCache.txt" ||
        rm -f "$folder/CMakeCache.txt"
    quietly cmake -S "$PWD" -B "$folder" -DCMAKE_RULE_MESSAGES=OFF -DCMAKE_TARGET_MESSAGES=OFF "$@"
}

configure_for_tests() {
    configure "$TEST_BUILD" -DCONSULT_SANITIZE=ON -DCONSULT_WERROR=ON -DCONSULT_TESTS=ON
}

build() {
    [ -x "$1/consult" ] || say "Building ${1#"$PWD"/}/consult."
    quietly cmake --build "$1" --parallel "$JOBS"
}

# Prints the folder of an optimised build, which the tests install and make packages of.
build_for_packages() {
    configure "$TEST_BUILD-release" -DCMAKE_BUILD_TYPE=Release -DCONSULT_WERROR=ON
    build "$TEST_BUILD-release"
    (cd "$TEST_BUILD-release" && pwd)
}

# The targets need libFuzzer and the GNU linker's options, and Apple ships neither.
can_fuzz() { [ "$(uname)" = Linux ]; }

build_fuzzers() {
    install_packages "$FUZZ_NEEDS"
    [ -d "$FUZZ_BUILD" ] || say "Building the fuzz targets in ${FUZZ_BUILD#"$PWD"/}."
    CC=clang configure "$FUZZ_BUILD" -DCONSULT_SANITIZE=ON -DCONSULT_WERROR=ON -DCONSULT_FUZZ=ON
    quietly cmake --build "$FUZZ_BUILD" --parallel "$JOBS" --target fuzzers
}

# Prints the path of a consult that is built with ThreadSanitizer, or nothing where that cannot run.
build_for_threads() {
    local folder=$TEST_BUILD-thread launcher='' program
    mkdir -p "$folder"
    # Older runtimes cannot start among the widely scattered addresses that newer kernels give.
    if setarch -R true 2>/dev/null; then launcher="$(command -v setarch) -R"; fi
    { cc -fsanitize=thread -x c -o "$folder/probe" - <<<'int main(void) { return 0; }' &&
        $launcher "$folder/probe"; } 2>/dev/null || return 0
    configure "$folder" -DCONSULT_SANITIZE=thread
    build "$folder"
    folder=$(cd "$folder" && pwd)
    for program in consult library_host; do
        printf '#!%s\nexec %s %q "$@"\n' "$BASH" "$launcher" "$folder/$program" \
            >"$folder/launch-$program"
        chmod +x "$folder/launch-$program"
    done
    echo "$folder/launch-consult"
}

# prepare_environment BINARY: readies `isolated`, and a folder $SCRATCH that lasts until the exit.
prepare_environment() {
    SCRATCH=$(mktemp -d "${TMPDIR:-/tmp}/consult.XXXXXX")
    trap 'rm -rf "$SCRATCH"' EXIT
    mkdir "$SCRATCH/home"

    # No key or setting of the user's reaches a test: only what downloads need is passed on.
    ENVIRONMENT=(
        HOME="$SCRATCH/home" TMPDIR="${TMPDIR:-/tmp}" LANG=C.UTF-8 TERM="${TERM:-dumb}"
        PATH="$NODE/bin:$VENV/bin:$(dirname "$(command -v cmake)"):/usr/bin:/bin"
        CONSULT_BIN="$1" PYTHONPYCACHEPREFIX="$CACHE/pycache"
        UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1
        no_proxy="127.0.0.1,localhost${no_proxy:+,$no_proxy}"
    )
    local name
    for name in $(compgen -e); do
        case $name in
        PIP_* | HF_HUB_* | HF_ENDPOINT | SSL_CERT_* | HTTPS_PROXY | https_proxy | PKG_CONFIG_PATH | \
            CONSULT_TEST_DATA)
            ENVIRONMENT+=("$name=${!name}")
            ;;
        esac
    done
}

isolated() { env -i "${ENVIRONMENT[@]}" "$@"; }
