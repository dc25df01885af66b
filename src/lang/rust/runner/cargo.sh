#!/bin/sh
# Hands a call to our helper, together with the cargo that follows this file on PATH.
# Once the run is over, it only passes the call on.
as_home=${0%/*}
as_rest=:$PATH:
as_rest=${as_rest##*":$as_home:"}
as_cargo=
while [ -n "$as_rest" ] && [ -z "$as_cargo" ]; do
    as_file=${as_rest%%:*}/cargo
    as_rest=${as_rest#*:}
    if [ "$as_file" != "$0" ] && [ -f "$as_file" ] && [ -x "$as_file" ]; then as_cargo=$as_file; fi
done
if [ -z "$as_cargo" ]; then
    echo 'cargo: command not found' >&2
    exit 127
fi
if [ -d "${AUTOSPEC_CARGO_LAUNCH-}" ] || [ -d "${AUTOSPEC_CARGO_COPY-}" ]; then
    exec @HELPER@ cargo "$0" "$as_cargo" "$@"
fi
exec "$as_cargo" "$@"
