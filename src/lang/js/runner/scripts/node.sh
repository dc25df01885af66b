#!/bin/sh
# Puts our preload back, for scripts such as `NODE_OPTIONS=--experimental-vm-modules jest`.
# It takes itself off PATH to reach the real Node. Names start with `as_`, since the caller's are exported.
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

as_preload=${as_home%/*}/preload.cjs
as_option="--require \"$as_preload\""
case " $NODE_OPTIONS $* " in
*" --permission "* | *" --experimental-permission "*)
    # Such a process may not read the preload, and would not start.
    case $NODE_OPTIONS in
    *"$as_option"*) NODE_OPTIONS=${NODE_OPTIONS%%"$as_option"*}${NODE_OPTIONS#*"$as_option"} ;;
    esac
    ;;
*"$as_preload"*) ;;
*) [ -z "$AUTOSPEC_JS" ] || export NODE_OPTIONS="${NODE_OPTIONS:+$NODE_OPTIONS }$as_option" ;;
esac
exec node "$@"
