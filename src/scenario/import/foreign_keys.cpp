// Properties of other programs, told by their keys.
#include <algorithm>
#include <array>
#include <cctype>

#include "base/words.hpp"
#include "kafka/config/catalogue.hpp"
#include "kafka/config/keys.hpp"
#include "scenario/import/foreign.hpp"

namespace highwater::importer {
namespace {

struct Vocabulary {
  std::string_view kind;
  std::string_view keys;  // or prefixes, if they end with a dot
  std::string_view instead = give_client_file;
};

constexpr auto vocabularies = std::to_array<Vocabulary>({
    {"the properties of Quarkus or Micronaut", "mp.messaging. quarkus. micronaut."},
    {"a connector's settings", "connector.class", "the worker's properties"},
    {"the settings of one of MirrorMaker's connectors", "source.cluster. target.cluster.",
     "an mm2.properties with clusters and flows, or Strimzi's KafkaMirrorMaker2"},
    {"the properties of Kafka Streams", "application.id processing.guarantee ksql."},
    {"Schema Registry's properties", "kafkastore."},
    {"ZooKeeper's own properties", "dataDir clientPort tickTime", "a broker's properties"},
    {"the settings of Kafka's old Scala clients",
     "producer.type serializer.class auto.commit.enable consumer.timeout.ms"},
});

bool is_clients_key(std::string_view key) {
  return key == "bootstrap.servers" || modelled_key(Scope::producer, key) != nullptr ||
         modelled_key(Scope::consumer, key) != nullptr;
}

// Wrong letter case alone is a mistake, and has a warning of its own.
bool is_respelled(std::string_view key) {
  return dotted(key) != lower_case(key) && is_clients_key(dotted(key));
}

// "producer.acks", "app.kafka.linger-ms"
bool is_prefixed(std::string_view key) {
  const std::string words = "." + dotted(key);
  return std::ranges::any_of(
      split(".producer. .consumer. .kafka. .override. .properties. .topic.", " "),
      [&](std::string_view prefix) {
        const std::size_t at = words.rfind(prefix);
        return at != std::string::npos && is_clients_key(words.substr(at + prefix.size()));
      });
}

std::optional<Foreign> by_unknown_keys(const Settings& settings) {
  Settings unknown;
  std::ranges::copy_if(settings, std::back_inserter(unknown),
                       [](const Setting& each) { return scopes_of(each.key) == 0; });
  for (const Setting& setting : unknown) {
    if (is_respelled(setting.key))
      return Foreign{setting.where.line, "the settings of an unknown client library",
                     give_client_file};
    if (is_prefixed(setting.key))
      return Foreign{setting.where.line, "an application's properties, with prefixed keys",
                     give_client_file};
  }
  return std::nullopt;
}

// These would pass for a broker's.
std::optional<Foreign> by_kafkas_keys(const Settings& settings) {
  const Setting* group = setting_in(settings, keys::group_id);
  if (group != nullptr && setting_in(settings, "zookeeper.connect") != nullptr)
    return Foreign{group->where.line, "the settings of Kafka's old Scala clients",
                   give_client_file};
  const auto topics_own = std::ranges::find_if(
      settings, [](const Setting& each) { return scopes_of(each.key) == on_topic; });
  const bool has_others = std::ranges::any_of(settings, [](const Setting& each) {
    return scopes_of(each.key) != 0 && (scopes_of(each.key) & on_topic) == 0;
  });
  if (topics_own == settings.end() || has_others) return std::nullopt;
  return Foreign{topics_own->where.line, "a topic's settings without its name", give_cluster_files};
}

}  // namespace

std::string dotted(std::string_view key) {
  std::string words;
  bool follows_lower = false;
  for (const char letter : key) {
    const auto code = static_cast<unsigned char>(letter);
    if (follows_lower && std::isupper(code) != 0) words += '.';
    words += letter == '_' || letter == '-' ? '.' : letter;
    follows_lower = std::islower(code) != 0;
  }
  return lower_case(words);
}

bool is_listed(std::string_view key, std::string_view keys) {
  return std::ranges::any_of(split(keys, " "), [key](std::string_view each) {
    return each.ends_with('.') ? key.starts_with(each) : key == each;
  });
}

bool has_servers_keys(const Settings& settings) {
  return std::ranges::any_of(settings, [](const Setting& each) {
    return is_listed(each.key, "broker.id node.id process.roles log.dirs log.dir");
  });
}

std::optional<Foreign> foreign_program_in(const Settings& settings) {
  for (const Vocabulary& vocabulary : vocabularies) {
    for (const Setting& setting : settings) {
      if (is_listed(setting.key, vocabulary.keys) && scopes_of(setting.key) == 0)
        return Foreign{setting.where.line, vocabulary.kind, vocabulary.instead};
    }
  }
  return std::nullopt;
}

std::optional<Foreign> foreign_keys_in(const Settings& settings) {
  const std::optional<Foreign> foreign = by_unknown_keys(settings);
  return foreign ? foreign : by_kafkas_keys(settings);
}

}  // namespace highwater::importer
