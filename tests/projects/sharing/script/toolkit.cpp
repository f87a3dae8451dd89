#include HEADER

#include <cstdio>

int main() {
  std::printf("toolkit %d.%d\n", CUDA_VERSION / 1000, CUDA_VERSION % 1000 / 10);
}
