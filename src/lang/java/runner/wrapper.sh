#!/bin/sh
# Stands first on PATH as `mvn` or `gradle`, or before a project's own wrapper as `through`.
# It hands the call to our helper. Outside a run it only passes the call on.
if [ "${0##*/}" != through ]; then
    @LEAVE_PATH@
    set -- "${0##*/}" "$@"
fi
if [ -n "${AUTOSPEC_JAVA:-}${AUTOSPEC_JAVA_COPY:-}" ]; then exec @HELPER@ "$@"; fi
exec "$@"
