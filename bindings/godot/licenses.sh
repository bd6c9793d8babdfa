#!/bin/sh
# Usage: licenses.sh FOLDER. It writes the full license of each library that the add-on compiles in.
# They come from Debian's packages themselves, since a small system doesn't install their documents.
set -eu
packages="libfast-float-dev libfmt-dev libglm-dev libhwy-dev libstb-dev libtomlplusplus-dev
  libutfcpp-dev mingw-w64-common"
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
# shellcheck disable=SC2086
(cd "$work" && apt-get -qq -o APT::Sandbox::User="$(id -un)" download base-files $packages)
for archive in "$work"/*.deb; do dpkg-deb --extract "$archive" "$work/root"; done

mkdir -p "$1"
for package in $packages; do
  notice=$work/root/usr/share/doc/$package/copyright
  name=${package#lib}
  {
    cat "$notice"
    # A notice only points to the text of a common license.
    grep -o '/usr/share/common-licenses/[-A-Za-z0-9.]*[A-Za-z0-9]' "$notice" | sort -u |
      while read -r text; do cat "$work/root$text"; done
  } >"$1/${name%-*}.txt"
done
