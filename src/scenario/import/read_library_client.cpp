// The settings of a client that is not built on Java's library, told by keys that Java's lacks.
#include <algorithm>

#include "kafka/config/library_spelling.hpp"
#include "scenario/import/foreign.hpp"
#include "scenario/import/readers.hpp"

namespace highwater::importer {
namespace {

// Even a key that changes nothing, such as sasl.username, shows a library with other defaults.
constexpr std::string_view signs_of_librdkafka =
    "request.required.acks topic.request.required.acks topic.acks message.send.max.retries "
    "message.timeout.ms queue.buffering. compression.codec batch.num.messages metadata.broker.list "
    "partitioner sticky.partitioning.linger.ms enable.gapless.guarantee delivery.report.only.error "
    "topic.metadata. socket.timeout.ms socket.keepalive.enable socket.nagle.disable api.version. "
    "broker.version.fallback broker.address. statistics.interval.ms max.in.flight debug "
    "enable.auto.offset.store enable.partition.eof fetch.wait.max.ms fetch.message.max.bytes "
    "fetch.error.backoff.ms queued.min.messages queued.max.messages.kbytes sasl.mechanisms "
    "sasl.username sasl.password ssl.ca. ssl.certificate.location ssl.key.location "
    "enable.ssl.certificate.verification";
constexpr std::string_view signs_of_java =
    "key.serializer value.serializer key.deserializer value.deserializer sasl.jaas.config "
    "ssl.truststore.";

// Letter case counts, and a word as common as "timeout" shows nothing.
bool is_sign_of(Library library, std::string_view name) {
  if (library == Library::librdkafka) return is_listed(name, signs_of_librdkafka);
  if (library == Library::kafka_python && name == "bootstrap_servers") return true;
  return scopes_of(name) == 0 && name != "timeout" &&
         std::ranges::any_of(keys_of(library), [&](const LibraryKey& key) {
           return contains(split(key.names, " "), name);
         });
}

// Those that know the most of its keys, if any key is a sign of them.
std::vector<Library> libraries_shown_by(const Settings& settings) {
  std::vector<Library> best;
  std::int64_t most = 0;
  for (const Named<Library>& row : library_names) {
    const auto is_sign = [&](const Setting& each) { return is_sign_of(row.value, each.key); };
    if (std::ranges::none_of(settings, is_sign)) continue;
    const std::int64_t known = std::ranges::count_if(settings, [&](const Setting& each) {
      return is_sign(each) || is_own_key(row.value, Scope::producer, each.key) ||
             is_own_key(row.value, Scope::consumer, each.key);
    });
    if (known > most) best.clear();
    if (known >= most) best.push_back(row.value);
    most = std::max(most, known);
  }
  return best;
}

// With the keys that one role has and the other lacks.
std::pair<ClientFile, bool> file_for(Scope own, Scope other, ClientFile file) {
  const auto is_only = [library = file.build->library](Scope has, Scope lacks,
                                                       const Setting& each) {
    return library_key(library, has, each.key) != nullptr &&
           library_key(library, lacks, each.key) == nullptr;
  };
  std::erase_if(file.settings, [&](const Setting& each) { return is_only(other, own, each); });
  const bool has_own = std::ranges::any_of(
      file.settings, [&](const Setting& each) { return is_only(own, other, each); });
  return {std::move(file), has_own};
}

void add_library_client(ClusterFacts& facts, ClientFile file, std::string_view hint) {
  // librdkafka takes a topic's settings with this prefix too.
  for (Setting& setting : file.settings) {
    const std::string_view rest = std::string_view{setting.key}.substr(setting.key.find('.') + 1);
    if (setting.key.starts_with("topic.") && is_listed(rest, "acks request. message. auto."))
      setting.key = std::string{rest};
  }
  auto [producer, writes] = file_for(Scope::producer, Scope::consumer, file);
  auto [consumer, reads] = file_for(Scope::consumer, Scope::producer, file);
  reads = reads || (!writes && mentions(lower_case(hint), "consumer"));
  if (reads) facts.consumers.push_back(std::move(consumer));
  if (writes || !reads) facts.producers.push_back(std::move(producer));
}

}  // namespace

bool read_library_client(const FileReading& reading, const PropertiesFile& file,
                         std::string_view hint) {
  const auto is_javas = [](const Setting& each) { return is_listed(each.key, signs_of_java); };
  if (std::ranges::any_of(file.settings, is_javas)) return false;
  const std::vector<Library> shown = libraries_shown_by(file.settings);
  const std::optional<ClientBuild>& asked = reading.facts.library;
  const bool is_clients =
      !shown.empty() || std::ranges::none_of(file.settings, [](const Setting& each) {
        const ScopeSet scopes = scopes_of(each.key);
        return scopes != 0 && (scopes & on_clients) == 0;
      });
  if (asked && !asked->is_java() && is_clients &&
      (shown.empty() || contains(shown, asked->library))) {
    add_library_client(reading.facts, {file, asked}, hint);
  } else if (shown.size() == 1) {
    add_library_client(reading.facts, {file, ClientBuild{shown.front()}}, hint);
  } else if (!shown.empty()) {
    reading.refuse(file.where,
                   "these keys fit both " + std::string{name_of(shown[0])} + " and " +
                       std::string{name_of(shown[1])} + ", whose defaults differ",
                   "the library with --library");
  } else {
    return false;
  }
  return true;
}

}  // namespace highwater::importer
