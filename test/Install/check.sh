#!/usr/bin/env bash
# Checks what users get from a release, outside the checkout and without a build
# tree: the .deb, find_package against its files, FetchContent, the wheel and pip. It
# takes the last commit, not the work tree.
set -euo pipefail

root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export HSACO_DEVICE=emulator CC=${CC:-clang-22} CXX=${CXX:-clang++-22}
cd "$work"

step() { printf '== %s\n' "$*"; }
quietly() { "$@" >"$work/log" 2>&1 || { cat "$work/log" && return 1; }; }
expect() { grep -F -- "$1" || { echo "error: expected '$1'" >&2 && return 1; }; }
build() {
  quietly cmake -G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_COMPILER_LAUNCHER=ccache -S "$1" -B "$1/build" "${@:2}"
  quietly cmake --build "$1/build" ${targets:+--target} ${targets:+"${targets[@]}"}
}
try_downstream() {
  "$1/build/launch" "$1/build/scale.hsaco" | expect '2.5 5 7.5 10'
  "$1/build/compiler" "$1/scale.mlir" | expect 'made a gpu.binary'
}

step "Building the package"
git clone -q "$root" source
CCACHE_BASEDIR=$work/source CCACHE_NOHASHDIR=1 build source -DHSACO_BUILD_TESTS=OFF \
  ${CI:+-DHSACO_WERROR=ON}
(cd source/build && quietly cpack)
mv source/build/*.deb package.deb
rm -rf source/build
dpkg-deb --field package.deb Depends | expect libmlir-22
dpkg-deb --extract package.deb "any where"
prefix="$work/any where/usr"

step "Running from the package"
"$prefix/bin/mlir-rocm-runner" "$prefix/share/doc/mlir-hsaco/examples/saxpy.mlir" | expect 80.5
find "$prefix/lib" -name 'libhsa-runtime64.so.1' -printf '%P\n' | expect hsaco-emulator/

step "find_package"
cp -r source/examples/downstream installed
build installed "-DCMAKE_PREFIX_PATH=$prefix"
try_downstream installed

step "FetchContent"
cp -r source/examples/downstream fetched
targets=(kernels launch compiler)
build fetched "-DHSACO_GIT_URL=file://$work/source"
try_downstream fetched
cmp installed/build/scale.hsaco fetched/build/scale.hsaco

# loads_own_llvm NAME TOOL FILE: nothing may come from the system's LLVM.
loads_own_llvm() {
  LD_DEBUG=files "$1/bin/$2" "$3" 2>&1 | grep -iE 'calling init:.*(llvm|mlir)' >"$work/loaded" ||
    { echo "error: $2 failed on $3, or loaded none of LLVM's libraries" >&2 && return 1; }
  [[ $(grep -vcF "$1/" "$work/loaded") == 0 ]] || { cat "$work/loaded" && return 1; }
}

# try_python NAME REQUIREMENT: in a new environment, which shares only NumPy.
try_python() {
  /usr/bin/python3 -m venv "$1"
  ln -s /usr/lib/python3/dist-packages/numpy* "$1"/lib/python3*/site-packages/
  quietly "$1/bin/pip" install --no-index --find-links /usr/share/python-wheels "$2"
  sed -n '/^import hsaco/,/^print/p' source/README.md | "$1/bin/python" - | expect '[0. 2. 4. 6.]'
  "$1/bin/mlir-rocm-runner" source/examples/saxpy.mlir | expect 80.5
  "$1/bin/hsaco-compile" source/examples/square.mlir --chip=gfx942 -o - |
    "$1/bin/hsaco-inspect" - | expect 'kernel square'
  loads_own_llvm "$1" hsaco-opt source/examples/square.mlir
  loads_own_llvm "$1" mlir-rocm-runner source/test/Install/Inputs/print-memref.mlir
}

step "The wheel"
quietly source/dev wheel
mv source/build/dist/*.whl .
rm -rf source/build
try_python "from-wheel" "$work"/*.whl

step "pip install of a git URL"
try_python from-git "git+file://$work/source"
echo "The package, find_package, FetchContent, the wheel and the git URL all work."
