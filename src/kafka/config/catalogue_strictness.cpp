#include "kafka/config/catalogue_strictness.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <vector>

#include "base/words.hpp"
#include "kafka/config/keys.hpp"
#include "kafka/protocol/ids.hpp"

namespace highwater {
namespace {

// These have a CaseInsensitiveValidString. The other choices have a ValidString or a ValidList.
constexpr auto keys_in_any_case =
    std::to_array<std::string_view>({keys::group_protocol, keys::metadata_recovery_strategy});

constexpr auto unmodelled_choices = std::to_array<Named<std::string_view>>({
    {"message.timestamp.type", "CreateTime LogAppendTime"},
    {"log.message.timestamp.type", "CreateTime LogAppendTime"},
});

// Long.parseLong
bool is_java_number(std::string_view text) {
  if (text.starts_with('+') || text.starts_with('-')) text.remove_prefix(1);
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

// Kafka's own packages hold no assignor or selector but the modelled ones.
bool can_be_loaded(const ConfigKey& key, std::string_view name) {
  return name.starts_with("org.apache.kafka.") ? contains(split(key.choices, " "), name)
                                               : contains(name, '.');
}

}  // namespace

std::optional<std::string> demand_on_case(const ConfigKey& key, std::string_view value) {
  const bool is_choice =
      key.type == ConfigKey::Type::choice || key.type == ConfigKey::Type::choices;
  if (!is_choice || contains(keys_in_any_case, key.name) || value == lower_case(value) ||
      trimmed(value).starts_with("by_duration:"))
    return std::nullopt;
  return fmt::format("Kafka takes the value of {} only in lower case", key.name);
}

std::optional<std::string> demand_on_form(const ConfigKey& key, std::string_view value) {
  if (key.type == ConfigKey::Type::number && !is_java_number(trimmed(value)))
    return fmt::format("Kafka takes the value of {} only as plain digits", key.name);
  const auto is_loaded = [&](std::string_view name) { return can_be_loaded(key, name); };
  if ((key.type == ConfigKey::Type::java_class || key.type == ConfigKey::Type::java_classes) &&
      !std::ranges::all_of(split(value, ", "), is_loaded))
    return fmt::format("Kafka takes the value of {} only as the full name of a class", key.name);
  return std::nullopt;
}

std::optional<std::string> demand_on_release(const Release& release, const ConfigKey& key,
                                             std::string_view value) {
  const auto since = [&](Version version, std::string_view what) -> std::optional<std::string> {
    if (release.reaches(version)) return std::nullopt;
    return fmt::format("Kafka takes {} for {} only from {} on", what, key.name, version.text);
  };
  if (key.name == keys::compression_type && trimmed(value) == "zstd") return since("2.1", "zstd");
  if (key.type == ConfigKey::Type::choices && contains(value, ','))
    return since("0.10.1", "a list");
  if (key.name == keys::auto_offset_reset && trimmed(value).starts_with("by_duration:"))
    return since("4.0", "by_duration");
  return std::nullopt;
}

std::optional<std::string> demand_on_unmodelled(const ConfigEntry& entry) {
  const auto* const row = row_named(unmodelled_choices, entry.key);
  if (row == nullptr) return std::nullopt;
  const std::vector<std::string_view> choices = split(row->value, " ");
  if (contains(choices, trimmed(entry.value))) return std::nullopt;
  return fmt::format("Kafka takes only {} for {}", fmt::join(choices, " or "), entry.key);
}

}  // namespace highwater
