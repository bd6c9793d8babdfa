#!/bin/sh
# Puts meshoptimizer's sources where CMake looks for them. No binary package has them, and Debian's
# source package is the release without its demos, so it has a hash of its own:
# SHA256 eafe61c2e8840874cb9204f19fc9553d93221f722182ce79c0a1f8d960292470
set -eu
folder=/usr/local/include/meshoptimizer
# Elsewhere, CMake fetches the release from its makers.
grep -qx ID=debian /etc/os-release && [ ! -e $folder/extern/cgltf.h ] || exit 0

sudo=
[ "$(id -u)" = 0 ] || sudo=sudo
echo "Installing: meshoptimizer's sources, in $folder" >&2
$sudo "$(dirname "$0")/debian-source.sh" meshoptimizer "$0" $folder
