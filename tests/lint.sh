#!/usr/bin/env bash
# Runs every linter, and fails if any of them does. clang-tidy needs a configured build/.
set -uo pipefail
cd "$(dirname "$0")/.." || exit
source jobs/setup.sh

mapfile -t headers < <(find include src tests docs -name '*.hpp' -o -name '*.cuh')
mapfile -t sources < <(find src tests docs -name '*.cpp' -o -name '*.cu')
mapfile -t scripts < <(find .ci/run jobs tests -name run -o -name '*.sh' -o -name '*.sbatch')
commands=(postprocess/meniscus-*)

status=0
echo "clang-format"
clang-format --dry-run --Werror "${headers[@]}" "${sources[@]}" || status=1
echo "headers that later releases of fmt need"
if grep --line-number '<fmt/core.h>' "${headers[@]}" "${sources[@]}"; then status=1; fi
while read -r file; do
  grep --quiet '<fmt/ranges.h>' "$file" || { echo "$file: fmt::join needs <fmt/ranges.h>" && status=1; }
done < <(grep --files-with-matches 'fmt::join' "${headers[@]}" "${sources[@]}")
echo "shellcheck"
shellcheck --external-sources "${scripts[@]}" || status=1
echo "flake8"
/usr/bin/python3 -m flake8 --max-line-length 120 inputs postprocess tests "${commands[@]}" || status=1
echo "mypy"
/usr/bin/python3 -m mypy --strict --config-file postprocess/mypy.ini --cache-dir build/mypy --scripts-are-modules \
  inputs postprocess/meniscus tests/studies tests/*.py "${commands[@]}" || status=1
echo "clang-tidy"
# By what the build compiles, which is a folder at a time unless CMAKE_UNITY_BUILD is off. Clang cannot read the headers
# that GCC has precompiled.
mkdir -p build/lint
sed -E 's/ -include [^ ]*cmake_pch.hxx//' build/compile_commands.json >build/lint/compile_commands.json
/usr/bin/python3 -c 'import json, sys; print(*(unit["file"] for unit in json.load(sys.stdin)), sep="\0", end="\0")' \
  <build/compile_commands.json | grep --null-data --invert-match cmake_pch |
  xargs --null --max-args 1 --max-procs "$(parallel_compilers)" clang-tidy -p build/lint --config-file .clang-tidy \
    --quiet --extra-arg=-Wno-unknown-warning-option --extra-arg=-Wno-unused-command-line-argument 2>&1 |
  sed '/^[0-9]* warnings\? generated\.$/d' || status=1
exit $status
