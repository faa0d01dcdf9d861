#!/bin/sh
# Usage: scripts/setup.sh FOLDER
# Installs what the build lacks, and gathers the offload toolchain in FOLDER as llvm, omp, cuda and
# rocm. Each appears under its name only once it is whole, so an interrupted run can be repeated.
# Links to what is outside FOLDER are absolute and all others relative, so FOLDER can be copied.
# docs/setup.md describes the variables.
set -eu
scripts=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$1"
T=$(cd "$1" && pwd)
work=$T/partial

say() { printf '%s\n' "$@" >&2; }
die() { say "$@" && exit 1; }

# point NAME TARGET: makes NAME a link, unless it is that link already.
point() {
  [ "$(readlink "$T/$1" || true)" = "$2" ] || { rm -rf "${T:?}/$1" && ln -s "$2" "$T/$1"; }
}

# adopt NAME FOLDER: uses a folder of the machine's.
adopt() {
  real=$(realpath "$2")
  case $real in "$(realpath "$T")"/*) die "error: $2 is set-up's own copy; name another" ;; esac
  [ "$(readlink "$T/$1" || true)" = "$real" ] || say "Using $real as $1"
  point "$1" "$real"
}

# keep FOLDER NAME: moves a finished download into place.
keep() { rm -rf "${T:?}/$2" && mv "$1" "$T/$2" && rm -rf "$work"; }

start_work() { rm -rf "$work" && mkdir "$work"; }

install_packages() {
  set -- gcc g++ libc6-dev libglib2.0-dev libjansson-dev libelf-dev libcmocka-dev
  case $(readlink "$T/llvm" || true) in
  "" | /usr/lib/llvm-19)
    set -- "$@" clang-19 clang-tools-19 clang-format-19 clang-tidy-19 lld-19 llvm-19-dev \
      llvm-19-tools
    ;;
  esac
  # Any build of these will do, and gnuplot's packages conflict with one another.
  for pair in gnuplot:gnuplot-nox cmake:cmake jq:jq xz:xz-utils; do
    command -v "${pair%:*}" >/dev/null || set -- "$@" "${pair#*:}"
  done
  "$scripts/packages.sh" "$@"
}

# unpack_debs PACKAGE...: into $work/root. It needs no root, and nothing is installed.
unpack_debs() (
  say "Unpacking Debian packages in $T: $*"
  start_work && cd "$work" && mkdir -p lists/partial cache
  private() { apt-get -qq -o Dir::State::lists="$work/lists" -o Dir::Cache="$work/cache" "$@"; }
  { apt-get -qq download "$@" || { private update; private download "$@"; }; } >log 2>&1 ||
    die "$(cat log)" "error: cannot download $*. $remedy"
  for deb in *.deb; do dpkg-deb -x "$deb" root; done
)

has_micromamba() { command -v "${MICROMAMBA:-micromamba}" >/dev/null; }

# from_conda NAME PACKAGE...
from_conda() {
  name=$1 && shift
  say "Installing from conda-forge in $T: $*"
  start_work
  "${MICROMAMBA:-micromamba}" create -y -q -p "$work/env" --override-channels -c conda-forge \
    --no-deps "$@" >&2 9>&- || die "error: micromamba could not install $*. $remedy"
  keep "$work/env" "$name"
}

choose_llvm() {
  for file in bin/clang bin/clang-linker-wrapper bin/ld.lld lib/libLLVM.so include/llvm-c/Core.h; do
    [ -e "$1/$file" ] || die "error: $1 has no $file. Set LOCKSTEP_LLVM to a whole LLVM 19."
  done
  case $("$1/bin/clang" -dumpversion) in
  19.*) adopt llvm "$1" ;;
  *) die "error: $1 is not LLVM 19. Set LOCKSTEP_LLVM to one that is." ;;
  esac
}

choose_omp() {
  header=$(find -H "$1/include" "$1/lib/clang/19/include" -maxdepth 1 -name omp.h 2>/dev/null || true)
  [ -e "${header:+$1/lib/libomptarget.devicertl.a}" ] ||
    die "error: $1 lacks omp.h or lib/libomptarget.devicertl.a. Set LOCKSTEP_OMP to LLVM 19's OpenMP."
  lib=$(realpath "$1/lib")
  [ "$(readlink "$T/omp/lib" || true)" != "$lib" ] || return 0
  say "Using $lib as omp"
  start_work && mkdir -p "$work/omp/include"
  cp "$(dirname "$(echo "$header" | head -n 1)")"/omp*.h "$work/omp/include"
  ln -s "$lib" "$work/omp/lib"
  keep "$work/omp" omp
}

# Installing these two would remove the machine's other versions of them.
fetch_omp() {
  remedy="Set LOCKSTEP_OMP to a folder with LLVM 19's OpenMP runtimes."
  unpack_debs libomp-19-dev libomp5-19
  tree=$work/root/usr/lib/llvm-19
  mkdir "$work/omp"
  mv "$tree/lib/clang/19/include" "$tree/lib" "$work/omp"
  keep "$work/omp" omp
}

# libomptarget 19 loads only cubins whose ELF ABI version, the ninth byte, is 7.
is_usable_cuda() {
  [ -x "$1/bin/ptxas" ] && [ -e "$1/nvvm/libdevice/libdevice.10.bc" ] &&
    [ -e "$1/include/cuda.h" ] || return 1
  start_work
  printf '.version 8.0\n.target sm_90\n.address_size 64\n.visible .entry k() { ret; }\n' >"$work/k.ptx"
  "$1/bin/ptxas" -arch sm_90 "$work/k.ptx" -o "$work/k.cubin" 2>/dev/null &&
    [ "$(od -An -tu1 -j8 -N1 "$work/k.cubin")" -eq 7 ]
}

choose_cuda() {
  [ "$(readlink "$T/cuda" || true)" != "$(realpath -m "$1")" ] || return 0
  is_usable_cuda "$1" || die "error: $1 is not a CUDA 12 with bin/ptxas, nvvm/ and include/." \
    "CUDA 13 will not do: libomptarget 19 cannot load its cubins."
  adopt cuda "$1"
}

fetch_cuda() {
  ptxas=$(command -v ptxas || true)
  for folder in "${CUDA_HOME-}" "${CUDA_PATH-}" "${ptxas%/bin/ptxas}" /usr/local/cuda* /opt/cuda*; do
    if [ -n "$folder" ] && is_usable_cuda "$folder"; then
      adopt cuda "$folder"
      return
    fi
  done
  remedy="Install CUDA 12 and set LOCKSTEP_CUDA to its folder."
  has_micromamba || die "error: CUDA 12's ptxas is missing, and so is micromamba, which would fetch it." \
    "Either put micromamba on PATH (one file, no root: see 'Micromamba Installation' at" \
    "https://mamba.readthedocs.io) and run make again, or: $remedy"
  from_conda conda cuda-nvcc-tools=12.4 cuda-nvvm-tools=12.4 cuda-cudart-dev_linux-64=12.4 \
    cuda-crt-dev_linux-64=12.4
  start_work && mkdir "$work/cuda"
  ln -s ../conda/bin ../conda/nvvm ../conda/targets/x86_64-linux/include "$work/cuda"
  ln -s ../conda/targets/x86_64-linux/lib "$work/cuda/lib64"
  keep "$work/cuda" cuda
}

choose_rocm() {
  for folder in "$1" "$1/amdgcn/bitcode"; do
    if [ -e "$folder/ocml.bc" ]; then
      adopt rocm "$folder"
      return
    fi
  done
  die "error: $1 has no ocml.bc. Set LOCKSTEP_ROCM to the folder of ROCm's device libraries."
}

# conda-forge's are newer than Debian's, and know more GPUs.
fetch_rocm() {
  remedy="Set LOCKSTEP_ROCM to the folder of ROCm's device libraries."
  if has_micromamba; then
    from_conda conda-rocm rocm-device-libs=6
    point rocm conda-rocm/lib/amdgcn/bitcode
  else
    unpack_debs rocm-device-libs
    keep "$(dirname "$(find "$work/root" -name ocml.bc -type f)")" rocm
  fi
}

exec 9>"$T/lock"
flock 9

[ -z "${LOCKSTEP_LLVM-}" ] || choose_llvm "$LOCKSTEP_LLVM"
[ "${LOCKSTEP_PACKAGES-}" = no ] || install_packages
[ -e "$T/llvm" ] || choose_llvm /usr/lib/llvm-19

[ -z "${LOCKSTEP_OMP-}" ] || choose_omp "$LOCKSTEP_OMP"
[ -e "$T/omp/lib" ] || [ ! -e "$T/llvm/lib/libomptarget.devicertl.a" ] || choose_omp "$T/llvm"
[ -e "$T/omp/lib" ] || fetch_omp

[ -z "${LOCKSTEP_CUDA-}" ] || choose_cuda "$LOCKSTEP_CUDA"
[ -e "$T/cuda/bin/ptxas" ] || fetch_cuda

[ -z "${LOCKSTEP_ROCM-}" ] || choose_rocm "$LOCKSTEP_ROCM"
[ -e "$T/rocm" ] || fetch_rocm
rm -rf "$work"
