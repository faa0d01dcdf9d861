#!/bin/sh
# Installs what the build lacks, and gathers the offload toolchain in the folder $1.
set -eu
T=$1
missing=
for p in clang-19 llvm-19-dev llvm-19-tools lld-19 clang-tools-19 clang-format-19 clang-tidy-19 \
  gnuplot-nox libjansson-dev libcmocka-dev libglib2.0-dev libelf-dev; do
  dpkg -s $p >/dev/null 2>&1 || missing="$missing $p"
done
[ -z "$missing" ] || apt-get install -y --no-remove --no-install-recommends $missing
mkdir -p "$T"
cd "$T"
[ -e llvm ] || ln -s /usr/lib/llvm-19 llvm
if [ ! -d omp ]; then
  apt-get download libomp-19-dev libomp5-19 2>/dev/null
  for d in *.deb; do dpkg -x "$d" deb; done
  mkdir omp
  mv deb/usr/lib/llvm-19/lib/clang/19/include deb/usr/lib/llvm-19/lib omp/
  rm -r deb ./*.deb
fi
if [ ! -d cuda ]; then
  micromamba create -y -q -p "$PWD/conda" -c conda-forge --no-deps cuda-nvcc-tools=12.4 \
    cuda-nvvm-tools=12.4 cuda-cudart-dev_linux-64=12.4 cuda-crt-dev_linux-64=12.4 rocm-device-libs
  mkdir cuda
  ln -s ../conda/bin ../conda/nvvm ../conda/targets/x86_64-linux/include cuda/
  ln -s ../conda/targets/x86_64-linux/lib cuda/lib64
  ln -s conda/lib/amdgcn/bitcode rocm
fi
