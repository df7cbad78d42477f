// The values in force on one server, topic or client, and the typed settings that follow.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "kafka/config/catalogue.hpp"
#include "kafka/config/settings.hpp"
#include "kafka/protocol/config.hpp"
#include "kafka/protocol/metadata.hpp"

namespace highwater {

// Refers to configs that check_config has passed, and ignores what their release lacks. Keys must
// be modelled in its scope.
class ConfigView {
 public:
  ConfigView(const Release& release, Scope scope, const Config& config,
             const Config* beneath = nullptr)
      : release_(release), scope_(scope), config_(&config), beneath_(beneath) {}

  [[nodiscard]] const ConfigKey& key(std::string_view name) const;
  [[nodiscard]] const Release& release() const { return release_; }

  [[nodiscard]] Scope scope() const { return scope_; }
  [[nodiscard]] bool is_set(std::string_view name) const { return find(name) != nullptr; }
  // What is set, or else the default. Empty if the key has neither.
  [[nodiscard]] std::string_view text(std::string_view name) const;
  [[nodiscard]] std::int64_t number(std::string_view name) const;
  // What the config says, even of a key that its release lacks or that is not modelled.
  [[nodiscard]] std::optional<std::string_view> written(std::string_view name) const;
  [[nodiscard]] bool is(std::string_view name, std::string_view word) const;

 private:
  [[nodiscard]] const ConfigEntry* find(std::string_view name) const;

  Release release_;
  Scope scope_;
  const Config* config_;
  const Config* beneath_;
};

[[nodiscard]] ServerSettings server_settings(const ConfigView& server);
// Of a topic, or in the scope of a server: of one broker or all.
[[nodiscard]] DynamicConfig dynamic_config(Scope scope, Config entries);
// For a new topic. The internal ones are always compacted.
[[nodiscard]] DynamicConfig topic_config(std::string_view name, Config entries);
// What a broker sets on one of those as it creates it. Empty for any other.
[[nodiscard]] Config internal_topic_config(std::string_view name, const ServerSettings& creator);
// None if the text is no such list.
[[nodiscard]] std::optional<ThrottledReplicas> throttled_replicas(std::string_view text);
[[nodiscard]] ProducerSettings producer_settings(const ConfigView& producer);
[[nodiscard]] ConsumerSettings consumer_settings(const ConfigView& consumer);
[[nodiscard]] AdminSettings admin_settings(const ConfigView& admin);

// Like ConfigView::text, but it knows the defaults that depend on a client's other keys. Empty for
// a key that has no default, or that the others leave no use for.
[[nodiscard]] std::string effective_value(const ConfigView& view, std::string_view name);
// What a topic key comes to on a server when the topic does not set it.
[[nodiscard]] std::string inherited_value(const ConfigView& server, std::string_view topic_key);

}  // namespace highwater
