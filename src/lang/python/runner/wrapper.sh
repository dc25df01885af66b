#!/bin/sh
# Puts our `sitecustomize` back on PYTHONPATH, for a Makefile's `PYTHONPATH=src pytest`.
# It takes its own folder off PATH, so that its name then means the real program.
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

if [ -n "${AUTOSPEC_PYTHON_SITE:-}" ]; then
    case ${PYTHONPATH:-}: in
    "$AUTOSPEC_PYTHON_SITE"[:/]*) ;;
    *) export PYTHONPATH="$AUTOSPEC_PYTHON_SITE${PYTHONPATH:+:$PYTHONPATH}" ;;
    esac
fi
exec "${0##*/}" "$@"
