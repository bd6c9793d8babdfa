#!/bin/sh
# Usage: run.sh GODOT ADDON.zip [CASE...], with volery on the PATH.
# A display is needed for a true upload. Nothing is drawn.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
project=$(mktemp -d)
trap 'rm -r "$project"' EXIT
python3 -m zipfile -e "$2" "$project"
cp "$here"/*.gd "$here/../project.godot" "$project"
"$1" --path "$project" --headless --import --frame-delay 1000 >/dev/null
godot=$1
shift 2
xvfb-run -a "$godot" --path "$project" --no-header --audio-driver Dummy --fixed-fps 60 \
  --script bench.gd -- "$@"
