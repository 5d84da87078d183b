# shellcheck shell=bash
# Finds a JDK. Shared by mvnw and the launchers, so it starts no process: it is on the start-up path.

# read_jdk_major FOLDER PROGRAM: sets jdk_major and jdk_version from its release file; 0 when it lacks the program.
read_jdk_major() {
  jdk_major=0
  [[ -x $1/bin/$2 && -r $1/release ]] || return 0
  local line
  while IFS= read -r line; do
    if [[ $line =~ ^JAVA_VERSION=\"(([0-9]+)[0-9.]*) ]]; then
      # shellcheck disable=SC2034
      jdk_version=${BASH_REMATCH[1]} jdk_major=${BASH_REMATCH[2]}
      return 0
    fi
  done <"$1/release"
}

find_jdk() { find_java_with javac; }

# Exports JAVA_HOME and sets jdk_major: the caller's JAVA_HOME if it is 21 or newer, else the newest found.
find_java_with() {
  read_jdk_major "${JAVA_HOME:-/nonexistent}" "$1"
  ((jdk_major >= 21)) && return 0
  local candidate best='' best_major=20 path_entries
  IFS=: read -ra path_entries <<<"$PATH"
  for candidate in "${path_entries[@]%/bin}" /usr/lib/jvm/* /opt/java/* /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
    /Library/Java/JavaVirtualMachines/*/Contents/Home "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/* \
    "${ROOKERY_TOOLS:-${HOME:-}/.cache/rookery}"/jdk/lib/jvm; do
    read_jdk_major "$candidate" "$1"
    if ((jdk_major > best_major)); then
      best=$candidate best_major=$jdk_major
    fi
  done
  if [[ -z $best ]]; then
    echo "rookery: no JDK 21 or newer was found. Install one (25 starts fastest), or point JAVA_HOME at it." >&2
    return 1
  fi
  export JAVA_HOME=$best
  read_jdk_major "$best" "$1"
}
