#!/bin/sh
# Takes the manual's pictures. Usage: pictures.sh GODOT ADDON.zip FOLDER
set -eu
here=$(cd "$(dirname "$0")" && pwd)
project=$(mktemp -d)
trap 'rm -r "$project"' EXIT
python3 -m zipfile -e "$2" "$project"
cp "$here/project.godot" "$project"
cp "$here/tests/picture.gd" "$here/tests/editor_picture.gd" "$project/addons"
export XDG_CONFIG_HOME="$project/.home" XDG_DATA_HOME="$project/.home" XDG_CACHE_HOME="$project/.home"
"$1" --path "$project" --headless --import --frame-delay 1000 >/dev/null

godot=$1 folder=$3
# picture NAME FLAG...
picture() {
  name=$1
  shift
  xvfb-run -a -s '-screen 0 1600x950x24' "$godot" --path "$project" --audio-driver Dummy --fixed-fps 60 "$@"
  ffmpeg -loglevel error -y -i "$project/.home/a.png" -pix_fmt yuvj444p -q:v 6 "$folder/godot-$name.jpg"
}
picture square --script addons/picture.gd -- addons/volery/demo/square.tscn 330 .home/a.png
picture valley --script addons/picture.gd -- addons/volery/demo/valley.tscn 330 .home/a.png
picture pond --script addons/picture.gd -- addons/volery/demo/pond.tscn 600 .home/a.png

printf '[plugin]\nname=""\ndescription=""\nauthor=""\nversion=""\nscript="editor_picture.gd"\n' >"$project/addons/plugin.cfg"
printf '[editor_plugins]\nenabled=PackedStringArray("res://addons/plugin.cfg")\n' >>"$project/project.godot"
picture editor --editor --resolution 1600x950 --position 0,0
