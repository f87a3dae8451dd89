#include "sweep/shared_work.hpp"

#include "util/hash.hpp"

namespace cusweep {

SharedWork::SharedWork(const Store& store, const std::string& project_identity)
    : m_store(store), m_prefix("work/" + hash_bytes(project_identity) + "/") {}

std::optional<std::string> SharedWork::get(const std::string& key) const {
  return m_store.get(m_prefix + key);
}

void SharedWork::put(const std::string& key, std::string_view value) const {
  m_store.put(m_prefix + key, value);
}

SharedWork::Client::~Client() {
  while (!m_claims.empty()) {
    release(std::string(*m_claims.begin()));
  }
}

void SharedWork::Client::release(const std::string& key) {
  if (m_claims.erase(key) > 0) {
    const std::lock_guard lock(m_work.m_mutex);
    m_work.m_claimed.erase(key);
  }
}

Message SharedWork::Client::answer(const Message& request) {
  // The prefix keeps a container away from what cusweep itself stores for the project.
  const auto key = m_work.m_prefix + "step/" + request.head.value("key", "");
  const auto operation = request.head.value("op", "");
  if (operation != "get") {
    if (operation == "put") {
      m_work.m_store.put_packed(key, request.body);
    }
    release(key);
    return {};
  }
  const bool claim = request.head.value("claim", false);
  auto value = m_work.m_store.get_packed(key);
  if (!value && claim) {
    {
      const std::lock_guard lock(m_work.m_mutex);
      if (!m_work.m_claimed.insert(key).second) {
        return {{{"busy", true}}};
      }
    }
    m_claims.insert(key);
    if (value = m_work.m_store.get_packed(key); value) { // its maker finished in between
      release(key);
    }
  }
  const bool found = value.has_value();
  return {{{"found", found}}, std::move(value).value_or("")};
}

} // namespace cusweep
