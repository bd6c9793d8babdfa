#!/bin/sh
# Draws the pictures of the README, the gallery and the lesson. `make pictures` runs it.
# Usage: docs/images/draw.sh VOLERY
set -eu
volery=$1
images=$(dirname "$0")
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

# picture NAME SCENE STEPS [FLAG...]
picture() {
  name=$1 scene=$2 steps=$3
  shift 3
  "$volery" render "$images/../../scenes/$scene.toml" --steps "$steps" --out "$scratch/a.png" "$@"
  ffmpeg -loglevel error -y -i "$scratch/a.png" -vf scale=800:-1:flags=lanczos -pix_fmt yuvj444p \
    -q:v 5 "$images/$name.jpg"
}

for shot in murmuration:1500 school:600 herd:2100 bees:600 gnats:900 classic:600 crowd:100 \
  colors:1500 corral:1200 cones:2400 vicsek:2000 mill:1500 collapse:150 leader:600 chaos:600 \
  bats:680 boat:1500 pigeons:425 sheep:1350 roost:2750 baitball:1300 skywriting:480 geese:900 \
  starlings:1750 active:12000; do
  picture "${shot%:*}" "${shot%:*}" "${shot#*:}"
done

picture hens ../examples/models/hens 500

boid=species.boid
picture why classic 240 --why 14 --follow 14 --set world.camera.zoom=6.5 \
  --set "$boid.look={color_by='species',color='#8fa3c8',trail=0}" --size 800x450 \
  --set $boid.turbulence.weight=0
picture collapse-mended collapse 900 --set $boid.separation.weight=8
picture leader-mended leader 600 --set $boid.cohesion.weight=0.7
picture chaos-mended chaos 600 --set $boid.alignment.weight=3

"$volery" render "$images/../../scenes/murmuration.toml" --skip 1400 --steps 270 --every 3 \
  --rate 16.667 --size 640x320 --out "$images/murmuration.gif"
