#!/bin/sh
# Stands in for the native command, in the tests that run it. Some put it under a prefix, beside a viewer of their own.
program=$CAIRN_WINDOWS/cairn.exe
if [ -d "${0%/*}/../share/cairn" ]; then
  [ -e "$0.exe" ] || ln "$program" "$0.exe"
  program=$0.exe
fi
exec wine "$program" "$@"
