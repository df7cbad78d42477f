#include "kafka/config/library_spelling.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "kafka/config/keys.hpp"

namespace highwater {
namespace {

bool is_named(const LibraryKey& key, std::string_view name) {
  return std::ranges::any_of(split(key.names, " "),
                             [&](std::string_view own) { return equal_ignoring_case(own, name); });
}

template <class Predicate>
const LibraryKey* key_where(Library library, Scope scope, Predicate wanted) {
  for (const LibraryKey& key : keys_of(library)) {
    if ((key.scopes & only(scope)) != 0 && !key.names.empty() && wanted(key)) return &key;
  }
  return nullptr;
}

bool is_unmodelled_in(Library library, std::string_view name) {
  return std::ranges::any_of(split(unmodelled_keys_of(library), " "), [&](std::string_view own) {
    const bool is_prefix = own.ends_with('.') || own.ends_with('_');
    return equal_ignoring_case(own, is_prefix ? name.substr(0, own.size()) : name);
  });
}

// Each own word, with its common one.
std::vector<Named<std::string_view>> words_of(const LibraryKey& key) {
  std::vector<Named<std::string_view>> words;
  for (const std::string_view pair : split(key.words, " "))
    words.push_back({pair.substr(0, pair.find('=')), pair.substr(pair.find('=') + 1)});
  return words;
}

// As it stands in a program: "kgo.AllISRAcks()" is AllISRAcks.
std::string_view bare_word(std::string_view value) {
  if (value.ends_with("()")) value.remove_suffix(2);
  return value.substr(value.rfind('.') + 1);
}

// Its own, or one that takes the same values.
const ConfigKey* catalogue_key(const LibraryKey& key, Scope scope) {
  if (key.common == produce_timeout_ms || key.common == metadata_min_age_ms)
    return modelled_key(scope, keys::request_timeout_ms);
  if (key.common == batch_num_messages) return modelled_key(scope, keys::batch_size);
  if (key.common == auto_offset_store) return modelled_key(scope, keys::enable_auto_commit);
  if (key.common == keys::allow_auto_create_topics)
    return modelled_key(Scope::consumer, key.common);
  return modelled_key(scope, key.common);
}

std::string common_value(const LibraryKey& key, std::string_view value) {
  const std::vector<Named<std::string_view>> words = words_of(key);
  if (const auto* word = row_named(words, bare_word(value))) return std::string{word->value};
  if (const auto time = parse_quantity(Unit::milliseconds, value).value;
      time && key.common.ends_with(".ms"))
    return std::to_string(*time / 1000);
  const auto number = plain_number<std::int32_t>(value);
  return number ? std::to_string(*number - key.excess) : std::string{value};
}

std::string demand_of(const LibraryKey& key, const ConfigKey& common) {
  if (common.type == ConfigKey::Type::number)
    return fmt::format("{} from {} to {}",
                       key.common.ends_with(".ms") ? "milliseconds" : "a number",
                       common.min + key.excess, common.max);
  if (common.type == ConfigKey::Type::java_classes)
    return "of range, roundrobin, sticky and cooperative-sticky";
  return fmt::format(
      "one of {}",
      fmt::join(key.words.empty() ? split(common.choices, " ") : names_in(words_of(key)), ", "));
}

std::string assignor_words(std::string_view classes) {
  std::vector<std::string> words;
  for (const std::string_view name : split(classes, ",")) {
    if (!name.starts_with("org.apache.kafka.")) {
      words.emplace_back(name);
      continue;
    }
    const std::string word = lower_case(bare_word(name.substr(0, name.rfind("Assignor"))));
    words.push_back(word == "cooperativesticky" ? "cooperative-sticky" : word);
  }
  return fmt::to_string(fmt::join(words, ","));
}

std::string own_value(Library library, const LibraryKey& key, const std::string& value) {
  for (const auto& [own, common] : words_of(key)) {
    if (common == value) return std::string{own};
  }
  if (key.common == keys::partition_assignment_strategy) return assignor_words(value);
  const auto number = plain_number<std::int32_t>(value);
  if (!number || key.common.ends_with(".id") || key.common == keys::client_rack) return value;
  const bool is_go =
      library == Library::sarama || library == Library::franz_go || library == Library::kafka_go;
  return is_go && key.common.ends_with(".ms")
             ? quantity_text(Unit::time, *number * std::int64_t{1000})
             : std::to_string(*number + key.excess);
}

}  // namespace

const LibraryKey* settable_key(Library library, Scope scope, std::string_view common) {
  return key_where(library, scope, [&](const LibraryKey& key) { return key.common == common; });
}

const LibraryKey* library_key(Library library, Scope scope, std::string_view name) {
  const LibraryKey* own =
      key_where(library, scope, [&](const LibraryKey& key) { return is_named(key, name); });
  return own != nullptr || is_unmodelled_in(library, name) ? own
                                                           : settable_key(library, scope, name);
}

bool is_own_key(Library library, Scope scope, std::string_view name) {
  const LibraryKey* key = library_key(library, scope, name);
  return key != nullptr ? is_named(*key, name) : is_unmodelled_in(library, name);
}

Parsed<ConfigEntry> common_entry(const LibraryKey& key, Scope scope, const ConfigEntry& given) {
  const ConfigKey* common = catalogue_key(key, scope);
  const std::string_view value = trimmed(given.value);
  if (common == nullptr || common->type == ConfigKey::Type::text)
    return {ConfigEntry{std::string{key.common}, std::string{value}}};
  const Parsed<std::string> canonical = canonical_value(
      *common, is_named(key, given.key) ? common_value(key, value) : std::string{value});
  if (!canonical.value) return Parsed<ConfigEntry>::refused("must be " + demand_of(key, *common));
  // So that each value has one spelling.
  const bool is_all = key.common == keys::acks && canonical.value == "-1";
  return {ConfigEntry{std::string{key.common}, is_all ? "all" : *canonical.value}};
}

ConfigEntry own_entry(Library library, Scope scope, const ConfigEntry& common) {
  const LibraryKey* key = settable_key(library, scope, common.key);
  if (key == nullptr) return common;
  return {std::string{split(key->names, " ").front()}, own_value(library, *key, common.value)};
}

}  // namespace highwater
