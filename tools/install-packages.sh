#!/bin/sh
# Installs the Debian or Ubuntu packages that the named groups need and the machine lacks.
# On other systems it lists them, and leaves it to the build to say what is missing.
set -eu

packages_of() {
  case $1 in
    build) echo g++ cmake ninja-build pkg-config libhwy-dev libtbb-dev libfmt-dev \
      libfast-float-dev libtomlplusplus-dev libcli11-dev libstb-dev ;;
    make) echo make ;;
    test) echo libgtest-dev libgmock-dev librapidcheck-dev libtinyobjloader-dev ;;
    format) echo clang-format-16 ;;
    tidy) echo clang-tidy-16 ;;
    *) echo "unknown group $1 (expected make, build, test, format or tidy)" >&2 && exit 2 ;;
  esac
}

needed=
for group in "$@"; do needed="$needed $(packages_of "$group")"; done

if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
  echo "This is not Debian or Ubuntu. The build needs your system's equivalents of:$needed" >&2
  exit 0
fi

missing=
for package in $needed; do
  dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
    missing="$missing $package"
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
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $missing
