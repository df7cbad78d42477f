#!/usr/bin/env bash
# Packs a build, and uses what each package holds. Usage: packages_test.sh BUILD_FOLDER
set -euo pipefail
shopt -s nullglob

here=$(dirname "$0")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cpack --config "$1/CPackConfig.cmake" -B "$work"
mkdir "$work/unpacked here"
tar -xf "$work"/highwater-*.tar.gz -C "$work/unpacked here" --strip-components=1
"$here/prefix_test.sh" "$work/unpacked here"

# There is one wherever the build used Debian's libraries.
for package in "$work"/highwater_*.deb; do
  dpkg-deb --field "$package" Depends | grep libedit
  dpkg-deb --extract "$package" "$work/root"
  "$here/prefix_test.sh" "$work/root/usr"
done
