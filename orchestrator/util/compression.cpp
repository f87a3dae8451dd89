#include "util/compression.hpp"

#include "util/error.hpp"

#include <zstd.h>

namespace cusweep {

std::string compressed(std::string_view bytes) {
  std::string frame;
  size_t result = 0;
  frame.resize_and_overwrite(ZSTD_compressBound(bytes.size()), [&](char* room, size_t size) {
    result = ZSTD_compress(room, size, bytes.data(), bytes.size(), 1);
    return ZSTD_isError(result) != 0 ? 0 : result;
  });
  if (frame.empty()) {
    throw InfraError(std::string("can't compress: ") + ZSTD_getErrorName(result));
  }
  return frame;
}

std::optional<std::string> decompressed(std::string_view frame) {
  const auto size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size >= ZSTD_CONTENTSIZE_ERROR) {
    return std::nullopt;
  }
  std::string bytes(size, '\0');
  if (ZSTD_decompress(bytes.data(), bytes.size(), frame.data(), frame.size()) != size) {
    return std::nullopt;
  }
  return bytes;
}

} // namespace cusweep
