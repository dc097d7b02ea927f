#!/bin/sh
# Redraws the README's pictures with the phys2d-render on PATH. The screenshot needs chromium.
set -eu
cd "$(dirname "$0")"
scenes=../../scenes

phys2d-render $scenes/wave_tank.yaml -o wave_tank.gif --size 480 --liquid --fps 20 --until 3s
phys2d-render $scenes/bridge.yaml -o bridge.gif --size 300 --fps 20 --from 1.3s --until 4.5s
phys2d-render $scenes/arrows.yaml -o arrows.png --size 360 --strobe 6 --trails --until 2.2s

work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
phys2d-run $scenes/car.yaml -o "$work/slower.p2log" --set wheel_speed=17
phys2d-render $scenes/car.yaml --compare "$work/slower.p2log" --from 2s -o "$work/car.html"
chromium --headless --no-sandbox --window-size=960,640 --virtual-time-budget=5000 \
    --screenshot=player.png "file://$work/car.html"
