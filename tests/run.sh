#!/usr/bin/env bash
# Runs every test, after installing what they need. With arguments, it runs only `cargo test` with those.
# `--quick MODULE` runs one module's unit tests, from a build that is made again in seconds but runs slowly.
set -euo pipefail
cd "$(dirname "$0")/.."

# Two software adapters (Chromium has the second), a validation layer, a compiler for HLSL, a display to drive the window on, and the peers to compare with.
packages=(
  mesa-vulkan-drivers libvulkan1 libvulkan-dev vulkan-validationlayers chromium-common glslang-tools
  xvfb xdotool xclip libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1
  golly ffmpeg
)

if command -v apt-get >/dev/null && command -v dpkg-query >/dev/null; then
  # Debian's own Python cannot make a virtual environment without one more package.
  python3 -c 'import ensurepip' 2>/dev/null || packages+=(python3-venv)
  missing=()
  for package in "${packages[@]}"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  if ((${#missing[@]})); then
    echo "Installing ${missing[*]}" >&2
    as_root=(env DEBIAN_FRONTEND=noninteractive)
    ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}"
  fi
else
  programs=(bgolly glslangValidator ffmpeg ffprobe python3)
  # The tests that drive the window are built only on Linux.
  [[ $(uname -s) != Linux ]] || programs+=(Xvfb xdotool xclip cc)
  for program in "${programs[@]}"; do
    if ! command -v "$program" >/dev/null; then
      echo "The tests need $program. Install your system's equivalents of Debian's ${packages[*]}." >&2
      exit 1
    fi
  done
fi

# The release profile shares its dependencies with `cargo run --release`; our own code keeps its checks.
ours=profile.release.package.pulsefield
options=(--locked --release --config "$ours.debug-assertions=true" --config "$ours.overflow-checks=true")
if [[ ${1-} == --quick ]]; then
  exec cargo test "${options[@]}" --config $ours.opt-level=0 --config $ours.incremental=true --lib --bins -- "${@:2}"
fi
cargo test "${options[@]}" "$@"
(($# == 0)) || exit 0

# The Python package is tested as pip builds and installs it. Its build uses this target folder too.
venv=target/python/venv
[[ -x $venv/bin/pip ]] || python3 -m venv $venv
export PATH=$PWD/$venv/bin:$PATH PIP_DISABLE_PIP_VERSION_CHECK=1 PYTHONDONTWRITEBYTECODE=1
pip install --quiet --requirement python/requirements.txt
echo "Building the Python package" >&2
pip install --quiet --no-build-isolation --no-deps --force-reinstall .
pytest --quiet
