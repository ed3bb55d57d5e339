#!/usr/bin/env bash
# Runs tools/dev against stand-ins for the package manager, sudo and CMake.
# shellcheck disable=SC2016  # the stand-ins expand their own arguments
set -euo pipefail
dev=$(dirname "$(readlink -f "$0")")/../../tools/dev
bin=$(mktemp -d)
trap 'rm -r "$bin"' EXIT
for tool in bash cat dirname env grep nproc readlink; do ln -s "$(command -v "$tool")" "$bin"; done

stand_in() {
  printf '#!%s\n%s\n' "$BASH" "$2" >"$bin/$1"
  chmod +x "$bin/$1"
}

# The exit status, a pattern for the output, and the words of the call.
expect() {
  local status=0 output
  output=$(PATH=$bin "$dev" "${@:3}" 2>&1) || status=$?
  [[ $status == "$1" && $output =~ $2 ]] && return
  printf 'line %s: expected %s and /%s/, got %s:\n%s\n' \
    "${BASH_LINENO[0]}" "$1" "$2" "$status" "$output"
  exit 1
}

expect 2 '^Usage' biuld

stand_in id 'echo 1000'
expect 1 'equivalents:.* g\+\+ .* libzstd-dev' build # not Debian

stand_in dpkg-query '[[ ${*: -1} != libzstd-dev ]] && echo installed'
stand_in apt-get 'echo "apt-get $*"'
expect 1 'equivalents:.  libzstd-dev$' build # no sudo

stand_in cmake 'echo "cmake $*"'
expect 0 'equivalents:.*cmake --build' build # the library may come from elsewhere

stand_in sudo 'exit 1'
expect 1 'equivalents:.  libzstd-dev$' install libzstd-dev # sudo refuses

stand_in sudo 'echo -n "sudo "; exec "$@"'
expect 0 'sudo apt-get.* update.sudo apt-get.*recommends libzstd-dev.cmake.*_installable$' build

stand_in id 'echo 0'
expect 0 'libzstd-dev.apt-get.* update.apt-get.*recommends libzstd-dev.cmake' build

stand_in dpkg-query 'echo installed'
stand_in ctest 'exit 8'
expect 8 '^cmake.*target all$' test
