#!/bin/sh
# Stands first on PATH as `go`, and hands `go test` to the helper. Outside a run it only passes the call on.
# Names start with `as_`, since the caller's variables are exported.
@LEAVE_PATH@

if [ -n "${AUTOSPEC_GO:-}" ]; then
    as_verb=${1:-}
    case $as_verb in
    -C | --C) as_verb=${3:-} ;;
    -C=* | --C=*) as_verb=${2:-} ;;
    esac
    case $as_verb in
    test) exec @HELPER@ test "$@" ;;
    # What these start finds the real `go` first, so only our settings file can lead it back to us.
    run | tool | generate) ;;
    *) if [ -n "${AUTOSPEC_GO_SETTINGS:-}" ]; then export GOENV="$AUTOSPEC_GO_SETTINGS"; fi ;;
    esac
fi
exec go "$@"
