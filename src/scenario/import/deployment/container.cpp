#include "scenario/import/deployment/container.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kafka/config/catalogue.hpp"
#include "kafka/config/keys.hpp"
#include "scenario/import/foreign.hpp"
#include "scenario/import/readers.hpp"
#include "scenario/import/shell_words.hpp"

namespace highwater::importer {
namespace {

enum class Vendor : std::uint8_t { unknown, apache, confluent, bitnami };

// Those that Bitnami's image takes without CFG_ too (kafka_create_alias_environment_variables).
constexpr std::string_view bitnami_aliases =
    "broker.id node.id controller.quorum.voters process.roles default.replication.factor "
    "log.flush.interval.messages log.flush.interval.ms log.message.format.version "
    "log.retention.bytes log.retention.hours log.segment.bytes message.max.bytes num.io.threads "
    "num.network.threads num.partitions offsets.topic.replication.factor zookeeper.connect "
    "zookeeper.connection.timeout.ms advertised.listeners";

// Without its registry's port, its tag and its digest.
std::string_view repository_of(std::string_view image) {
  image = image.substr(0, image.find('@'));
  return image.substr(0, image.find(':', image.rfind('/') + 1));
}

Vendor vendor_of(std::string_view image) {
  const std::string_view repository = repository_of(image);
  const std::string_view name = repository.substr(repository.rfind('/') + 1);
  if (is_listed(name, "cp-kafka cp-server cp-enterprise-kafka confluent-local"))
    return Vendor::confluent;
  if (!is_listed(name, "kafka kafka-native")) return Vendor::unknown;
  if (mentions(repository, "bitnami")) return Vendor::bitnami;
  return mentions(repository, "apache/") || mentions(repository, "wurstmeister/") ? Vendor::apache
                                                                                  : Vendor::unknown;
}

// One underscore is a dot, two are an underscore, and three are a dash.
Settings as_properties(const Settings& environment, std::string_view prefix) {
  Settings settings = settings_under(environment, prefix);
  for (Setting& setting : settings) {
    std::string key;
    for (std::string_view rest = setting.key; !rest.empty();) {
      const std::size_t run = std::min({rest.find_first_not_of('_'), rest.size(), std::size_t{3}});
      key += run == 0 ? rest.front() : std::string_view{"._-"}[run - 1];
      rest.remove_prefix(std::max<std::size_t>(run, 1));
    }
    setting.key = lower_case(key);
  }
  std::erase_if(settings, [](const Setting& each) {
    return each.key.ends_with("opts") || !mentions(each.key, ".") ||
           is_listed(each.key, "jmx. log4j. tools. cluster.id kraft. create.topics.");
  });
  return settings;
}

Settings plain_settings_in(const Settings& environment, Remarks& remarks) {
  Settings settings = as_properties(environment, "KAFKA_");
  for (const Setting& each : settings_under(settings, "cfg.")) {
    if (modelled_key(Scope::server, each.key) != nullptr)
      remarks.warn(each.where,
                   fmt::format("this image ignores {}: only Bitnami's takes KAFKA_CFG_", each.key));
  }
  std::erase_if(settings,
                [](const Setting& each) { return is_listed(each.key, "cfg. create.topics"); });
  return settings;
}

// Also those within `sh -c "..."`.
std::vector<ShellCommand> commands_of(const Container& container) {
  std::string text = container.command;
  std::erase_if(text, [](char letter) { return letter == '"' || letter == '\''; });
  return commands_in(text, 1);
}

// `export KAFKA_X=1` and `--override x=1`. Returns the overrides.
Settings take_from_command(Container& container) {
  Settings overrides;
  for (const ShellCommand& command : commands_of(container)) {
    for (std::size_t at = 0; at < command.words.size(); ++at) {
      const std::string& word = command.words[at];
      if (word.starts_with("KAFKA_") && mentions(word, "="))
        container.environment.push_back(setting_of(word, container.where));
      if (at > 0 && command.words[at - 1] == "--override")
        overrides.push_back(setting_of(word, container.where));
    }
  }
  return overrides;
}

bool runs_server(const Container& container, Vendor vendor, const Settings& settings) {
  const auto names = [&](std::string_view part) { return mentions(container.command, part); };
  if (names("kafka-server-start") || names("start-kafka")) return true;
  // Each of a vendor's images has its entry point under the same name, whatever it starts.
  if (vendor != Vendor::unknown &&
      (names("docker/run") || names("docker/launch") || names("run.sh")))
    return true;
  if (names("kafka-topics") || mentions(container.image, "connect") || container.runs_zookeeper())
    return false;
  const bool has_identity = std::ranges::any_of(settings, [](const Setting& each) {
    return is_listed(each.key,
                     "broker.id node.id process.roles advertised.listeners advertised.host.name");
  });
  return has_identity || (vendor != Vendor::unknown && container.command.empty());
}

bool is_servers_file(std::string_view path) {
  return path.ends_with(".properties") &&
         (mentions(path, "server") || mentions(path, "kafka.properties") ||
          mentions(path, "broker") || mentions(path, "controller"));
}

bool writes_servers_file(const ShellCommand& command) {
  bool writes = false;
  for (const std::string& word : command.words) {
    writes = writes || mentions(word, ">") || is_listed(word, "sed tee cp mv");
    if (writes && is_servers_file(word)) return true;
  }
  return false;
}

// It is an image's entry point that turns variables into a file, and kafka-server-start does not.
bool bypasses_environment(const Container& container) {
  const auto names = [&](std::string_view part) { return mentions(container.command, part); };
  return names("kafka-server-start") && !names("--override") && !names("configure");
}

bool hides_settings(std::string_view mount) {
  mount = mount.substr(0, std::min(mount.rfind(":ro"), mount.rfind(":rw")));
  if (mount.ends_with('/')) mount.remove_suffix(1);
  return is_servers_file(mount) || mount.ends_with("/config") || mount.ends_with("/etc/kafka");
}

void refuse_hidden_settings(const FileReading& reading, const Container& container,
                            bool are_in_image) {
  constexpr std::string_view its_log =
      "the server's log, or the output of kafka-configs.sh --describe --all";
  if (!container.hidden_source.empty()) {
    reading.refuse(container.where,
                   fmt::format("this server has more settings in {}", container.hidden_source),
                   its_log);
  } else if (std::ranges::any_of(container.mounts, hides_settings)) {
    reading.refuse(container.where, "this server has its settings in a mounted file",
                   fmt::format("that file, {}", its_log));
  } else if (has_template_lines(container.command)) {
    reading.refuse(container.where, "this server's command is a template", its_log);
  } else if (std::ranges::any_of(commands_of(container), writes_servers_file)) {
    reading.refuse(container.where, "this server's command writes its properties file",
                   fmt::format("that file, {}", its_log));
  } else if (bypasses_environment(container)) {
    reading.refuse(container.where, "this server's command starts it from a properties file",
                   fmt::format("that file, {}", its_log));
  } else if (are_in_image) {
    reading.refuse(container.where,
                   "this server's image sets its roles in a way that import does not know",
                   its_log);
  }
}

void warn_of_mounted_script(const Container& container, Remarks& remarks) {
  const auto is_run = [&](std::string_view mount) {
    const std::size_t end = mount.rfind(".sh");
    if (end == std::string_view::npos) return false;
    const std::string_view path = mount.substr(0, end + 3);
    return mentions(container.command, path.substr(path.find_last_of(":/") + 1));
  };
  if (std::ranges::any_of(container.mounts, is_run))
    remarks.warn(container.where,
                 "this server starts through a mounted script, and whatever that sets is left out");
}

// Debezium's image names the storage topics without CONNECT_, and edits Kafka's sample file, which
// gives each one replica.
Settings worker_settings_in(const Container& container) {
  Settings prefixed = as_properties(container.environment, "CONNECT_");
  if (setting_in(container.environment, "OFFSET_STORAGE_TOPIC") == nullptr) return prefixed;
  Settings all = joined_settings(
      "status.storage.topic=connect-status,offset.storage.replication.factor=1,config.storage."
      "replication.factor=1,status.storage.replication.factor=1",
      container.where);
  append(all, prefixed);
  for (const Setting& each : as_properties(container.environment, "")) {
    if (is_listed(each.key, "offset.storage.topic config.storage.topic status.storage.topic"))
      all.push_back(each);
  }
  return all;
}

// "orders:6:3,audit:1:1:compact"
void create_listed_topics(const FileReading& reading, const Setting& list) {
  for (const std::string_view entry : split(list.value, ", \n")) {
    std::vector<std::string_view> parts = split(entry, ":");
    parts.resize(3);
    const auto part = [&](const char* name, std::size_t index) {
      return Setting{name, std::string{parts[index]}, list.where};
    };
    reading.declare({part("topic", 0), part("partitions", 1), part("replication-factor", 2)});
  }
}

// Unless they are given one of their own, these images start from a file for a single server.
Settings image_defaults(Vendor vendor, const Container& container, const Settings& given) {
  const bool is_bare = given.empty() && (mentions(container.image, "apache/") ||
                                         mentions(container.image, "confluent-local"));
  if (is_bare)
    return joined_settings(
        "node.id=1,controller.quorum.voters=1@localhost:9093,process.roles=broker,controller,"
        "offsets.topic.replication.factor=1",
        container.where);
  if (vendor == Vendor::bitnami || mentions(container.image, "wurstmeister/"))
    return {{keys::offsets_topic_replication_factor, "1", container.where}};
  return {};
}

void note_release(const FileReading& reading, const Container& container, Vendor vendor) {
  const std::string_view image =
      std::string_view{container.image}.substr(0, container.image.find('@'));
  const std::string_view tag =
      image.substr(std::min(repository_of(image).size() + 1, image.size()));
  if (vendor == Vendor::unknown) {
    reading.remarks.warn(container.where,
                         "this image is none of Apache's, Confluent's and Bitnami's, so its "
                         "release and its own settings are not known");
  } else if (const auto release = release_in_tag(tag, vendor == Vendor::confluent)) {
    reading.state_release({"the image's tag", name_of(*release), container.where});
  } else if (has_placeholder(container.image)) {
    reading.remarks.warn(container.where, "the image's tag is a placeholder");
  } else if (mentions(container.image, "wurstmeister/")) {
    reading.facts.add_clue("2.8", "wurstmeister's image has none later");
  }
}

}  // namespace

bool Container::runs_zookeeper() const {
  return mentions(repository_of(image), "zookeeper") || mentions(command, "zookeeper-server-start");
}

bool Container::names_ensemble() const {
  return std::ranges::any_of(environment,
                             [](const Setting& each) { return mentions(each.key, "SERVERS"); });
}

bool has_template_lines(std::string_view text) {
  return std::ranges::any_of(split(text, "\n"), [](std::string_view line) {
    return trimmed(line).starts_with("{{") || trimmed(line).starts_with("{%");
  });
}

Settings bitnami_settings_in(const Settings& environment, Remarks& remarks) {
  Settings settings = as_properties(environment, "KAFKA_CFG_");
  for (const Setting& each : as_properties(environment, "KAFKA_")) {
    if (is_listed(each.key, bitnami_aliases)) {
      settings.push_back(each);
    } else if (modelled_key(Scope::server, each.key) != nullptr) {
      remarks.warn(
          each.where,
          fmt::format("Bitnami's image ignores {} unless its variable begins with KAFKA_CFG_",
                      each.key));
    }
  }
  return settings;
}

void read_created_topics(const FileReading& reading, const Container& container) {
  if (mentions(container.command, "--create"))
    read_script({container.where.file, reading.facts, reading.remarks}, container.command,
                container.where.line, container.environment);
}

std::optional<PropertiesFile> read_container(const FileReading& reading, Container container) {
  const Settings overrides = take_from_command(container);
  read_created_topics(reading, container);
  read_connect_worker(reading, {container.where, worker_settings_in(container)});
  const Vendor vendor = vendor_of(container.image);
  const bool is_bitnamis =
      vendor == Vendor::bitnami ||
      (vendor == Vendor::unknown && !settings_under(container.environment, "KAFKA_CFG_").empty());
  Remarks remarks;
  Settings given = is_bitnamis ? bitnami_settings_in(container.environment, remarks)
                               : plain_settings_in(container.environment, remarks);
  append(given, overrides);
  const bool may_hide_server = !container.hidden_source.empty() && vendor != Vendor::unknown &&
                               !mentions(container.command, "kafka-topics");
  const bool is_server = runs_server(container, vendor, given) || may_hide_server;
  const bool seems_one = container.has_kafkas_port && mentions(container.image, "kafka") &&
                         !mentions(container.image, "connect") && container.command.empty();
  if (!is_server && !seems_one) return std::nullopt;
  reading.remarks.add_all(std::move(remarks));
  const bool lacks_roles = setting_in(given, "controller.quorum.voters") != nullptr &&
                           setting_in(given, "process.roles") == nullptr && !is_bitnamis;
  refuse_hidden_settings(reading, container, !is_server || lacks_roles);
  if (const Setting* topics = setting_in(container.environment, "KAFKA_CREATE_TOPICS"))
    create_listed_topics(reading, *topics);
  warn_of_mounted_script(container, reading.remarks);
  note_release(reading, container, vendor);
  PropertiesFile file{container.where, image_defaults(vendor, container, given)};
  append(file.settings, given);
  return file;
}

}  // namespace highwater::importer
