#!/usr/bin/env bash
set -euo pipefail

usage="Usage: jobs/demo.sh [--movie]
Installs what is missing, builds Meniscus into build/, and floats a steel paperclip on water on 2 ranks.
  --movie  also install ParaView, and render the run to pictures and an MP4"

movie=false
case "$*" in
  "") ;;
  --movie) movie=true ;;
  -h | --help) echo "$usage" && exit 0 ;;
  *) echo "$usage" >&2 && exit 2 ;;
esac

cd "$(dirname "$0")/.."
source jobs/setup.sh
if $movie; then install_packages "${postprocess_packages[@]}"; else install_packages; fi
build meniscus

output=runs/paperclip
for ((number = 2; ; ++number)); do
  [[ -e $output ]] || break
  output=runs/paperclip-$number
done
allow_any_machine
mpirun -n 2 build/meniscus run inputs/paperclip.yaml --output "$output"
if $movie; then postprocess/meniscus-render "$output"; fi

# Water damps the bobbing only slowly, so a second, short run finds where it ends.
mpirun -n 2 build/meniscus run inputs/paperclip.yaml --output "$output/at_rest" --quiet --set time.settle=true \
  --set time.end=0

echo
LC_ALL=C awk -F, '
  FNR == 1 { for (i = 1; i <= NF; ++i) column[$i] = i; next }
  { z = 1e3 * $column["z"] }
  NR == 2 { released = lowest = z }
  z < lowest { lowest = z }
  END {
    printf "Let go at the waterline, z = %.2f mm, the clip dipped to %.2f mm.\n", released, lowest
    printf "It rests with its centre at z = %.2f mm, %.2f mm below where it was let go.\n", z, released - z
  }' "$output/bodies.csv" "$output/at_rest/bodies.csv"
echo "Open $PWD/$output/surface.xdmf in ParaView, with bodies.xdmf beside it."
if $movie; then echo "Or watch $PWD/$output/render/movie.mp4"; fi
