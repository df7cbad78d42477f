// Each cause and its remedy, in words and as commands.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "explore/check/advice.hpp"
#include "kafka/config/keys.hpp"
#include "kafka/config/library_keys.hpp"
#include "kafka/config/library_spelling.hpp"
#include "present/report/check.hpp"
#include "present/report/phrases.hpp"
#include "scenario/settings.hpp"

namespace highwater::report {
namespace {

using check::Cause;
using explore::Remedy;

struct RemedyWords {
  Remedy remedy;
  std::string_view cause;  // {} is the cause's amount
  std::string_view advice;
  std::string_view cost;
};

constexpr auto remedy_words = std::to_array<RemedyWords>({
    {Remedy::acks_all, "A producer has acks={}", "Make it wait for all in-sync replicas",
     "Each write waits for the followers, and fails below min ISR"},
    {Remedy::commit_after_processing, "A consumer can commit what it has not processed",
     "Commit after processing", "After a crash, some records are processed twice"},
    {Remedy::three_replicas, "The replication factor is {}", "Raise the replication factor to 3",
     "The new replicas take disk and network, most of all while they are first copied"},
    {Remedy::replicas_in_more_racks, "Replicas of one partition share a rack",
     "Move them into different racks",
     "The moved replicas are copied, and replication crosses racks"},
    {Remedy::min_isr, "min.insync.replicas is {}", "Raise min.insync.replicas to 2",
     "Writes stop while only one replica is in sync"},
    {Remedy::min_isr_below_replicas, "min.insync.replicas is {}, which leaves no replica to spare",
     "Lower min.insync.replicas", "An acknowledged record may have one copy fewer"},
    {Remedy::clean_elections, "Unclean leader election is on", "Switch unclean leader election off",
     "A partition stays offline until a replica that has its records is back"},
    {Remedy::voters_in_more_racks, "One rack holds too much of the quorum",
     "Spread the quorum over the racks", "Its members must be moved, one at a time"},
    {Remedy::three_voters, "The quorum has fewer than three members", "Run a quorum of three",
     "It takes more machines"},
    {Remedy::eligible_leader_replicas, "Eligible leader replicas are off",
     "Switch eligible leader replicas on",
     "A partition may stay offline for longer, while it waits for a replica that has its records"},
    {Remedy::latest_release, "This release has no eligible leader replicas",
     "Upgrade to the latest Kafka, under KRaft, and switch eligible leader replicas on",
     "It takes an upgrade. Until then, --accept waives the hazard"},
    {Remedy::flush_every_write,
     "Acknowledged records can be only in memory on every replica that counts",
     "Flush every write to disk", "Each write waits for the disk, which costs much throughput"},
    {Remedy::read_from_earliest, "A group that has lost its place skips to the end",
     "Make it start from the beginning", "It then reads again all that the topic still holds"},
});

constexpr const char* switch_elr_on =
    R"(kafka-features.sh --bootstrap-server "$BOOTSTRAP" upgrade --feature eligible.leader.replicas.version=1)";

// What the commands after it rely on, and no command can see to.
constexpr std::string_view first_step = "# First ";

// Before 2.6, both tools went through ZooKeeper.
std::string_view address_for(const Release& release) {
  return release.reaches("2.6") ? R"(--bootstrap-server "$BOOTSTRAP")"
                                : R"(--zookeeper "$ZOOKEEPER")";
}

void add_reassignment(const Cause& cause, const Release& release, std::size_t number,
                      std::vector<std::string>& commands) {
  std::vector<std::string> moves;
  moves.reserve(cause.moves.size());
  for (const auto& move : cause.moves)
    moves.push_back(fmt::format(R"({{"topic":"{}","partition":{},"replicas":[{}]}})", move.topic,
                                move.partition, list_text(move.replicas)));
  const std::string file = fmt::format("reassign-{}.json", number);
  const std::string tool = fmt::format(
      "kafka-reassign-partitions.sh {} --reassignment-json-file {}", address_for(release), file);
  commands.push_back(
      fmt::format(R"(echo '{{"version":1,"partitions":[{}]}}' > {})", fmt::join(moves, ","), file));
  commands.push_back(tool + " --execute");
  commands.push_back(
      fmt::format("until [ \"$({} --verify{} | grep -cE 'is complete|completed successfully')\" = "
                  "{} ]; do sleep 10; done",
                  tool, release.reaches("2.6") ? " --preserve-throttles" : "", moves.size()));
}

std::string client_change(Remedy remedy, const scenario::Client& client) {
  if (remedy == Remedy::commit_after_processing) {
    if (scenario::value_in(client.config, auto_offset_store) == "false")
      return "enable.auto.offset.store=false, and store each offset after processing";
    return client.library == Library::kafka_go ? "use FetchMessage and CommitMessages"
                                               : "commit after processing";
  }
  const bool is_producer = remedy == Remedy::acks_all;
  const ConfigEntry own = own_entry(client.library, is_producer ? Scope::producer : Scope::consumer,
                                    is_producer ? ConfigEntry{keys::acks, "all"}
                                                : ConfigEntry{keys::auto_offset_reset, "earliest"});
  return fmt::format("{}={}", own.key, own.value);
}

std::string quorum_text(const scenario::Cluster& cluster) {
  std::vector<std::string> members;
  for (const scenario::Server& each : cluster.combined() ? cluster.brokers : cluster.dedicated())
    members.push_back(
        fmt::format("{}{}", raw(each.id), each.rack ? " in rack " + printable(*each.rack) : ""));
  return fmt::format("# Run the {}s {}",
                     cluster.uses_zookeeper() ? "ZooKeeper server" : "controller",
                     enumerated(members, members.size()));
}

std::vector<std::string> commands_for(const check::Findings& findings, std::size_t index) {
  const Cause& cause = findings.causes[index];
  const Remedy remedy = cause.remedy.value();
  const Release& release = findings.scenario.kafka;
  if (remedy == Remedy::latest_release)
    return {fmt::format("{}run Kafka {} under KRaft on every server", first_step,
                        name_of(findings.advised.kafka)),
            switch_elr_on};
  if (remedy == Remedy::eligible_leader_replicas) return {switch_elr_on};
  if (remedy == Remedy::three_voters || remedy == Remedy::voters_in_more_racks)
    return {quorum_text(findings.advised.cluster)};
  std::vector<std::string> commands;
  for (const scenario::Server& broker : findings.advised.cluster.brokers) {
    const bool is_new = std::ranges::count(findings.scenario.cluster.brokers, broker.id,
                                           &scenario::Server::id) == 0;
    if (is_new && !cause.moves.empty())
      commands.push_back(
          fmt::format("{}start a new broker, with the id {}", first_step, raw(broker.id)));
  }
  const auto is_guessed = [&](const auto& move) { return findings.unlisted.contains(move.topic); };
  if (std::ranges::any_of(cause.moves, is_guessed))
    commands.push_back(
        fmt::format("{}check this plan, which rests on assumed replicas. For one that fits, add "
                    "the output of kafka-topics.sh --describe",
                    first_step));
  if (!cause.moves.empty()) add_reassignment(cause, release, index + 1, commands);
  for (const auto& [topic, entry] : cause.topic_settings) {
    commands.push_back(fmt::format(
        "kafka-configs.sh {} --alter --entity-type topics --entity-name {} --add-config {}={}",
        address_for(release), shell_word(topic), entry.key, entry.value));
  }
  for (const scenario::Client& client : cause.clients)
    commands.push_back(fmt::format("# In the client {}: {}", printable(client.name),
                                   client_change(remedy, client)));
  return commands;
}

std::string cost_of(const check::Findings& findings, const Cause& cause, std::string_view usual) {
  std::string cost = fmt::format("{}.", usual);
  if (cause.new_brokers > 0)
    cost += fmt::format(" It takes {}.", counted(cause.new_brokers, "more broker"));
  if (!cause.worsens.empty())
    cost += fmt::format(" It makes them unavailable in {}.",
                        hazards_text(std::vector(cause.worsens.begin(), cause.worsens.end())));
  const std::set<std::string> topics = cause.topics();
  const bool has_two_replicas =
      std::ranges::any_of(findings.scenario.topics, [&](const scenario::Topic& topic) {
        return topics.contains(topic.name) &&
               std::ranges::any_of(std::get<Assignment>(topic.layout),
                                   [](const BrokerList& each) { return each.size() < 3; });
      });
  if (cause.remedy == Remedy::min_isr && has_two_replicas)
    cost += cause.worsens.contains(check::Hazard::broker_restart)
                ? " Without a third broker and replica, writes stop during every restart."
                : " Add the third replicas first: on two, writes stop during every restart.";
  return cost;
}

// A topic of which only some partitions are at fault has those named.
std::string subjects_of(const check::Findings& findings, const Cause& cause) {
  constexpr std::size_t most_named = 8;
  std::map<std::string, std::set<std::int32_t>> by_topic;
  for (const auto& [topic, index] : cause.partitions) by_topic[topic].insert(index);
  std::vector<std::string> names;
  for (const auto& [name, indices] : by_topic) {
    const auto topic = std::ranges::find(findings.scenario.topics, name, &scenario::Topic::name);
    std::vector<std::string> numbers;
    for (const std::int32_t index : indices) numbers.push_back(std::to_string(index));
    const bool is_whole =
        topic == findings.scenario.topics.end() || topic->partition_count() <= std::ssize(indices);
    names.push_back(is_whole
                        ? name
                        : fmt::format("{} (partition{} {})", name, indices.size() > 1 ? "s" : "",
                                      enumerated(numbers, most_named)));
  }
  if (names.size() > most_named && names.size() == findings.matrix.topics.size() &&
      std::ranges::none_of(names, [](const std::string& each) { return each.ends_with(')'); }))
    return fmt::format("all {} topics", number_text(std::ssize(names)));
  return enumerated(names, most_named);
}

}  // namespace

CauseText tell_cause(const check::Findings& findings, std::size_t index) {
  const Cause& cause = findings.causes.at(index);
  if (!cause.remedy)
    return {"No change that was tried prevents this", subjects_of(findings, cause)};
  const RemedyWords& words = *std::ranges::find(remedy_words, *cause.remedy, &RemedyWords::remedy);
  return {fmt::format(fmt::runtime(words.cause), cause.amount), subjects_of(findings, cause),
          std::string{words.advice}, cost_of(findings, cause, words.cost),
          commands_for(findings, index)};
}

std::string advice_script(const check::Findings& findings) {
  std::string script = R"(#!/bin/sh
# Highwater's advice. Read it before you run it.
set -eu
first() { printf 'First %s. Then press Enter. ' "$1" && read -r _; }
)";
  for (const check::RemedyInfo& info : check::remedies_to_try) {
    for (std::size_t index = 0; index < findings.causes.size(); ++index) {
      if (findings.causes[index].remedy != info.remedy) continue;
      const CauseText told = tell_cause(findings, index);
      script += fmt::format("\n# {}. {}.\n", told.cause, told.advice);
      for (const std::string& line : told.commands) {
        script += line.starts_with(first_step)
                      ? "first " + shell_word(line.substr(first_step.size()))
                      : line;
        script += '\n';
      }
    }
  }
  return script;
}

}  // namespace highwater::report
