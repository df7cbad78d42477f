// Reading configs. A broker has only the keys that are modelled.
#include <fmt/format.h>
#include "kafka/config/config_view.hpp"
#include "scenario/config_edits.hpp"
#include "wire/handlers/handlers.hpp"

namespace highwater::wire {
namespace {

using Synonyms = std::vector<DescribeConfigs::Synonym>;

// DescribeConfigsResponse.ConfigSource, the strongest first.
enum class ConfigSource : std::int8_t { topic = 1, broker, all_brokers, file, by_default };
// DescribeConfigsResponse.ConfigType
enum class ValueType : std::int8_t { boolean = 1, text, int32, int16, int64, real, list };

// What becomes of a real client's records, though no simulated broker knows these keys.
struct UnmodelledDefault {
  std::string_view name;
  std::string_view on_broker;
  std::string_view default_value;
};
constexpr auto unmodelled_defaults = std::to_array<UnmodelledDefault>({
    {"compression.type", "compression.type", "producer"},
    {"message.timestamp.type", "log.message.timestamp.type", "CreateTime"},
});

ValueType type_of(const ConfigKey* key) {
  switch (key != nullptr ? key->type : ConfigKey::Type::text) {
    using enum ConfigKey::Type;
    case number:
      return key->max > std::numeric_limits<std::int32_t>::max() ? ValueType::int64
                                                                 : ValueType::int32;
    case ratio: return ValueType::real;
    case boolean: return ValueType::boolean;
    case choices:
    case java_classes:
    case replicas: return ValueType::list;
    case choice:
    case java_class:
    case text: break;
  }
  return ValueType::text;
}

// `synonyms` are the places that have a say in it, the strongest first.
DescribeConfigs::Setting setting_from(Scope scope, std::string_view key, MaybeText value,
                                      Synonyms synonyms) {
  const std::int8_t source =
      synonyms.empty() ? raw(ConfigSource::by_default) : synonyms.front().source;
  return {.key = Text{key},
          .value = std::move(value),
          .is_read_only = scope == Scope::server && !is_dynamic(key),
          .source = source,
          .synonyms = std::move(synonyms),
          .type = raw(type_of(modelled_key(scope, key)))};
}

// All that one broker goes by.
class BrokerConfig {
 public:
  BrokerConfig(const Exchange& exchange, const MetadataImage& image)
      : release_(exchange.cluster.setting().kafka) {
    const ServedCluster& cluster = exchange.cluster;
    const BrokerId broker = exchange.session.broker;
    Config file = cluster.setting().cluster.config;
    scenario::put_entries(
        file, server_of(cluster.setting(), cluster.cluster().layout().node(cluster.node_of(broker)))
                  .config);
    add(std::move(file), ConfigSource::file);
    add(image.config_of(std::nullopt).entries, ConfigSource::all_brokers);
    add(image.config_of(broker).entries, ConfigSource::broker);
  }

  [[nodiscard]] ConfigView view() const { return {release_, Scope::server, entries_}; }

  // ConfigHelper.configSynonyms, for keys that are separated by blanks.
  [[nodiscard]] Synonyms synonyms_of(std::string_view keys) const {
    Synonyms synonyms;
    for (const auto& [source, config] : layers_) {
      for (const std::string_view key : split(keys, " ")) {
        if (const auto value = scenario::value_in(config, key))
          synonyms.push_back({Text{key}, Text{*value}, raw(source)});
      }
    }
    for (const std::string_view name : split(keys, " ")) {
      const ConfigKey* key = modelled_key(Scope::server, name);
      const Text value{key != nullptr ? default_in(release_, Scope::server, *key) : ""};
      if (!value.empty()) synonyms.push_back({Text{name}, value, raw(ConfigSource::by_default)});
    }
    // So Kafka calls retention.ms a default even where log.retention.hours has set it.
    const std::string_view first = keys.substr(0, keys.find(' '));
    synonyms.erase(synonyms.begin(),
                   std::ranges::find(synonyms, first, &DescribeConfigs::Synonym::key));
    return synonyms;
  }

 private:
  void add(Config config, ConfigSource source) {
    scenario::put_entries(entries_, config);
    layers_[source] = std::move(config);
  }

  Release release_;
  Config entries_;
  std::map<ConfigSource, Config> layers_;
};

std::vector<DescribeConfigs::Setting> settings_of_broker(const Exchange& exchange,
                                                         const MetadataImage& image) {
  const scenario::Scenario& setting = exchange.cluster.setting();
  const BrokerConfig config{exchange, image};
  std::vector<DescribeConfigs::Setting> settings;
  for (const ConfigKey& key : modelled_keys()) {
    if (!key.applies_to(Scope::server) ||
        !has_effect(setting.kafka, setting.cluster.mode, Scope::server, key.name))
      continue;
    const Text value = effective_value(config.view(), key.name);
    settings.push_back(setting_from(Scope::server, key.name,
                                    value.empty() ? std::nullopt : MaybeText{value},
                                    config.synonyms_of(key.name)));
  }
  return settings;
}

// What every topic has, before it sets anything.
std::map<Text, DescribeConfigs::Setting> inherited_settings(const Exchange& exchange,
                                                            const MetadataImage& image) {
  const scenario::Scenario& setting = exchange.cluster.setting();
  const BrokerConfig broker{exchange, image};
  std::map<Text, DescribeConfigs::Setting> settings;
  for (const ConfigKey& key : modelled_keys()) {
    if (!key.applies_to(Scope::topic) ||
        !has_effect(setting.kafka, setting.cluster.mode, Scope::topic, key.name))
      continue;
    settings[Text{key.name}] = setting_from(
        Scope::topic, key.name,
        key.synonyms.empty() ? Text{key.default_value} : inherited_value(broker.view(), key.name),
        broker.synonyms_of(key.synonyms));
  }
  for (const auto& [name, on_broker, default_value] : unmodelled_defaults) {
    Synonyms synonyms = broker.synonyms_of(on_broker);
    synonyms.push_back({Text{on_broker}, Text{default_value}, raw(ConfigSource::by_default)});
    settings[Text{name}] = setting_from(Scope::topic, name, synonyms.front().value, synonyms);
  }
  return settings;
}

void describe_topic_config(const Exchange& exchange, const MetadataImage& image,
                           DescribeConfigs::Outcome& outcome) {
  const std::optional<TopicId> id = exchange.cluster.roster.find({outcome.name});
  if (const Topic* topic = id ? image.find(*id) : nullptr) {
    outcome.settings = settings_of_topic(exchange, image, topic->config.entries);
  } else if (auto why = why_invalid_topic(outcome.name)) {
    refuse(outcome, Error::invalid_topic_exception, *why);
  } else {
    outcome.error = Error::unknown_topic_or_partition;
  }
}

void describe_resource(const Exchange& exchange, const MetadataImage& image,
                       DescribeConfigs::Outcome& outcome) {
  if (outcome.type == topic_resource) {
    describe_topic_config(exchange, image, outcome);
  } else if (outcome.type != broker_resource) {
    refuse(outcome, Error::invalid_request, other_resource);
  } else if (outcome.name.empty()) {
    for (const auto& [key, value] : image.config_of(std::nullopt).entries)
      outcome.settings.push_back(
          setting_from(Scope::server, key, value, {{key, value, raw(ConfigSource::all_brokers)}}));
  } else if (plain_number<std::int32_t>(outcome.name) == raw(exchange.session.broker)) {
    outcome.settings = settings_of_broker(exchange, image);
  } else {
    refuse(outcome, Error::invalid_request,
           fmt::format("Unexpected broker id, expected {} or empty string.",
                       raw(exchange.session.broker)));
  }
}

}  // namespace

std::vector<DescribeConfigs::Setting> settings_of_topic(const Exchange& exchange,
                                                        const MetadataImage& image,
                                                        const Config& own) {
  std::map<Text, DescribeConfigs::Setting> by_key = inherited_settings(exchange, image);
  for (const auto& [key, value] : own) {
    Synonyms synonyms = std::move(by_key[key].synonyms);
    synonyms.insert(synonyms.begin(), {key, value, raw(ConfigSource::topic)});
    by_key[key] = setting_from(Scope::topic, key, value, std::move(synonyms));
  }
  std::vector<DescribeConfigs::Setting> settings;
  settings.reserve(by_key.size());
  for (auto& [key, each] : by_key) settings.push_back(std::move(each));
  return settings;
}

void serve(Served<DescribeConfigs>& exchange) {
  exchange.ask(MetadataRequest{.in_full = true}, [&](const MetadataResponse& reply) {
    for (const DescribeConfigs::Resource& asked : exchange.request.resources) {
      DescribeConfigs::Outcome outcome{.type = asked.type, .name = asked.name};
      describe_resource(exchange, *reply.image, outcome);
      std::erase_if(outcome.settings, [&](const auto& each) {
        return !asked.keys.empty() && !contains(asked.keys, each.key);
      });
      for (DescribeConfigs::Setting& each : outcome.settings) {
        if (!exchange.request.with_synonyms) each.synonyms.clear();
      }
      exchange.response.resources.push_back(std::move(outcome));
    }
  });
}

}  // namespace highwater::wire
