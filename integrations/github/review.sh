#!/bin/bash
# The work of action.yml: builds consult, and has it review a checkout that may be hostile.
# It takes INPUT_* and the runner's own variables, and exits as `consult review` does.
set -euo pipefail

SUMMARY_LIMIT=1000000 # bytes; the runner drops a summary of more than 1 MiB

refuse() {
    echo "::error title=consult review::$1"
    exit 2
}

real_folder() { (CDPATH='' cd -P -- "$1" 2>/dev/null && pwd); }
in_checkout() { [[ $1/ == "$checkout"/* ]]; }

# Drops the folders in which the change could have put a program.
trusted_path() {
    local folders folder kept=''
    IFS=: read -ra folders <<<"$PATH"
    for folder in "${folders[@]}"; do
        if [[ $folder == /* ]] && ! in_checkout "$folder" && ! in_checkout "$(real_folder "$folder")"; then
            kept=${kept:+$kept:}$folder
        fi
    done
    echo "${kept:-/usr/bin:/bin}"
}

# A new home holds no settings but the workflow's. Agent CLIs are struck from its catalogue, since
# they would run in the checkout and read the settings there.
make_home() {
    export HOME=$work/home CONSULT_HOME=$work/home/.consult
    unset XDG_CONFIG_HOME GIT_INDEX_FILE
    mkdir -p "$CONSULT_HOME"
    git config --file "$HOME/.gitconfig" safe.directory "$checkout" # in a container, it is another's
    echo '{"agents": null}' >"$CONSULT_HOME/models.json"
    printf '%s\n' "$INPUT_SETTINGS" >"$CONSULT_HOME/config.json"
}

# --staged keeps to what was checked out, whatever earlier steps have built or changed.
review() {
    local flags=(--staged --cwd="$checkout" --base="$INPUT_BASE"
        --max-run-usd="$INPUT_MAX_RUN_USD" --format=markdown --sarif-file="$sarif")
    [[ -z $INPUT_AGENTS ]] || flags+=(--agents="$INPUT_AGENTS")
    [[ -z $INPUT_FOCUS ]] || flags+=(--focus="$INPUT_FOCUS")
    [[ -z $INPUT_EXCLUDE ]] || flags+=(--exclude="${INPUT_EXCLUDE//$'\n'/,}")
    [[ $INPUT_FAIL_ON == none ]] || flags+=(--fail-on="$INPUT_FAIL_ON")
    "$action/build/consult" review "${flags[@]}" </dev/null
}

# The runner obeys commands in a step's output, but for those between these two lines.
log_as_text() {
    local token
    token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
    echo "::stop-commands::$token"
    cat "$@"
    printf '\n::%s::\n' "$token"
}

summary() {
    if [[ ! -s review.md ]]; then
        printf '## Review\n\nThere is no review:\n\n'
        tail -n 100 review.log | sed 's/^/    /'
    elif (($(wc -c <review.md) > SUMMARY_LIMIT)); then
        printf '**This summary is cut short. The log of the step has all of it.**\n\n'
        head -c "$SUMMARY_LIMIT" review.md | sed '$d'
    else
        cat review.md
    fi
}

outputs() {
    local complete=false
    if [[ -f $sarif ]]; then
        echo "sarif-file=$sarif"
        # In a finding's text these quotes would be escaped.
        if grep -qF '"executionSuccessful":true' "$sarif"; then complete=true; fi
    fi
    echo "complete=$complete"
    echo "checkout=$checkout"
}

action=$(real_folder "${BASH_SOURCE[0]%/*}/../..")
cd "$GITHUB_WORKSPACE"
checkout=$(real_folder "${INPUT_PATH:-.}") || checkout=''
[[ $checkout && $checkout != *[$'\r\n']* && -e $checkout/.git ]] ||
    refuse 'The input path is not the top of a git checkout. Run actions/checkout first.'
! in_checkout "$action" ||
    refuse 'This action lies inside the change under review. Check the change out in a folder of its own.'
[[ $INPUT_BASE == *[!0[:space:]]* ]] ||
    refuse 'This event has no commit to compare with. Set the input base, such as origin/main.'
[[ $INPUT_MAX_RUN_USD =~ ^[0-9]*\.?[0-9]+$ ]] ||
    refuse 'The input max-run-usd must be a number of dollars, such as 2.'
[[ $INPUT_FAIL_ON =~ ^(critical|high|medium|low|none)$ ]] ||
    refuse 'The input fail-on must be critical, high, medium, low or none.'

PATH=$(trusted_path)
work=$(mktemp -d "$RUNNER_TEMP/consult.XXXXXX")
sarif=$work/review.sarif
cd "$work" # consult takes keys from the working directory's .env
"$action/scripts/setup"
make_home

status=0
review >review.md 2>review.log || status=$?
log_as_text review.log review.md
summary >>"$GITHUB_STEP_SUMMARY"
outputs >>"$GITHUB_OUTPUT"

case $status in
0) ;;
3) echo "::error title=consult review::There is a finding of severity $INPUT_FAIL_ON or worse. See the job summary." ;;
*) echo '::error title=consult review::The review failed, or is incomplete. See the job summary.' ;;
esac
exit "$status"
