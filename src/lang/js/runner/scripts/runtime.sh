#!/bin/sh
# Stands first on PATH as `bun` or `deno`, and hands their tests to the helper. Outside a run it only passes the call on.
# It stays on PATH, for the scripts that `bun run` starts. Names start with `as_`, since the caller's are exported.
as_home=${0%/*}
as_name=${0##*/}
as_path=:$PATH
as_rest=${as_path##*":$as_home:"}
as_rest=${as_rest#:}
# A version manager that looks for the next program of this name has come back here.
[ "${AUTOSPEC_JS_WRAPPED:-}" != $$ ] || PATH=$as_rest
export AUTOSPEC_JS_WRAPPED=$$

as_real=$(PATH=$as_rest && command -v "$as_name")
if [ -z "$as_real" ] || [ "$as_real" = "$0" ]; then
    echo "$as_name: command not found" >&2
    exit 127
fi
if [ -d "${AUTOSPEC_JS:-}" ] && [ -z "${AUTOSPEC_INSIDE_TEST:-}" ]; then
    case ${1:-} in
    test | task) exec @HELPER@ "$as_real" "$@" ;;
    esac
fi
exec "$as_real" "$@"
