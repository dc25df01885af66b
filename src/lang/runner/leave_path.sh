# shellcheck shell=sh
# Takes the wrapper's own folder off PATH, so that its name then means the real program.
# Names start with `as_`, since the caller's variables are exported.
as_home=${0%/*}
as_path=:$PATH:
while :; do
    case $as_path in
    *":$as_home:"*) as_path=${as_path%%":$as_home:"*}:${as_path#*":$as_home:"} ;;
    *) break ;;
    esac
done
as_path=${as_path#:}
PATH=${as_path%:}
