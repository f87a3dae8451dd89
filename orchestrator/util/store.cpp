#include "util/store.hpp"

#include "util/compression.hpp"
#include "util/error.hpp"
#include "util/folders.hpp"
#include "util/hash.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <tuple>
#include <vector>

namespace cusweep {
namespace {

constexpr std::string_view k_entry_extension = ".cusweep-entry";
constexpr size_t k_checksum_size = 32;

// Covers the key too, so an entry that was copied over another is found out.
std::string entry_checksum(std::string_view key, std::string_view packed) {
  return Hasher().add(key).add(packed).digest();
}

bool mark_used(const fs::path& path) {
  return utimensat(AT_FDCWD, path.c_str(), nullptr, 0) == 0;
}

} // namespace

fs::path Store::path_of(std::string_view key) const {
  const auto name = hash_bytes(key);
  return m_folder / name.substr(0, 2) / (name + std::string(k_entry_extension));
}

std::optional<std::string> Store::get_packed(std::string_view key) const {
  const auto path = path_of(key);
  const auto entry = try_read_file(path);
  if (!entry || entry->size() < k_checksum_size) {
    return std::nullopt;
  }
  const auto packed = std::string_view(*entry).substr(k_checksum_size);
  if (!entry->starts_with(entry_checksum(key, packed))) {
    return std::nullopt;
  }
  mark_used(path);
  return std::string(packed);
}

std::optional<std::string> Store::get(std::string_view key) const {
  return get_packed(key).and_then(decompressed);
}

bool Store::has(std::string_view key) const {
  const auto path = path_of(key);
  return mark_used(path) || fs::exists(path);
}

bool Store::put(std::string_view key, std::string_view value) const {
  return put_packed(key, compressed(value));
}

bool Store::put_packed(std::string_view key, std::string_view packed) const {
  try {
    write_file_atomically(path_of(key), entry_checksum(key, packed).append(packed));
    return true;
  } catch (const InfraError&) {
    return false;
  }
}

void Store::trim(uint64_t max_bytes) const {
  std::vector<std::tuple<time_t, uint64_t, fs::path>> entries;
  uint64_t total = 0;
  std::error_code error;
  for (fs::recursive_directory_iterator it(m_folder, error), end; !error && it != end;
       it.increment(error)) {
    struct stat status{};
    if (it->path().extension() == k_entry_extension && lstat(it->path().c_str(), &status) == 0) {
      entries.emplace_back(status.st_mtime, status.st_size, it->path());
      total += status.st_size;
    }
  }
  std::ranges::sort(entries);
  for (const auto& [used, size, path] : entries) {
    if (total <= max_bytes) {
      break;
    }
    fs::remove(path, error);
    total -= size;
  }
}

Store default_store() {
  return Store(cache_folder() / "store");
}

} // namespace cusweep
