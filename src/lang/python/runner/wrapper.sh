#!/bin/sh
# Puts our `sitecustomize` back on PYTHONPATH, for a Makefile's `PYTHONPATH=src pytest`.
@LEAVE_PATH@

if [ -n "${AUTOSPEC_PYTHON_SITE:-}" ]; then
    case ${PYTHONPATH:-}: in
    "$AUTOSPEC_PYTHON_SITE"[:/]*) ;;
    *) export PYTHONPATH="$AUTOSPEC_PYTHON_SITE${PYTHONPATH:+:$PYTHONPATH}" ;;
    esac
fi
exec "${0##*/}" "$@"
