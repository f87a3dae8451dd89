#pragma once

#include "util/file.hpp"

#include <cstdint>

namespace cusweep {

// Compressed, checksummed values in a plain folder that processes and machines may share.
// Any entry may vanish at any time.
class Store {
public:
  explicit Store(fs::path folder) : m_folder(std::move(folder)) {}

  // Nothing if the entry is missing or damaged. A key is any text.
  std::optional<std::string> get(std::string_view key) const;
  bool has(std::string_view key) const;

  // False if it could not be written, as on a full disk.
  bool put(std::string_view key, std::string_view value) const;

  // The same for values that their maker has compressed, or that are too small to gain by it.
  std::optional<std::string> get_packed(std::string_view key) const;
  bool put_packed(std::string_view key, std::string_view packed) const;

  // Removes the entries used longest ago until the rest fit. Other files are left alone.
  void trim(uint64_t max_bytes) const;

private:
  fs::path path_of(std::string_view key) const;

  fs::path m_folder;
};

// The store in `cache_folder()`.
Store default_store();

} // namespace cusweep
