#!/usr/bin/env bash
# Runs Maven on a JDK 21 or newer: the installed Maven, else a pinned release from Apache's archive.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# shellcheck source=scripts/lib/jdk.sh
source "$root/scripts/lib/jdk.sh"
find_jdk

if command -v mvn >/dev/null; then
  exec mvn "$@"
fi

version=3.9.11
sha512=bcfe4fe305c962ace56ac7b5fc7a08b87d5abd8b7e89027ab251069faebee516b0ded8961445d6d91ec1985dfe30f8153268843c89aa392733d1a3ec956c9978
tools=${ROOKERY_TOOLS:-$HOME/.cache/rookery}
maven=$tools/apache-maven-$version
if [[ ! -x $maven/bin/mvn ]]; then
  echo "mvnw: fetching Maven $version" >&2
  mkdir -p "$tools"
  download=$(mktemp -d "$tools/.maven.XXXXXX")
  trap 'rm -rf "$download"' EXIT
  curl --fail --silent --show-error --location --max-time 600 --output "$download/maven.tar.gz" \
    "https://archive.apache.org/dist/maven/maven-3/$version/binaries/apache-maven-$version-bin.tar.gz"
  if ! shasum -a 512 --check --status <<<"$sha512  $download/maven.tar.gz"; then
    echo "mvnw: the Maven download does not match its checksum. Try again, or install Maven yourself." >&2
    exit 1
  fi
  tar -xzf "$download/maven.tar.gz" -C "$download"
  mv "$download/apache-maven-$version" "$maven"
  rm -rf "$download"
fi
exec "$maven/bin/mvn" "$@"
