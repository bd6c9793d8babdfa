#!/bin/sh
# Installs those of the named Debian or Ubuntu packages that the machine lacks.
# On other systems it lists them, and leaves it to the build to say what is missing.
set -eu

if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
  echo "This is not Debian or Ubuntu. This target needs your system's equivalents of: $*" >&2
  exit 0
fi

missing=
for package in "$@"; do
  if [ "$package" = meshoptimizer-source ]; then
    "$(dirname "$0")/install-meshoptimizer.sh"
  elif ! dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed; then
    missing="$missing $package"
  fi
done
[ -n "$missing" ] || exit 0

sudo=
if [ "$(id -u)" != 0 ]; then
  sudo=sudo
  if ! command -v sudo >/dev/null; then
    echo "There is no sudo here. As root, run: apt-get install$missing" >&2
    exit 1
  fi
fi

echo "Installing:$missing" >&2
# One unreachable source fails the update, though the others may well have the packages.
$sudo apt-get update -qq || true
# shellcheck disable=SC2086 # one word per package
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends \
  -o DPkg::Lock::Timeout=600 $missing
