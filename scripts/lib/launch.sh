# shellcheck shell=bash
# Starts the JVM, for the checkout's launcher and for a release's. JAVA_HOME must be set.

# Agents start servers without a locale, and the JVM then takes file names for ASCII.
[[ ${LC_ALL:-${LC_CTYPE:-${LANG:-}}} == *[Uu][Tt][Ff]*8 ]] || export LC_ALL=C.UTF-8

# is_prepared PACKAGE BUILD: whether BUILD's argument files name the jars where PACKAGE lies now.
is_prepared() {
  local origin
  [[ -f $2/origin ]] && IFS= read -r origin <"$2/origin" && [[ $origin == "$1" ]]
}

# prepare PACKAGE BUILD [--no-cache]
prepare() {
  "$JAVA_HOME/bin/java" -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -cp "$1/lib/*" dev.rookery.host.Preparation "$@" >&2 </dev/null
}

# run_gateway BUILD LAUNCHER ARGUMENT...
run_gateway() {
  local build=$1 launcher=$2 java_options
  shift 2
  read -ra java_options <<<"${ROOKERY_JAVA_OPTS:-}"
  exec "$JAVA_HOME/bin/java" "@$build/gateway.args" "-Drookery.launcher=$launcher" "-Drookery.build=$build" \
    ${java_options[@]+"${java_options[@]}"} dev.rookery.gateway.cli.Main "$@"
}
