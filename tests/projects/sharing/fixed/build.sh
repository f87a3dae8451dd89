#!/bin/bash
# Every cell makes the same nvcc calls. The arch gets in only through the files that they find.
set -euo pipefail
nvcc() { command nvcc -arch=sm_75 "$@"; }
library() { # ARCHIVE AR_OPTIONS NAME VALUE
  echo "int $3() { return $4; }" >"$3.cpp"
  g++ -c "$3.cpp"
  ar "$2" "$1" "$3.o"
}

mkdir early late
echo "#define GENERATED $CUDA_ARCH" >generated.h
ln -s "/usr/include/$([[ $CUDA_ARCH == 90 ]] && echo sysexits || echo alloca).h" linked.h
library late/libshadowed.a rc shadowed 1
[[ $CUDA_ARCH != 90 ]] || library early/libshadowed.a rc shadowed 2
library thin.a rcT member "$CUDA_ARCH"

nvcc -MMD -MF generated.d -c generated.cu
nvcc -c linked.cu
nvcc generated.o linked.o -o headers
bash ../show.sh headers
grep -o 'generated\.[a-z]*' generated.d | sed 's/^/SEEN depfile /'

echo 'int shadowed(); int main() { return shadowed(); }' >shadowed_main.cpp
echo 'int member(); int main() { return member(); }' >member_main.cpp
nvcc -c shadowed_main.cpp member_main.cpp
nvcc shadowed_main.o -Llate -lshadowed -o same
nvcc shadowed_main.o -Learly -Llate -lshadowed -o searched
nvcc member_main.o thin.a -o thin
for program in same searched thin; do
  "./$program" || echo "SEEN $program gave $?"
done

for side in HOST DEVICE; do
  nvcc "-DBREAK_$side" -c broken.cu || echo "SEEN $side ended with $?"
done
[[ ! -e broken.o ]]

# Steps for several archs run side by side. Their messages keep their order, and end at a failure.
several() {
  MAX_JOBS=3 command nvcc -gencode arch=compute_75,code=sm_75 \
    -gencode 'arch=compute_80,code=[sm_80,sm_86]' -gencode 'arch=compute_90,code=[sm_90,compute_90]' "$@"
}
ln -s generated.h "odd \$name #1.h"
several -Xptxas -v several.cu -o several 2>&1 | sed '/time/d; s/^/SEEN /'
bash ../show.sh several
for fault in REJECTED_IN=800 STOPPED_IN=800 STOPPED_IN=1 'STOPPED_IN=GENERATED*10'; do
  several "-D$fault" -MMD -c several.cu -o faulty.o || echo "SEEN $fault ended with $?"
  echo SEEN left faulty.*
  rm -f faulty.*
done

echo '#error piped' | nvcc -x c++ -c /dev/stdin -o piped.o || echo "SEEN a pipe was read"
g++ -x c++ -c <(echo '#error piped') -o piped.o || echo "SEEN a pipe was read by g++"

echo "$CUDA_ARCH" | tee old.ptx >target.ptx
nvcc -DBREAK_DEVICE -ptx broken.cu -o old.ptx || sed 's/^/SEEN left alone: /' old.ptx
ln -s target.ptx link.ptx
nvcc -ptx linked.cu -o link.ptx
grep -c '^.target' target.ptx | sed 's/^/SEEN written through a link: /'
nvcc -MMD -MF /dev/stdout -c linked.cu | grep -c linked.cu | sed 's/^/SEEN printed: /'
UNSEEN=$CUDA_ARCH nvcc -cuda linked.cu -o linked.ii
grep -c 'int linked' linked.ii | sed 's/^/SEEN preprocessed: /'

# What speeds up the compilers must not reach a project's own program.
echo '#include <cstdlib>
int main() { return getenv("LD_PRELOAD") ? 1 : 0; }' >preloaded.cpp
nvcc -run preloaded.cpp && echo "SEEN nothing preloaded"

mkdir twin
printf '#pragma once\n' >once.h
cp -p once.h twin/once.h
[[ $CUDA_ARCH != 90 ]] || echo '#error parted' >>twin/once.h
printf '#include "once.h"\n#include "twin/once.h"\n' >twins.cpp
nvcc -c twins.cpp || echo "SEEN twins parted"

# It hides the system's own. A cell that does this is the last in its container.
[[ $CUDA_ARCH != 90 ]] || echo '#define EX_USAGE 7' >/usr/local/include/sysexits.h
printf '#include <sysexits.h>\nint main() { return EX_USAGE; }\n' >installed.cpp
nvcc installed.cpp -o installed
./installed || echo "SEEN installed gave $?"
