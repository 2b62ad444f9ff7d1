#!/usr/bin/env bash
# From Linux, checks that the program, its tests and the Python package compile for Windows and macOS. Nothing is linked or run.
# `tests/platforms.sh arm` instead runs the conformance cases on the CPU of an emulated 64-bit ARM, which takes some minutes more.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=tests/install.sh
source tests/install.sh

check_desktops() {
  local targets=(x86_64-pc-windows-msvc aarch64-apple-darwin) headers=$PWD/target/headers
  need_packages clang llvm
  need_rust_targets "${targets[@]}"
  # A dependency compiles a few lines of C that ask for this header.
  mkdir -p "$headers"
  [[ -f $headers/windows.h ]] || echo 'typedef void *PVOID; PVOID GetCurrentFiber(void);' >"$headers/windows.h"
  export CC_x86_64_pc_windows_msvc=clang AR_x86_64_pc_windows_msvc=llvm-lib CFLAGS_x86_64_pc_windows_msvc=-I$headers
  export CC_aarch64_apple_darwin=clang AR_aarch64_apple_darwin=llvm-ar PYO3_NO_PYTHON=1
  for target in "${targets[@]}"; do
    # zstd's C needs the system's own headers, so cargo is told that it has been built.
    cargo check --locked --workspace --all-targets --target "$target" --config "target.$target.zstd.rustc-link-lib=['zstd']"
  done
}

run_on_arm() {
  local target=aarch64-unknown-linux-gnu
  need_packages qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross
  rustup target add $target
  export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
  export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu"
  cargo run --locked --release --package pulsefield-arm --target $target
}

if [[ ${1-} == arm ]]; then run_on_arm; else check_desktops; fi
