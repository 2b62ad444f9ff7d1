# shellcheck shell=bash
# Installing what the scripts need. They source this file from the project's root.

has_apt() {
  command -v apt-get >/dev/null && command -v dpkg-query >/dev/null
}

# Installs those of these Debian packages that are missing.
need_packages() {
  local package missing=() as_root=(env DEBIAN_FRONTEND=noninteractive)
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
  # Two scripts may run at once, and apt does not wait for its own locks.
  {
    flock 9
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}"
  } 9<"${BASH_SOURCE[0]}"
}

# Each argument is PROGRAM:PACKAGE. Where there is no apt, a missing program is an error.
need_programs() {
  local pair missing=()
  for pair in "$@"; do
    command -v "${pair%:*}" >/dev/null || missing+=("${pair#*:}")
  done
  ((${#missing[@]})) || return 0
  if ! has_apt; then
    echo "Install your system's equivalents of Debian's ${missing[*]}." >&2
    return 1
  fi
  need_packages "${missing[@]}"
}

# Without rustup, conda-forge has a Rust with the libraries for other targets.
need_rust_targets() {
  rustup target add "$@" && return
  local prefix=$PWD/target/conda-rust-$1
  [[ -x $prefix/bin/cargo ]] || micromamba create -y -q -p "$prefix" -c conda-forge rust=1.96.0 "${@/#/rust-std-}"
  export PATH=$prefix/bin:$PATH
}
