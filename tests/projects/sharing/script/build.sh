#!/bin/bash
set -euo pipefail
read -ra gencode <<<"$CUDA_GENCODE"

# The same command reads another header in one cell, because a file appears earlier on the path.
mkdir first
[[ $CUDA_ARCH != 90 ]] || echo '#define VALUE 90' >first/value.h
flags=(-Ifirst -Isecond -Xcompiler "-march=native,-rdynamic")

nvcc "${gencode[@]}" "${flags[@]}" -G -rdc=true -MMD -MP -MF caller.d -c caller.cu -o caller.o
nvcc "${gencode[@]}" -rdc=true -Xptxas -v -c callee.cu 2>&1 | sed '/time/d; s/^/SEEN /'
nvcc "${gencode[@]}" caller.o callee.o -o relocatable
bash ../show.sh relocatable
tr -s ' \134' '\n' <caller.d | grep -v '^/usr' | sed 's/^/SEEN depfile /'

nvcc -arch="sm_$CUDA_ARCH" "${flags[@]}" -dlto caller.cu callee.cu -o optimised
bash ../show.sh optimised

nvcc "${gencode[@]}" -Xcompiler -Wall -c warns.cu

for way in 1 2 3; do
  nvcc "${gencode[@]}" "-DWAY=$way" arch_list.cpp -o arch_list
  ./arch_list | sed 's/^/SEEN /'
done

# Plain C++ that reaches the toolkit's headers, though its command does not name the toolkit.
headers=$CUDA_HOME/include
ln -s "$headers" linked
ln -s "$headers/cuda.h" first/cuda.h
echo "#include \"$headers/cuda.h\"" >first/named.h
for way in "-Ilinked -DHEADER=<cuda.h>" "-Ifirst -DHEADER=<cuda.h>" "-Ifirst -DHEADER=<named.h>"; do
  read -ra options <<<"$way"
  "$CXX" "${options[@]}" -c toolkit.cpp
  "$CXX" toolkit.o -o toolkit
  ./toolkit | sed 's/^/SEEN /'
done
