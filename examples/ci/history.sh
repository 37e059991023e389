#!/bin/sh
# Keeps a history in the project's own repository, under a ref that clones do not fetch.
#
#   history.sh get          writes the newest history to .retecs/history.csv
#   history.sh add ARGS...  runs `retecs import ARGS...` on the newest history, and pushes that
#
# git takes a push only if it builds on the newest history. So no build is lost to a job that runs
# beside this one, runs again later, or could not read the history.
set -eu

remote=${RETECS_REMOTE:-origin}
ref=refs/retecs/history
folder=.retecs
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Sets `newest` to the history's commit, or to nothing if there is none yet.
get() {
    mkdir -p "$folder"
    echo '*' > "$folder/.gitignore"
    newest=$(git ls-remote "$remote" "$ref")
    [ -n "$newest" ] || return 0
    # A depth would make a whole clone shallow.
    depth=$([ "$(git rev-parse --is-shallow-repository)" = false ] || echo --depth=1)
    git fetch --quiet $depth "$remote" "$ref"
    newest=$(git rev-parse FETCH_HEAD)
    whole=$(mktemp -d "$scratch/XXXXXX")
    for part in $(git ls-tree --full-tree --name-only "$newest"); do
        git cat-file blob "$newest:$part" >> "$whole/${part%.*}"
    done
    rm -f "$folder/history.changes.csv"
    mv "$whole"/* "$folder"
}

# Sets `commit`. Hosts refuse large files, so each is stored in parts.
commit() {
    parts=$(mktemp -d "$scratch/XXXXXX")
    for file in "$folder"/history*.csv; do
        split -b 40m "$file" "$parts/${file##*/}."
    done
    for part in "$parts"/*; do
        blob=$(git hash-object -w --no-filters "$part")
        printf '100644 blob %s\t%s\n' "$blob" "${part##*/}"
    done > "$scratch/tree"
    tree=$(git mktree < "$scratch/tree")
    commit=$(git -c user.name=retecs -c user.email= commit-tree "$tree" ${newest:+-p "$newest"} -m "Add a build")
}

add() {
    for pause in 0 1 1 2 3 5 8 13 21 34; do
        sleep "$pause"
        get
        retecs import "$@" --history "$folder/history.csv"
        commit
        if git push --quiet "$remote" "$commit:$ref"; then
            return
        fi
    done
    echo "history.sh: could not push the history" >&2
    exit 1
}

case ${1:-} in
get) get ;;
add) shift && add "$@" ;;
*) echo "usage: history.sh get | add REPORTS [OPTIONS]" >&2 && exit 2 ;;
esac
