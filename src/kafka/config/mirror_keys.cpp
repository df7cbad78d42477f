// The keys of a mirror's config, and what is wrong with one.
#include <fmt/format.h>

#include <algorithm>
#include <regex>

#include "kafka/config/library_settings.hpp"
#include "kafka/config/mirror_settings.hpp"

namespace highwater {
namespace {

using KeyType = MirrorKey::Type;

constexpr auto mirror_key_table = std::to_array<MirrorKey>({
    {"topics", KeyType::patterns, ".*", "Which topics it copies"},
    {.name = "topics.exclude",
     .type = KeyType::patterns,
     .default_value = R"(mm2.*\.internal, .*\.replica, __.*)",
     .meaning = "Which it leaves out",
     .older_name = "topics.blacklist"},
    {"groups", KeyType::patterns, ".*", "Whose offsets it translates"},
    {.name = "groups.exclude",
     .type = KeyType::patterns,
     .default_value = "console-consumer-.*, connect-.*, __.*",
     .meaning = "Whose it leaves out",
     .older_name = "groups.blacklist"},
    {.name = "config.properties.exclude",
     .type = KeyType::patterns,
     .default_value = ".*replication.throttled.replicas, message.timestamp.type, "
                      "unclean.leader.election.enable, min.insync.replicas",
     .meaning = "The topic keys that a remote topic does not take over",
     .older_name = "config.properties.blacklist"},
    {.name = "replication.policy.class",
     .type = KeyType::choice,
     .default_value = "DefaultReplicationPolicy",
     .meaning = "Whether a remote topic's name begins with its source's, or stays as it is",
     .choices = "DefaultReplicationPolicy IdentityReplicationPolicy",
     .last_choice_since = "3.0"},
    {"replication.policy.separator", KeyType::text, ".", "What follows the source's name"},
    {"replication.factor", KeyType::number, "2", "Of remote topics; -1 is the target's default",
     -1},
    {"tasks.max", KeyType::number, "1",
     "Each task has a consumer, a producer and a share of the partitions", 1},

    {.name = "exactly.once.source.support",
     .type = KeyType::choice,
     .default_value = "disabled",
     .meaning = "`enabled`, from 3.5: each poll is copied in one transaction with its positions",
     .choices = "disabled preparing enabled",
     .last_choice_since = "3.5"},
    {"offset.flush.interval.ms", KeyType::number, "60000",
     "How often it stores its positions. A restart copies again what came after", 1},
    {"offset.flush.timeout.ms", KeyType::number, "5000",
     "How long a task that stops waits for its last records, and then for its positions"},
    {"offset.lag.max", KeyType::number, "100",
     "How many records may pass between two offset syncs"},
    {.name = "emit.offset-syncs.enabled",
     .type = KeyType::truth,
     .default_value = "true",
     .meaning = "Without syncs, no offset is translated",
     .since = "3.9"},
    {.name = "offset-syncs.topic.location",
     .type = KeyType::choice,
     .default_value = "source",
     .meaning = "Which cluster holds them",
     .choices = "source target",
     .since = "3.0"},
    {"emit.checkpoints.enabled", KeyType::truth, "true", "Translates the groups' offsets"},
    {"emit.checkpoints.interval.seconds", KeyType::number, "60", "How often", 1},
    {.name = "sync.group.offsets.enabled",
     .type = KeyType::truth,
     .default_value = "false",
     .meaning = "Commits the translated offsets on the target, for groups with no members there",
     .since = "2.7"},
    {.name = "sync.group.offsets.interval.seconds",
     .default_value = "60",
     .meaning = "How often",
     .min = 1,
     .since = "2.7"},
    {"refresh.topics.enabled", KeyType::truth, "true", "Looks for new topics and partitions"},
    {"refresh.topics.interval.seconds", KeyType::number, "600", "How often", 1},
    {"refresh.groups.enabled", KeyType::truth, "true", "Looks for new groups"},
    {"refresh.groups.interval.seconds", KeyType::number, "600", "How often", 1},
    {"sync.topic.configs.enabled", KeyType::truth, "true",
     "Gives remote topics the configs of their sources"},
    {"sync.topic.configs.interval.seconds", KeyType::number, "600", "How often", 1},
    {"emit.heartbeats.enabled", KeyType::truth, "true", "Writes to `heartbeats` on both clusters"},
    {"emit.heartbeats.interval.seconds", KeyType::number, "1", "How often", 1},

    {"session.timeout.ms", KeyType::number, "10000",
     "Of its worker's group. After a crash, the next process waits that out", 1},
    {"heartbeat.interval.ms", KeyType::number, "3000",
     "Likewise. A worker that finds no coordinator for that long stops its tasks", 1},
    {"offset.storage.replication.factor", KeyType::number, "3", "Of the topic for its positions",
     -1},
    {"offset-syncs.topic.replication.factor", KeyType::number, "3", "Of that topic", -1},
    {"checkpoints.topic.replication.factor", KeyType::number, "3", "Of that topic", -1},
    {"heartbeats.topic.replication.factor", KeyType::number, "3", "Of that topic", -1},
});

// Real keys, or their beginnings, that change nothing in a simulation.
constexpr auto ignored_mirror_keys =
    std::to_array<std::string_view>({"admin.",
                                     "config.storage.",
                                     "connector.class",
                                     "consumer.poll.timeout.ms",
                                     "dedicated.mode.",
                                     "enabled",
                                     "errors.",
                                     "heartbeats.replication.enabled",
                                     "key.converter",
                                     "listeners",
                                     "metric.",
                                     "name",
                                     "offset.storage.partitions",
                                     "offset.storage.topic",
                                     "rebalance.timeout.ms",
                                     "replication.policy.internal.topic.separator.enabled",
                                     "rest.",
                                     "sasl.",
                                     "scheduled.rebalance.max.delay.ms",
                                     "security.",
                                     "source.admin.",
                                     "source.cluster.",
                                     "ssl.",
                                     "status.storage.",
                                     "sync.topic.acls.",
                                     "target.admin.",
                                     "target.cluster.",
                                     "transaction.boundary",
                                     "use.defaults.from",
                                     "use.incremental.alter.configs",
                                     "value.converter"});

// Real keys that would change the answer.
constexpr auto refused_mirror_keys =
    std::to_array<std::string_view>({"config.property.filter.class", "exactly.once.support",
                                     "group.filter.class", "topic.filter.class", "transforms"});

// Of the ignored ones, those that change the answer unless they have this value.
constexpr auto assumed_mirror_values =
    std::to_array<Named<std::string_view>>({{"enabled", "true"},
                                            {"errors.tolerance", "none"},
                                            {"transaction.boundary", "poll"},
                                            {"use.defaults.from", "target"}});

constexpr auto client_prefixes = std::to_array<Named<Scope>>({
    {"consumer.", Scope::consumer},
    {"source.consumer.", Scope::consumer},
    {"source.cluster.consumer.", Scope::consumer},
    {"producer.override.", Scope::producer},
    {"producer.", Scope::producer},
    {"target.producer.", Scope::producer},
    {"target.cluster.producer.", Scope::producer},
});

constexpr std::int64_t largest_mirror_number = 1'000'000'000'000;

bool begins_with_any(std::string_view name, std::span<const std::string_view> beginnings) {
  return std::ranges::any_of(beginnings, [&](auto each) { return name.starts_with(each); });
}

const Named<Scope>* client_prefix_of(std::string_view name) {
  if (name == "consumer.poll.timeout.ms") return nullptr;
  const auto* const prefix = std::ranges::find_if(
      client_prefixes, [&](const Named<Scope>& each) { return name.starts_with(each.name); });
  return prefix != client_prefixes.end() ? prefix : nullptr;
}

Parsed<std::string> canonical_patterns(std::string_view value) {
  try {
    std::ignore = NameFilter{value, ""};
    return {std::string{value}};
  } catch (const std::regex_error&) {
    return Parsed<std::string>::refused(
        fmt::format(R"({} is not a list of regular expressions, such as "orders, audit-.*")",
                    in_quotes(value)));
  }
}

Parsed<std::string> canonical_number(const MirrorKey& key, std::string_view value) {
  const std::optional<std::int64_t> number = parse_quantity(Unit::count, value).value;
  if (number && *number >= key.min && (*number != 0 || key.min == 0))
    return {std::to_string(std::min(*number, largest_mirror_number))};
  return Parsed<std::string>::refused(
      fmt::format("{} must be a whole number from {}", key.name,
                  key.min < 0 ? "1, or -1" : std::to_string(key.min)));
}

// A class may come with its package.
Parsed<std::string> canonical_choice(const MirrorKey& key, std::string_view choices,
                                     std::string_view value) {
  const std::vector<std::string_view> words = split(choices, " ");
  for (const std::string_view word : words) {
    if (equal_ignoring_case(word, value.substr(value.rfind('.') + 1))) return {std::string{word}};
  }
  return Parsed<std::string>::refused(
      fmt::format("{} cannot be {}{}", key.name, in_quotes(value), suggestion(value, words)));
}

Version first_with(const MirrorKey& key, std::string_view value) {
  const bool is_last_choice =
      key.type == KeyType::choice && split(key.choices, " ").back() == value;
  return is_last_choice ? key.last_choice_since : key.since;
}

std::optional<ConfigProblem> problem_with(const Release& release, const ConfigEntry& entry) {
  using enum ConfigProblem::Weight;
  const auto& [name, value] = entry;
  if (const MirrorKey* key = mirror_key(name)) {
    Parsed<std::string> parsed = canonical_value(*key, value);
    if (!parsed.value) return ConfigProblem{refused, name, std::move(parsed.problem)};
    const Version since = first_with(*key, *parsed.value);
    if (release.reaches(since)) return std::nullopt;
    return ConfigProblem{refused, name,
                         fmt::format("{}={} needs MirrorMaker {} or later, and this is {}", name,
                                     *parsed.value, since.text, name_of(release))};
  }
  if (begins_with_any(name, refused_mirror_keys) && trimmed(value) != "disabled")
    return ConfigProblem{refused, name, name + " is not simulated by this version"};
  if (client_prefix_of(name) != nullptr) return std::nullopt;
  if (const auto* assumed = row_named(assumed_mirror_values, name);
      assumed != nullptr && !equal_ignoring_case(trimmed(value), assumed->value)) {
    return ConfigProblem{
        refused, name,
        fmt::format("only {}={} is simulated by this version", name, assumed->value)};
  }
  if (is_mirror_key(name))
    return ConfigProblem{ignored, name, name + " is not modelled, so it is ignored"};
  const std::size_t arrow = name.find("->");
  if (const std::size_t dot = name.find('.', arrow); dot != std::string::npos) {
    return ConfigProblem{refused, name,
                         "a mirror has one direction, so write " + in_quotes(name.substr(dot + 1))};
  }
  return ConfigProblem{refused, name,
                       fmt::format("MirrorMaker has no key {}{}", in_quotes(name),
                                   suggestion(name, names_in(mirror_key_table)))};
}

}  // namespace

std::span<const MirrorKey> mirror_keys() {
  return mirror_key_table;
}

const MirrorKey* mirror_key(std::string_view name) {
  const auto* const key = std::ranges::find_if(mirror_key_table, [&](const MirrorKey& each) {
    return each.name == name || (!name.empty() && each.older_name == name);
  });
  return key != mirror_key_table.end() ? key : nullptr;
}

bool is_mirror_key(std::string_view name) {
  return mirror_key(name) != nullptr || client_prefix_of(name) != nullptr ||
         begins_with_any(name, ignored_mirror_keys) || begins_with_any(name, refused_mirror_keys);
}

Parsed<std::string> canonical_value(const MirrorKey& key, std::string_view value) {
  value = trimmed(value);
  switch (key.type) {
    case KeyType::number: return canonical_number(key, value);
    case KeyType::truth: return canonical_choice(key, "true false", value);
    case KeyType::choice: return canonical_choice(key, key.choices, value);
    case KeyType::patterns: return canonical_patterns(value);
    case KeyType::text: break;
  }
  if (value.empty()) return Parsed<std::string>::refused(fmt::format("{} is empty", key.name));
  return {std::string{value}};
}

// MirrorConnectorConfig.sourceConsumerConfig and Worker.baseProducerConfigs
Config mirror_client_config(Scope scope, const Config& config) {
  Config own = scope == Scope::consumer ? Config{{"auto.offset.reset", "earliest"}}
                                        : Config{{"acks", "all"},
                                                 {"enable.idempotence", "false"},
                                                 {"max.in.flight.requests.per.connection", "1"},
                                                 {"delivery.timeout.ms", "2147483647"},
                                                 {"max.block.ms", "2147483647"}};
  for (const auto& [name, value] : config) {
    const Named<Scope>* prefix = client_prefix_of(name);
    if (prefix == nullptr || prefix->value != scope) continue;
    const std::string bare = name.substr(prefix->name.size());
    const ConfigKey* key = modelled_key(scope, bare);
    std::erase_if(own, [&](const ConfigEntry& each) { return each.key == bare; });
    own.push_back(
        {bare, key != nullptr ? canonical_value(*key, value).value.value_or(value) : value});
  }
  // Worker.exactlyOnceSourceTaskProducerConfigs. The id stands for those of the tasks.
  if (scope == Scope::producer && is_exactly_once(config)) {
    std::erase_if(own, [](const ConfigEntry& each) {
      return each.key == "enable.idempotence" || each.key == "transactional.id";
    });
    own.insert(own.end(),
               {{"enable.idempotence", "true"}, {"transactional.id", "MirrorSourceConnector"}});
  }
  return own;
}

std::vector<ConfigProblem> check_mirror_config(const Release& release, const Config& config) {
  std::vector<ConfigProblem> problems;
  for (const ConfigEntry& entry : config) {
    if (auto problem = problem_with(release, entry)) problems.push_back(std::move(*problem));
  }
  for (const Scope scope : {Scope::consumer, Scope::producer}) {
    for (ConfigProblem& problem : check_client_config({}, release, default_mode(release), scope,
                                                      mirror_client_config(scope, config))) {
      const auto given = std::ranges::find_if(config, [&](const ConfigEntry& entry) {
        const Named<Scope>* prefix = client_prefix_of(entry.key);
        return prefix != nullptr && prefix->value == scope && entry.key.ends_with(problem.key);
      });
      if (given != config.end()) problem.key = given->key;
      problems.push_back(std::move(problem));
    }
  }
  return problems;
}

}  // namespace highwater
