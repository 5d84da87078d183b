# shellcheck shell=bash
# Installs the programs that tests and benchmarks need, if they are missing.
# Debian's packages go into the system; everything else goes into $tools.

tools=${ROOKERY_TOOLS:-$HOME/.cache/rookery}

# need_debian PACKAGE...
need_debian() {
  local package missing=() as_root=()
  if ! command -v apt-get >/dev/null; then
    echo "No apt-get here, so these are taken to be installed: $*" >&2
    return 0
  fi
  for package in "$@"; do
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# need_conda FOLDER PROGRAM PACKAGE...: from conda-forge, unless $tools/FOLDER/bin/PROGRAM is there.
need_conda() {
  local folder=$tools/$1 program=$2
  shift 2
  [[ -x $folder/bin/$program ]] && return 0
  if ! command -v micromamba >/dev/null; then
    echo "$* comes from conda-forge, which takes micromamba. Install that (https://mamba.readthedocs.io) and run this again." >&2
    return 1
  fi
  echo "Installing $*" >&2
  rm -rf "$folder"
  micromamba create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "$@" >/dev/null
}

# need_npm FOLDER PACKAGE@VERSION...: into $tools/FOLDER, with a Node that is new enough for them.
need_npm() {
  local folder=$tools/$1
  shift
  need_conda node-24 node nodejs=24
  [[ -f $folder/installed && $(<"$folder/installed") == "$*" ]] && return 0
  echo "Installing $*" >&2
  mkdir -p "$folder"
  PATH=$tools/node-24/bin:$PATH npm install --silent --no-audit --no-fund --ignore-scripts --prefix "$folder" "$@"
  echo "$*" >"$folder/installed"
}

need_jdk() {
  find_jdk 2>/dev/null || { need_conda jdk java openjdk=25 && find_jdk; }
}
