# shellcheck shell=bash

# Runs find over all that goes into a build, with the given tests and actions.
# Folders are included, since a deleted file shows only in its folder's time.
find_sources() {
  (
    cd "$1" && shift &&
      find . \( -name '.?*' -o -name target -o -path '*/src/test' -o -path ./bench -o -path ./docs -o -path ./libs/testing \) -prune -o \
        \( -path '*/src/main*' -o -name pom.xml -o -path ./scripts/build \) "$@"
  )
}

# Prints the version in the pom.xml of the working folder.
project_version() {
  sed -n 's|^  <version>\(.*\)</version>$|\1|p' pom.xml
}
