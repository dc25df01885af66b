#!/bin/sh
# Stands first on PATH as `mvn` or `gradle`, or before a project's own wrapper as `through`.
# It hands the call to our helper. Outside a run it only passes the call on.
as_home=${0%/*}
if [ "${0##*/}" != through ]; then
    as_path=:$PATH:
    while :; do
        case $as_path in
        *":$as_home:"*) as_path=${as_path%%":$as_home:"*}:${as_path#*":$as_home:"} ;;
        *) break ;;
        esac
    done
    as_path=${as_path#:}
    PATH=${as_path%:}
    set -- "${0##*/}" "$@"
fi
if [ -n "${AUTOSPEC_JAVA:-}${AUTOSPEC_JAVA_COPY:-}" ]; then exec @HELPER@ "$@"; fi
exec "$@"
