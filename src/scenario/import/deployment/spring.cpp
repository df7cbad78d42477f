// Spring Boot's KafkaProperties.
#include <fmt/format.h>

#include <algorithm>

#include "kafka/config/catalogue.hpp"
#include "kafka/config/keys.hpp"
#include "kafka/protocol/names.hpp"
#include "scenario/import/deployment/readers.hpp"
#include "scenario/import/deployment/spring_profiles.hpp"
#include "scenario/import/foreign.hpp"

namespace highwater::importer {
namespace {

// Spring's name, as `dotted` spells it, and Kafka's key.
constexpr auto spring_fields = std::to_array<Named<std::string_view>>({
    {"producer.acks", keys::acks},
    {"producer.retries", keys::retries},
    {"producer.batch.size", keys::batch_size},
    {"producer.buffer.memory", keys::buffer_memory},
    {"producer.compression.type", keys::compression_type},
    {"producer.transaction.id.prefix", "transactional.id"},
    {"consumer.group.id", keys::group_id},
    {"consumer.auto.offset.reset", keys::auto_offset_reset},
    {"consumer.enable.auto.commit", keys::enable_auto_commit},
    {"consumer.auto.commit.interval", keys::auto_commit_interval_ms},
    {"consumer.fetch.max.wait", keys::fetch_max_wait_ms},
    {"consumer.fetch.min.size", keys::fetch_min_bytes},
    {"consumer.heartbeat.interval", keys::heartbeat_interval_ms},
    {"consumer.max.poll.records", keys::max_poll_records},
    {"consumer.max.poll.interval", keys::max_poll_interval_ms},
});

// A Duration or a DataSize as a plain number. Spring's KB has 1,024 bytes.
std::string without_unit(std::string_view key, std::string value) {
  if (value.size() > 2 && value.ends_with('B') &&
      contains(std::string_view{"KMG"}, value[value.size() - 2]))
    value.insert(value.size() - 1, "i");
  const bool is_time = key.ends_with(".ms");
  const bool is_size = is_listed(key, "batch.size buffer.memory fetch.min.bytes");
  const std::optional<std::int64_t> number =
      parse_quantity(is_time ? Unit::milliseconds : Unit::size, value).value;
  return number && (is_time || is_size) ? std::to_string(is_time ? *number / 1000 : *number)
                                        : value;
}

// "properties[a.b]" and "properties.[a.b]" are both "properties.a.b".
std::string without_brackets(std::string_view key) {
  std::string plain;
  for (const std::string_view part : split(key, ".[]"))
    plain.append(plain.empty() ? "" : ".").append(part);
  return plain;
}

Settings fields_of(Scope scope, const Settings& kafkas, Remarks& remarks) {
  Settings fields;
  const std::string section = fmt::format("{}.", name_of(scope));
  for (Setting field : settings_under(kafkas, section)) {
    const std::string name = dotted(field.key);
    if (const auto* row = row_named(spring_fields, section + name)) {
      field.key = row->value;
      if (!has_placeholder(field.value))
        field.value = without_unit(field.key, std::move(field.value));
      fields.push_back(std::move(field));
    } else if (modelled_key(scope, name) != nullptr) {
      remarks.warn(field.where,
                   fmt::format("Spring Boot ignores {} here: it belongs under properties", name));
    }
  }
  return fields;
}

// The common properties, then the fields, then the client's own properties.
ClientFile spring_client(Scope scope, const PropertiesFile& application, const Settings& kafkas,
                         Remarks& remarks) {
  ClientFile client{{application.where, settings_under(kafkas, "properties.")}, ClientBuild{}};
  std::erase_if(client.settings,
                [&](const Setting& each) { return (scopes_of(each.key) & only(scope)) == 0; });
  append(client.settings, fields_of(scope, kafkas, remarks));
  append(client.settings, settings_under(kafkas, fmt::format("{}.properties.", name_of(scope))));
  return client;
}

const Setting* relaxed(const Settings& settings, std::string_view name) {
  const auto found = std::find_if(settings.rbegin(), settings.rend(),
                                  [&](const Setting& each) { return dotted(each.key) == name; });
  return found == settings.rend() ? nullptr : &*found;
}

void add_spring_producer(const FileReading& reading, const PropertiesFile& application,
                         const Settings& kafkas) {
  ClientFile& producer = reading.facts.producers.emplace_back(
      spring_client(Scope::producer, application, kafkas, reading.remarks));
  const Setting* topic = relaxed(kafkas, "template.default.topic");
  if (topic == nullptr) return;
  if (why_invalid_topic(topic->value)) {
    reading.remarks.warn(topic->where,
                         "default-topic is left out: it is a placeholder, or no topic's name");
    return;
  }
  producer.topics = {topic->value};
  reading.facts.add_used_topic(topic->value, topic->where);
}

// Unless told otherwise, the listener container commits once a poll's records are processed.
void add_spring_consumer(const FileReading& reading, const PropertiesFile& application,
                         const Settings& kafkas) {
  ClientFile& consumer = reading.facts.consumers.emplace_back(
      spring_client(Scope::consumer, application, kafkas, reading.remarks));
  consumer.commit = scenario::Commit::after_processing;
  if (setting_in(consumer.settings, keys::group_id) == nullptr) {
    consumer.settings.push_back({keys::group_id, "listener", application.where});
    reading.remarks.assumed(fmt::format(
        R"({} has no group-id, so its listeners are taken to name one in their code, here "listener")",
        application.where.file));
  }
  if (const Setting* threads = relaxed(kafkas, "listener.concurrency"))
    consumer.count = std::clamp(plain_number<std::int32_t>(threads->value).value_or(1), 1, 100);
}

bool has_producers_properties(const Settings& kafkas) {
  return std::ranges::any_of(settings_under(kafkas, "properties."), [](const Setting& each) {
    return modelled_key(Scope::producer, each.key) != nullptr &&
           (scopes_of(each.key) & only(Scope::consumer)) == 0;
  });
}

// Only the application's code knows what becomes of these.
void warn_of_own_keys(const PropertiesFile& application, const Settings& kafkas, Remarks& remarks) {
  for (const char* ending : {".acks", ".idempotence", ".insync.replicas", ".replication.factor"}) {
    const auto has_ending = [&](const Setting& each) { return dotted(each.key).ends_with(ending); };
    const auto own = std::ranges::find_if(application.settings, has_ending);
    if (own != application.settings.end() && std::ranges::none_of(kafkas, has_ending))
      remarks.warn(own->where, fmt::format("{} is left out: it is not under spring.kafka, so only "
                                           "the application's code can apply it",
                                           own->key));
  }
}

void read_application(const FileReading& reading, const PropertiesFile& application) {
  Settings kafkas = settings_under(application.settings, "spring.kafka.");
  for (Setting& each : kafkas) each.key = without_brackets(each.key);
  const auto has = [&](std::string_view prefix) { return !settings_under(kafkas, prefix).empty(); };
  const Settings binder = settings_under(application.settings, "spring.cloud.stream.kafka.");
  if (!binder.empty()) {
    reading.refuse(binder.front().where,
                   "Spring Cloud Stream has defaults of its own, which import does not know",
                   "the application's log, which has its clients' settings");
    return;
  }
  warn_of_own_keys(application, kafkas, reading.remarks);
  if (has("streams."))
    reading.remarks.warn(application.where, "the clients of Kafka Streams are left out");
  const bool reads = has("consumer.") || has("listener.");
  if (has("producer.") || has("template.") || has_producers_properties(kafkas) ||
      (!reads && !kafkas.empty() && !has("streams.")))
    add_spring_producer(reading, application, kafkas);
  if (reads) add_spring_consumer(reading, application, kafkas);
  if (kafkas.empty())
    reading.remarks.warn(application.where,
                         "this has nothing under spring.kafka, so it is left out");
}

}  // namespace

void read_spring(const FileReading& reading, std::span<const PropertiesFile> parts) {
  for (const PropertiesFile& application : spring_applications(reading, parts))
    read_application(reading, application);
}

}  // namespace highwater::importer
