#!/usr/bin/env bash
# usage: run_programs.sh PREFIX WORK
# Asks each program under PREFIX for its version, and runs the examples in its help.
set -euxo pipefail
prefix=$1
cp -r "$prefix/share/doc/DxilPasses/examples" "$2"
cd "$2"
export PATH=$prefix/bin:/usr/bin:/bin

run_examples() {
  "$@" --help | sed -n 's/^example: //p' > examples.sh
  grep -q . examples.sh
  bash -ex examples.sh
}

for program in "$prefix"/bin/*; do
  "$program" --version | grep -E '^dx[a-z]+ [0-9.]+ \(DxilPasses\), LLVM 22'
  run_examples "$program"
done
if [ -e "$prefix/bin/dxspv" ]; then
  for subcommand in opt from-dxil run from-llvm to-llvm; do
    run_examples dxspv $subcommand
  done
fi

# The jobs for which a program starts another, or loads a library.
dxopt gemm.dxil -passes='default<O2>' -o=optimised.dxil
dxdiff gemm.dxil optimised.dxil
dxlink -T ps_6_6 -E uber material.dxil uber.dxil --validator "$prefix/lib/libdxcpasses.so" \
  --vary 'wet=0;1' -Fo 'out/{hash}.dxil'
dxval out/*.dxil
