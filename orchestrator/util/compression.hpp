#pragma once

#include <optional>
#include <string>

namespace cusweep {

// One zstd frame, at the fastest ordinary level.
std::string compressed(std::string_view bytes);

// Nothing if `frame` is not what `compressed` makes.
std::optional<std::string> decompressed(std::string_view frame);

} // namespace cusweep
