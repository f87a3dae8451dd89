#pragma once

#include <map>
#include <optional>
#include <string>

namespace cusweep {

// What a container has lately read from the store or written to it. Its next cell asks for much the
// same, and each request would pass through the engine. An outdated value does no harm: a key
// either covers all that its value depends on, or the value says when it holds.
class RecentValues {
public:
  explicit RecentValues(size_t most_bytes) : m_most_bytes(most_bytes) {}

  std::optional<std::string> find(const std::string& key) const {
    const auto entry = m_values.find(key);
    return entry != m_values.end() ? std::optional(entry->second) : std::nullopt;
  }

  // All are forgotten when there is no more room.
  void keep(const std::string& key, const std::string& value) {
    if (const auto old = m_values.extract(key)) {
      m_bytes -= key.size() + old.mapped().size();
    }
    const auto size = key.size() + value.size();
    if (size > m_most_bytes / 4) {
      return;
    }
    if (m_bytes += size; m_bytes > m_most_bytes) {
      m_values.clear();
      m_bytes = size;
    }
    m_values.emplace(key, value);
  }

private:
  size_t m_most_bytes;
  size_t m_bytes = 0;
  std::map<std::string, std::string> m_values;
};

} // namespace cusweep
