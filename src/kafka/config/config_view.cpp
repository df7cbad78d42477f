#include "kafka/config/config_view.hpp"

#include <algorithm>

#include "base/words.hpp"
#include "kafka/config/config_view_readers.hpp"
#include "kafka/config/keys.hpp"

namespace highwater {
namespace {

std::int64_t whole_number(std::string_view text) {
  if (const auto plain = plain_number<std::int64_t>(text)) return *plain;
  const std::optional<std::int64_t> spelled = parse_quantity(Unit::count, text).value;
  HW_ASSERT(spelled.has_value());
  return *spelled;
}

const ConfigEntry* entry_in(const Config* config, const Config* beneath, std::string_view name) {
  for (const Config* const layer : {config, beneath}) {
    if (layer == nullptr) continue;
    const auto entry = std::ranges::find(*layer, name, &ConfigEntry::key);
    if (entry != layer->end()) return &*entry;
  }
  return nullptr;
}

}  // namespace

const ConfigKey& ConfigView::key(std::string_view name) const {
  const ConfigKey* const key = modelled_key(scope_, name);
  HW_ASSERT(key != nullptr);
  return *key;
}

const ConfigEntry* ConfigView::find(std::string_view name) const {
  const ConfigEntry* const entry = entry_in(config_, beneath_, name);
  return entry != nullptr && span_of(scope_, name).includes(release_) ? entry : nullptr;
}

std::optional<std::string_view> ConfigView::written(std::string_view name) const {
  const ConfigEntry* const entry = entry_in(config_, beneath_, name);
  return entry != nullptr ? std::optional{trimmed(entry->value)} : std::nullopt;
}

std::string_view ConfigView::text(std::string_view name) const {
  const ConfigEntry* const entry = find(name);
  return entry != nullptr ? trimmed(entry->value) : default_in(release_, scope_, key(name));
}

std::int64_t ConfigView::number(std::string_view name) const {
  return whole_number(text(name));
}

bool ConfigView::is(std::string_view name, std::string_view word) const {
  return equal_ignoring_case(text(name), word);
}

Duration clamped_time(std::int64_t count, Duration unit) {
  return count < 0 || count >= forever / unit ? forever : count * unit;
}

Duration millis_of(const ConfigView& view, std::string_view name) {
  return clamped_time(view.number(name), 1ms);
}

std::int32_t int_of(const ConfigView& view, std::string_view name) {
  return static_cast<std::int32_t>(view.number(name));
}

ConnectionSettings connection_settings_of(const ConfigView& view, Duration backoff,
                                          Duration backoff_max) {
  return {
      .request_timeout = millis_of(view, keys::request_timeout_ms),
      .reconnect_backoff = backoff,
      .reconnect_backoff_max = backoff_max,
      .connection_setup_timeout = millis_of(view, keys::socket_connection_setup_timeout_ms),
      .connection_setup_timeout_max = millis_of(view, keys::socket_connection_setup_timeout_max_ms),
  };
}

}  // namespace highwater
