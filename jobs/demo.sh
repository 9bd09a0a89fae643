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

echo
LC_ALL=C awk -F, '
  NR == 1 { for (i = 1; i <= NF; ++i) column[$i] = i; next }
  { time = $column["time"]; x = 1e3 * $column["x"]; y = 1e3 * $column["y"]; z = 1e3 * $column["z"] }
  { speed = 1e3 * sqrt($column["vx"] ^ 2 + $column["vy"] ^ 2 + $column["vz"] ^ 2) }
  NR == 2 { released = z }
  END {
    printf "After %g s the centre of the clip rests at x = %.2f, y = %.2f, z = %.2f mm,\n", time, x, y, z
    printf "%.2f mm below the waterline where it was released. It still moves at %.2g mm/s.\n", released - z, speed
  }' "$output/bodies.csv"
echo "Open $PWD/$output/surface.xdmf in ParaView, with bodies.xdmf beside it."
if $movie; then echo "Or watch $PWD/$output/render/movie.mp4"; fi
