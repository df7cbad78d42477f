// Reading and altering configs. A broker has only the keys that are modelled.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include "kafka/config/config_view.hpp"
#include "scenario/config_edits.hpp"
#include "wire/handlers/handlers.hpp"

namespace highwater::wire {
namespace {

constexpr std::int8_t topic_resource = 2;
constexpr std::int8_t broker_resource = 4;
constexpr const char* other_resource = "Highwater has configs only for topics and brokers.";

// DescribeConfigsResponse.ConfigSource, the strongest first.
enum class ConfigSource : std::int8_t { topic = 1, broker, all_brokers, file, by_default };
enum class ConfigOperation : std::int8_t { set, remove, append, subtract };

DescribeConfigs::Setting setting_from(std::string_view key, std::string value,
                                      ConfigSource source) {
  return {.key = Text{key},
          .value = value,
          .source = raw(source),
          .synonyms = {{Text{key}, value, raw(source)}}};
}

// All that one broker goes by.
class BrokerConfig {
 public:
  BrokerConfig(const Exchange& exchange, const MetadataImage& image)
      : release_(exchange.cluster.setting().kafka) {
    const scenario::Scenario& setting = exchange.cluster.setting();
    const BrokerId broker = exchange.session.broker;
    add(setting.cluster.config, ConfigSource::file);
    add(server_of(setting,
                  exchange.cluster.cluster().layout().node(exchange.cluster.node_of(broker)))
            .config,
        ConfigSource::file);
    add(image.config_of(std::nullopt).entries, ConfigSource::all_brokers);
    add(image.config_of(broker).entries, ConfigSource::broker);
  }

  [[nodiscard]] ConfigView view() const { return {release_, Scope::server, entries_}; }
  // Of the first of those keys that is set.
  [[nodiscard]] ConfigSource source_of(std::string_view keys) const {
    for (const std::string_view key : split(keys, " ")) {
      if (const auto source = sources_.find(key); source != sources_.end()) return source->second;
    }
    return ConfigSource::by_default;
  }

 private:
  void add(const Config& config, ConfigSource source) {
    scenario::put_entries(entries_, config);
    for (const ConfigEntry& entry : config) sources_[entry.key] = source;
  }

  Release release_;
  Config entries_;
  std::map<std::string, ConfigSource, std::less<>> sources_;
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
    settings.push_back(setting_from(key.name, effective_value(config.view(), key.name),
                                    config.source_of(key.name)));
    settings.back().is_read_only = !is_dynamic(key.name);
  }
  return settings;
}

void describe_resource(const Exchange& exchange, const MetadataImage& image,
                       DescribeConfigs::Outcome& outcome) {
  if (outcome.type == topic_resource) {
    const std::optional<TopicId> id = exchange.cluster.roster.find({outcome.name});
    const Topic* topic = id ? image.find(*id) : nullptr;
    if (topic != nullptr)
      outcome.settings = settings_of_topic(exchange, image, topic->config.entries);
    if (topic == nullptr) outcome.error = Error::unknown_topic_or_partition;
  } else if (outcome.type != broker_resource) {
    refuse(outcome, Error::invalid_request, other_resource);
  } else if (outcome.name.empty()) {
    for (const auto& [key, value] : image.config_of(std::nullopt).entries)
      outcome.settings.push_back(setting_from(key, value, ConfigSource::all_brokers));
  } else if (plain_number<std::int32_t>(outcome.name) == raw(exchange.session.broker)) {
    outcome.settings = settings_of_broker(exchange, image);
  } else {
    refuse(outcome, Error::invalid_request,
           fmt::format("Unexpected broker id, expected {} or empty string.",
                       raw(exchange.session.broker)));
  }
}

// For a topic's list, such as its cleanup.policy.
Text changed_list(const Exchange& exchange, const Topic* topic,
                  const IncrementalAlterConfigs::Change& change) {
  const auto settings = settings_of_topic(exchange, exchange.cluster.metadata(),
                                          topic != nullptr ? topic->config.entries : Config{});
  const auto known = std::ranges::find(settings, change.key, &DescribeConfigs::Setting::key);
  std::vector<std::string_view> items;
  if (known != settings.end()) items = split(*known->value, ",");
  for (const std::string_view item : split(*change.value, ",")) {
    std::erase(items, item);
    if (ConfigOperation{change.operation} == ConfigOperation::append) items.push_back(item);
  }
  return fmt::format("{}", fmt::join(items, ","));
}

std::optional<Refusal> translate(const Exchange& exchange,
                                 const IncrementalAlterConfigs::Resource& asked,
                                 IncrementalAlterConfigsRequest::Resource& resource) {
  const Scope scope = resource.topic ? Scope::topic : Scope::server;
  for (const IncrementalAlterConfigs::Change& change : asked.changes) {
    const ConfigOperation operation{change.operation};
    if (operation == ConfigOperation::remove) {
      resource.deleted.push_back(change.key);
    } else if (!change.value || (operation != ConfigOperation::set && !resource.topic)) {
      return Refusal{Error::invalid_request, "This change is not supported for " + change.key};
    } else {
      const Text value =
          operation == ConfigOperation::set
              ? *change.value
              : changed_list(exchange, exchange.cluster.metadata().find(*resource.topic), change);
      scenario::put_entries(resource.set, {canonical(scope, change.key, value)});
    }
  }
  if (auto flaw = flaw_in(resource.set, scope, exchange.cluster.setting()))
    return Refusal{Error::invalid_config, *flaw};
  return std::nullopt;
}

std::optional<Refusal> identify(const Exchange& exchange,
                                const IncrementalAlterConfigs::Resource& asked,
                                IncrementalAlterConfigsRequest::Resource& resource) {
  if (asked.type == topic_resource) {
    resource.topic = exchange.cluster.roster.find({asked.name});
    if (!resource.topic)
      return Refusal{Error::unknown_topic_or_partition,
                     "The topic '" + asked.name + "' does not exist."};
  } else if (asked.type != broker_resource) {
    return Refusal{Error::invalid_request, other_resource};
  } else if (!asked.name.empty()) {
    resource.broker = BrokerId{plain_number<std::int32_t>(asked.name).value_or(-1)};
    if (!exchange.cluster.options.ports.contains(*resource.broker))
      return Refusal{Error::invalid_request, "There is no broker " + asked.name + "."};
  }
  return translate(exchange, asked, resource);
}

}  // namespace

std::vector<DescribeConfigs::Setting> settings_of_topic(const Exchange& exchange,
                                                        const MetadataImage& image,
                                                        const Config& own) {
  const scenario::Scenario& setting = exchange.cluster.setting();
  const BrokerConfig broker{exchange, image};
  std::vector<DescribeConfigs::Setting> settings;
  for (const auto& [key, value] : own)
    settings.push_back(setting_from(key, value, ConfigSource::topic));
  for (const ConfigKey& key : modelled_keys()) {
    if (!key.applies_to(Scope::topic) || scenario::value_in(own, key.name) ||
        !has_effect(setting.kafka, setting.cluster.mode, Scope::topic, key.name))
      continue;
    settings.push_back(setting_from(
        key.name,
        key.synonyms.empty() ? Text{key.default_value} : inherited_value(broker.view(), key.name),
        broker.source_of(key.synonyms)));
  }
  return settings;
}

ConfigEntry canonical(Scope scope, const Text& key, const Text& value) {
  const ConfigKey* modelled = modelled_key(scope, key);
  return {key,
          modelled != nullptr ? canonical_value(*modelled, value).value.value_or(value) : value};
}

void serve(Served<DescribeConfigs>& exchange) {
  exchange.ask(MetadataRequest{.in_full = true}, [&](const MetadataResponse& reply) {
    for (const DescribeConfigs::Resource& asked : exchange.request.resources) {
      DescribeConfigs::Outcome outcome{.type = asked.type, .name = asked.name};
      describe_resource(exchange, *reply.image, outcome);
      std::erase_if(outcome.settings, [&](const auto& each) {
        return !asked.keys.empty() && !contains(asked.keys, each.key);
      });
      exchange.response.resources.push_back(std::move(outcome));
    }
  });
}

void serve(Served<IncrementalAlterConfigs>& exchange) {
  exchange.response.resources.reserve(exchange.request.resources.size());
  for (const IncrementalAlterConfigs::Resource& asked : exchange.request.resources) {
    auto& outcome = exchange.response.resources.emplace_back(
        IncrementalAlterConfigs::Outcome{.type = asked.type, .name = asked.name});
    IncrementalAlterConfigsRequest::Resource resource;
    if (const std::optional<Refusal> refusal = identify(exchange, asked, resource)) {
      refuse(outcome, refusal->error, refusal->message);
    } else {
      exchange.ask(
          IncrementalAlterConfigsRequest{{std::move(resource)}, exchange.request.validates_only},
          [&](const IncrementalAlterConfigsResponse& reply) { take_refusal(outcome, reply); });
    }
  }
}

}  // namespace highwater::wire
