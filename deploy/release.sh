#!/usr/bin/env bash
# Builds an archive for each platform given, such as linux/amd64, into bin/release.
set -euo pipefail
cd "$(dirname "$0")/.."
rm -rf bin/release
export CGO_ENABLED=0

for platform in "$@"; do
  export GOOS=${platform%/*} GOARCH=${platform#*/}
  name=remit_${GOOS}_$GOARCH
  folder=bin/release/$name
  go build -buildvcs=auto -trimpath -ldflags '-s -w' -o "$folder/remit" ./cmd/remit
  cp -R LICENSE README.md CHANGELOG.md docs "$folder"
  # The binary holds its libraries, whose licences must go with it.
  go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/remit | sort -u | while read -r module dir; do
    find "$dir" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'notice*' -o -iname 'copying*' \) | sort | while read -r file; do
      printf '\n==== %s: %s\n\n' "$module" "${file##*/}"
      cat "$file"
    done
  done >"$folder/THIRD-PARTY-LICENSES"
  tar -C bin/release -czf "$folder.tar.gz" "$name"
  rm -r "$folder"
done
cd bin/release
shasum -a 256 -- *.tar.gz >checksums.txt
