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

// Even a key that changes nothing, such as sasl.username, shows a library with other defaults.
constexpr auto vocabularies = std::to_array<Vocabulary>({
    {"Spring Boot's properties", "spring."},
    {"the properties of Quarkus or Micronaut", "mp.messaging. quarkus. micronaut."},
    {"Kafka Connect's properties",
     "key.converter value.converter connector.class offset.storage. config.storage. "
     "status.storage."},
    {"MirrorMaker's properties", "clusters source.cluster. target.cluster."},
    {"the properties of Kafka Streams", "application.id processing.guarantee ksql."},
    {"Schema Registry's properties", "kafkastore."},
    {"ZooKeeper's own properties", "dataDir clientPort tickTime", "a broker's properties"},
    {"the settings of Kafka's old Scala clients",
     "producer.type serializer.class auto.commit.enable consumer.timeout.ms"},
    {"librdkafka's settings",
     "request.required.acks message.send.max.retries message.timeout.ms queue.buffering. "
     "compression.codec batch.num.messages metadata.broker.list partitioner "
     "sticky.partitioning.linger.ms enable.gapless.guarantee delivery.report.only.error "
     "topic.metadata. socket.timeout.ms socket.keepalive.enable socket.nagle.disable api.version. "
     "broker.version.fallback broker.address. statistics.interval.ms max.in.flight debug "
     "enable.auto.offset.store enable.partition.eof fetch.wait.max.ms fetch.message.max.bytes "
     "fetch.error.backoff.ms queued.min.messages queued.max.messages.kbytes sasl.mechanisms "
     "sasl.username sasl.password ssl.ca. ssl.certificate.location ssl.key.location "
     "enable.ssl.certificate.verification"},
});

bool is_listed(std::string_view key, std::string_view keys) {
  return std::ranges::any_of(split(keys, " "), [key](std::string_view each) {
    return each.ends_with('.') ? key.starts_with(each) : key == each;
  });
}

bool is_clients_key(std::string_view key) {
  return key == "bootstrap.servers" || modelled_key(Scope::producer, key) != nullptr ||
         modelled_key(Scope::consumer, key) != nullptr;
}

// "linger_ms", "linger-ms" and "lingerMs" all come to "linger.ms".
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
  for (const Vocabulary& vocabulary : vocabularies) {
    for (const Setting& setting : unknown) {
      if (is_listed(setting.key, vocabulary.keys))
        return Foreign{setting.where.line, vocabulary.kind, vocabulary.instead};
    }
  }
  for (const Setting& setting : unknown) {
    if (is_respelled(setting.key))
      return Foreign{setting.where.line, "another client library's settings", give_client_file};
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

std::optional<Foreign> foreign_keys_in(const Settings& settings) {
  // Vendors embed clients in a broker, so its file may have any of these keys.
  const bool is_servers = std::ranges::any_of(settings, [](const Setting& each) {
    return is_listed(each.key, "broker.id node.id process.roles log.dirs log.dir");
  });
  if (is_servers) return std::nullopt;
  const std::optional<Foreign> foreign = by_unknown_keys(settings);
  return foreign ? foreign : by_kafkas_keys(settings);
}

}  // namespace highwater::importer
