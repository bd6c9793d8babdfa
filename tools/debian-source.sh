#!/bin/sh
# debian-source.sh PACKAGE FILE FOLDER unpacks the release whose SHA256 the file gives into a new
# folder. It comes from Debian 13's source package, so that the tests need no host but Debian's.
set -eu
tools=$(dirname "$0")
"$tools/install-packages.sh" xz-utils
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

mkdir -p "$work/lists/partial" "$work/parts"
echo "deb-src $("$tools/debian-mirror.sh") trixie main" >"$work/sources.list"
apt() {
  apt-get -qq -o Dir::Etc::SourceList="$work/sources.list" -o Dir::Etc::SourceParts="$work/parts" \
    -o Dir::State::Lists="$work/lists" -o Dir::Cache="$work" -o APT::Sandbox::User="$(id -un)" "$@"
}
(cd "$work" && apt update && apt source --tar-only --download-only "$1")

hash=$(sed -n 's/^[ #]*SHA256 \([0-9a-f]*\).*/\1/p' "$2")
echo "$hash" "$work/$1"_*.orig.tar.?z | sha256sum --check --quiet
mkdir -p "$3"
tar -xf "$work/$1"_*.orig.tar.?z --strip-components 1 -C "$3"
