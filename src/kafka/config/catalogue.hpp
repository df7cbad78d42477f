// Kafka's configuration keys. Those that Highwater models are declared with their type, range,
// default and meaning; the others only by name.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/quantity.hpp"
#include "kafka/config/release.hpp"
#include "kafka/protocol/config.hpp"

namespace highwater {

enum class Scope : std::uint8_t { server, topic, producer, consumer, admin };

// Bit N stands for the Scope whose number is N.
using ScopeSet = std::uint8_t;

[[nodiscard]] constexpr ScopeSet only(Scope scope) {
  return static_cast<ScopeSet>(1U << static_cast<unsigned>(scope));
}

inline constexpr ScopeSet on_server = only(Scope::server);
inline constexpr ScopeSet on_topic = only(Scope::topic);
inline constexpr ScopeSet on_producer = only(Scope::producer);
inline constexpr ScopeSet on_consumer = only(Scope::consumer);
inline constexpr ScopeSet on_admin = only(Scope::admin);
inline constexpr ScopeSet on_clients = on_producer | on_consumer | on_admin;

[[nodiscard]] std::string_view name_of(Scope scope);

struct ConfigKey {
  enum class Type : std::uint8_t {
    number,
    ratio,  // from 0 to 1
    boolean,
    choice,
    choices,
    java_class,  // one of the choices, which may be given without its package
    java_classes,
    text,
    replicas,  // "*", or pairs of a partition and a broker: "0:1,0:2"
  };
  // Where it counts, besides in a server's file or a client's config.
  enum class Use : std::uint8_t {
    fixed,
    dynamic,           // it can be altered while the cluster runs
    only_dynamic,      // and a server's file has no say
    dynamic_in_kafka,  // but not here
    any_group,         // it takes a group.id
    classic_group,
    consumer_group,
  };

  std::string_view name;
  ScopeSet scopes = 0;
  Type type = Type::number;
  std::string_view default_value;  // empty: none
  std::int64_t min = 0;
  std::int64_t max = 0;
  std::string_view choices;  // separated by blanks
  std::string_view meaning;
  // The server keys that a topic key defaults to. The first one set wins.
  std::string_view synonyms;

  Use use = Use::fixed;

  [[nodiscard]] bool applies_to(Scope scope) const { return (scopes & only(scope)) != 0; }
};

[[nodiscard]] std::span<const ConfigKey> modelled_keys();
[[nodiscard]] const ConfigKey* modelled_key(Scope scope, std::string_view name);

// The releases that have a key, and the mode in which it does something.
struct KeySpan {
  Version since = first_version;
  Version until = no_version;  // the first without it
  std::optional<Mode> only_in;

  [[nodiscard]] bool includes(const Release& release) const {
    return release.reaches(since) && !release.reaches(until);
  }
};

// For a release that lacks the key, the value that gives its behaviour.
struct EarlierDefault {
  std::string_view key;
  ScopeSet scopes = 0;
  Version before;
  std::string_view value;
};

[[nodiscard]] KeySpan span_of(Scope scope, std::string_view name);
[[nodiscard]] bool has_effect(const Release& release, Mode mode, Scope scope,
                              std::string_view name);
// Those of one key are oldest first.
[[nodiscard]] std::span<const EarlierDefault> earlier_defaults();
[[nodiscard]] std::string_view default_in(const Release& release, Scope scope,
                                          const ConfigKey& key);
// With the range that it had in that release.
[[nodiscard]] ConfigKey as_in(const Release& release, ConfigKey key);

// Where releases differ in how they read a config, besides in its keys, defaults and ranges.
struct ConfigRules {
  std::int32_t idempotent_in_flight = 5;  // the most requests that such a producer may have out
  // That limit holds even where other keys are about to switch the default idempotence off.
  bool default_limits_in_flight = true;
  bool has_removed_keys = false;            // see UnmodelledKey::removed
  bool fetch_size_bounds_messages = false;  // message.max.bytes, by replica.fetch.max.bytes
};

[[nodiscard]] ConfigRules config_rules_of(const Release& release);

// A real key that changes nothing in a simulation.
struct UnmodelledKey {
  std::string_view name;  // or a prefix, if it ends with a dot
  ScopeSet scopes = 0;
  bool removed = false;  // only older releases have it
};

[[nodiscard]] std::span<const UnmodelledKey> unmodelled_keys();
[[nodiscard]] const UnmodelledKey* unmodelled_key(Scope scope, std::string_view name);

// Where Kafka knows the key, modelled or not.
[[nodiscard]] ScopeSet scopes_of(std::string_view name);
// For a key that no scope has: that it is unknown, and the nearest one in `scopes`.
[[nodiscard]] std::string unknown_key_text(ScopeSet scopes, std::string_view name);

// The value in its usual spelling: "true" for "TRUE", "1000" for "1e3".
[[nodiscard]] Parsed<std::string> canonical_value(const ConfigKey& key, std::string_view value);

// Whether Kafka lets a broker key be altered. It takes those that are not modelled on trust.
[[nodiscard]] bool is_dynamic(std::string_view server_key);

struct ConfigProblem {
  enum class Weight : std::uint8_t { ignored, ignored_but_matters, doubtful, refused };
  Weight weight = Weight::refused;
  std::string key;
  std::string cause;
};

// What is wrong with each entry, and with their combination on top of `beneath`.
[[nodiscard]] std::vector<ConfigProblem> check_config(const Release& release, Mode mode,
                                                      Scope scope, const Config& config,
                                                      const Config& beneath = {});

}  // namespace highwater
