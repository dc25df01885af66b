#!/bin/sh
# Puts our preload back, for scripts such as `NODE_OPTIONS=--experimental-vm-modules jest`.
# Names start with `as_`, since the caller's are exported.
@LEAVE_PATH@

as_preload=${0%/*/*}/preload.cjs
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
