#!/bin/sh
# The `-exec` program of a `go` that was not started through PATH. It gets test binaries and those of `go run`.
if [ -n "${AUTOSPEC_GO:-}" ]; then
    case $1 in
    *.test) exec @HELPER@ binary "$@" ;;
    *) PATH=${0%/*}/bin:$PATH ;;
    esac
fi
as_emulator=go_${GOOS:-}_${GOARCH:-}_exec
if command -v "$as_emulator" >/dev/null; then exec "$as_emulator" "$@"; fi
exec "$@"
