#!/bin/sh
# Prints the path of the newest released CPython, from 3.11 on, that is on PATH or in pyenv.
# Each is run, since a version manager's shim may fail, and a Python may have been built without ssl.
describe='
import os, ssl, sys
if sys.implementation.name == "cpython" and sys.version_info >= (3, 11) and sys.version_info.releaselevel == "final":
    print(sys.version_info.minor, sys.version_info.micro, os.path.realpath(sys.executable))'

pyenv=${PYENV_ROOT:-$HOME/.pyenv}

IFS=:
for folder in $PATH "$pyenv"/versions/*/bin; do
    [ "$folder" = "$pyenv/shims" ] && continue  # they are slow, and lead only to those versions
    for python in "$folder"/python3 "$folder"/python3.[1-9][0-9]; do
        [ -x "$python" ] && "$python" -I -c "$describe" 2>/dev/null
    done
done | sort -s -k1,1nr -k2,2nr | head -n 1 | cut -d ' ' -f 3-
