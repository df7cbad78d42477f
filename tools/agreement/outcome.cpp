#include "tools/agreement/outcome.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <chrono>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "present/report/json.hpp"
#include "run/cluster.hpp"

namespace highwater::agreement {
namespace {

using Json = nlohmann::json;

constexpr std::array fate_fields{"lost",        "duplicated", "reordered",    "consumed_then_lost",
                                 "reprocessed", "skipped",    "missing",      "reread",
                                 "deleted",     "aborted",    "aborted_read", "compacted"};
// Older recordings have none of these.
constexpr std::array optional_counts{"deleted", "aborted", "aborted_read", "compacted"};
// The findings that the harness looks for too.
constexpr std::array findings_of_contents{"aborted-read", "torn-transaction", "hanging-transaction",
                                          "resurrected-key"};
constexpr std::array producer_counts{
    "sent", "acked", "failed", "lost", "duplicated", "reordered", "failed_but_written"};
constexpr std::array consumer_counts{"consumed", "reprocessed", "skipped"};

std::string set_text(const Json& brokers) {
  return fmt::format("[{}]", fmt::join(brokers.get<std::set<int>>(), ","));
}

// Replicas are named only once they have changed: older recordings have none.
Transition transition_in(const Json& change, const Json& first) {
  const Json& leader = change.at("leader");
  const Json replicas = change.value("replicas", Json{});
  const bool has_moved = replicas != first.value("replicas", Json{});
  return {change.at("at_ms"),
          fmt::format("leader {}, epochs {}/{}, ISR {}, ELR {}, last known {}{}",
                      leader.is_null() ? "none" : leader.dump(), change.at("leader_epoch").dump(),
                      change.at("partition_epoch").dump(), set_text(change.at("isr")),
                      set_text(change.at("elr")), set_text(change.at("last_known_elr")),
                      has_moved ? ", replicas " + replicas.dump() : "")};
}

void add_fates(Outcome& outcome, const std::string& prefix, const Json& counts) {
  for (const char* field : fate_fields) {
    if (counts.contains(field))
      outcome.fates[prefix + field] = counts.at(field) > 0 ? "some" : "none";
  }
}

void add_client(Outcome& outcome, const Json& client, std::span<const char* const> counts) {
  const std::string name = client.at("name");
  for (const char* field : counts) outcome.counts[name + " " + field] = client.at(field);
  for (const char* field : optional_counts) {
    if (client.contains(field)) outcome.counts[name + " " + field] = client.at(field);
  }
  add_fates(outcome, name + " ", client);
  std::vector<std::string> kinds;
  for (const auto& [kind, count] : client.at("errors").items()) {
    kinds.push_back(kind);
    outcome.counts[fmt::format("{} {}", name, kind)] = count;
  }
  outcome.errors[name + " errors"] =
      kinds.empty() ? "none" : fmt::to_string(fmt::join(kinds, ", "));
}

// Of its dealings with the coordinator, a real client shows only what reaches the application.
// A processor's producer shows all, but only its fencing cannot be taken for the consumer's error.
Json without_routine_errors(Json member) {
  Json shown = Json::object();
  for (const char* kind : {"COMMIT_FAILED", "PRODUCER_FENCED", "INVALID_PRODUCER_EPOCH",
                           "INVALID_TXN_STATE", "TRANSACTION_ABORTABLE"}) {
    if (member.at("errors").contains(kind)) shown[kind] = member.at("errors").at(kind);
  }
  member["errors"] = std::move(shown);
  return member;
}

// Whether or not it ever gets to join.
bool has_group(const cluster::Layout& layout, const std::string& consumer) {
  return std::ranges::any_of(layout.nodes(), [&](const cluster::NodeInfo& node) {
    return node.name == consumer && node.group;
  });
}

// A producer that is killed is told nothing. Highwater's name for what becomes of its records is no
// error of Kafka's, and both sides count those records as failed.
Json without_own_death(Json producer) {
  producer.at("errors").erase(std::string{name_of(Error::producer_closed)});
  return producer;
}

void add_group(Outcome& outcome, const Json& group) {
  History& history = outcome.histories["group " + group.at("name").get<std::string>()];
  history.push_back({0, "new"});
  for (const Json& change : group.at("history")) {
    const auto names = change.at("members").get<std::vector<std::string>>();
    history.push_back(
        {change.at("at_ms"), fmt::format("generation {} of [{}]", change.at("generation").dump(),
                                         fmt::join(names, ","))});
  }
}

void add_admin_call(Outcome& outcome, const std::string& name, const Json& call) {
  const Json& error = call.at("error");
  const Json& finished = call.at("finished_ms");
  outcome.errors[name + " error"] = error.is_null() ? "none" : error.get<std::string>();
  outcome.fates[name + " finishes"] = finished.is_null() ? "no" : "yes";
  if (!finished.is_null()) outcome.times_ms[name + " finished"] = finished;
  if (!call.at("offset").is_null()) outcome.counts[name + " offset"] = call.at("offset");
}

void add_processor(Outcome& outcome, const Json& processor) {
  const std::string prefix = processor.at("name").get<std::string>() + " inputs ";
  for (const char* field : {"processed", "duplicated", "missing"})
    outcome.counts[prefix + field] = processor.at(field);
  add_fates(outcome, prefix, processor);
}

void add_findings(Outcome& outcome, const Json& findings) {
  for (const std::string kind : findings_of_contents) {
    const auto is_it = [&](const Json& finding) { return finding.at("kind") == kind; };
    outcome.fates[kind] =
        std::any_of(findings.begin(), findings.end(), is_it) ? "found" : "not found";
  }
}

void add_mirror(Outcome& outcome, const Json& mirror) {
  const std::string prefix = mirror.at("name").get<std::string>() + " ";
  for (const char* field : {"mirrored", "missing", "duplicated"})
    outcome.counts[prefix + field] = mirror.at(field);
  add_fates(outcome, prefix, mirror);
  outcome.times_ms[prefix + "longest lag"] = mirror.at("max_lag_ms");
}

void add_fail_over(Outcome& outcome, const std::string& prefix, const Json& move) {
  for (const char* field : {"left_behind", "reread", "skipped"})
    outcome.counts[prefix + field] = move.at(field);
  add_fates(outcome, prefix, move);
  const Json& recovery = move.at("recovery_ms");
  outcome.fates[prefix + "recovers"] = recovery.is_null() ? "no" : "yes";
  if (!recovery.is_null()) outcome.times_ms[prefix + "recovery"] = recovery;
}

// How often a server that cannot start is tried is up to its supervisor, so that is not compared.
void add_exits(Outcome& outcome, const Json& exits) {
  std::set<std::string> nodes;
  for (const Json& each : exits) {
    const std::string node = each.at("node");
    if (nodes.insert(node).second) outcome.times_ms[node + " first exit"] = each.at("at_ms");
  }
  outcome.fates["nodes that exit by themselves"] = Json(nodes).dump();
}

// A recording is in the format of a result, so one reader serves both.
Outcome outcome_in(const Json& result, const cluster::Layout& layout) {
  Outcome outcome;
  for (const Json& partition : result.at("partitions")) {
    History& history = outcome.histories[partition.at("name")];
    for (const Json& change : partition.at("history"))
      history.push_back(transition_in(change, partition.at("history").front()));
  }
  add_fates(outcome, "", result.at("records"));
  outcome.fates["settled"] = result.at("settled") ? "yes" : "no";
  for (const char* field : optional_counts) {
    if (result.at("records").contains(field))
      outcome.counts[fmt::format("{} records", field)] = result.at("records").at(field);
  }
  if (result.contains("findings")) add_findings(outcome, result.at("findings"));
  add_exits(outcome, result.value("exits", Json::array()));
  // Only a dynamic quorum's are listed.
  if (result.contains("voters"))
    outcome.fates["voters"] = Json(result.at("voters").get<std::set<std::string>>()).dump();
  // Older recordings did not look.
  if (result.contains("diverged")) {
    outcome.fates["partitions whose replicas differ"] =
        Json(result.at("diverged").get<std::set<std::string>>()).dump();
  }
  for (const Json& producer : result.at("producers")) {
    add_client(outcome, without_own_death(producer), producer_counts);
    outcome.times_ms[producer.at("name").get<std::string>() + " longest stall"] =
        producer.at("longest_stall_ms");
  }
  for (const Json& group : result.value("groups", Json::array())) add_group(outcome, group);
  for (const Json& consumer : result.at("consumers")) {
    const bool is_member = has_group(layout, consumer.at("name"));
    add_client(outcome, is_member ? without_routine_errors(consumer) : consumer, consumer_counts);
  }
  for (const Json& each : result.value("processors", Json::array())) {
    add_processor(outcome, each);
    // A recording has this half of it among the consumers.
    if (each.contains("consumed"))
      add_client(outcome, without_routine_errors(each), consumer_counts);
  }
  int number = 0;
  for (const Json& call : result.at("admin"))
    add_admin_call(outcome, fmt::format("admin step {}", ++number), call);
  for (const Json& mirror : result.value("mirrors", Json::array())) add_mirror(outcome, mirror);
  number = 0;
  for (const Json& move : result.value("failovers", Json::array()))
    add_fail_over(outcome, fmt::format("fail-over {} ", ++number), move);
  return outcome;
}

// Takes two that overlap, and that the cleaner may have cut in different places.
bool differ(const Batch& one, const Batch& other) {
  return one.has_records() && other.has_records() &&
         (one.records.producer != other.records.producer ||
          one.records.first - one.base_offset.value !=
              other.records.first - other.base_offset.value);
}

// As the harness does: wherever both have a record. Each applies retention and compaction by
// itself.
bool differ(const log::StoredLog& one, const log::StoredLog& other) {
  std::size_t left = 0;
  std::size_t right = 0;
  while (left < one.batches.size() && right < other.batches.size()) {
    const Batch& ours = one.batches[left].batch;
    const Batch& theirs = other.batches[right].batch;
    const bool overlap =
        ours.base_offset < theirs.end_offset() && theirs.base_offset < ours.end_offset();
    if (overlap && differ(ours, theirs)) return true;
    ++(ours.end_offset() <= theirs.end_offset() ? left : right);
  }
  return false;
}

bool has_diverged(const cluster::Cluster& cluster, PartitionId id) {
  std::vector<const log::StoredLog*> logs;
  for (const BrokerId broker : cluster.partition(id).replicas) {
    const log::StoredLog* stored =
        cluster.nodes.stored_log(cluster.layout().node_of(broker, id), id);
    if (stored == nullptr) continue;
    if (std::ranges::any_of(logs, [&](const auto* each) { return differ(*each, *stored); }))
      return true;
    logs.push_back(stored);
  }
  return false;
}

// Of a topic that was deleted and created again, a recording has the last life alone.
void drop_earlier_lives(Json& history) {
  const auto deletion = std::find_if(history.rbegin(), history.rend(), [](const Json& change) {
    return change.at("reason") == "deleted";
  });
  history.erase(history.begin(), deletion.base());
}

// As a recording lists them.
Json exits_in(const cluster::Result& result) {
  Json exits = Json::array();
  for (const cluster::Happening& happening : result.happenings) {
    const audit::Moment& moment = happening.moment;
    const auto* ended = audit::fact_in<ProcessEnded>(moment);
    if (ended == nullptr || !is_own_failure(ended->reason)) continue;
    exits.push_back(
        {{"at_ms", std::chrono::duration<double, std::milli>{moment.at - time_zero}.count()},
         {"node", result.layout->name_of(moment.node)}});
  }
  return exits;
}

template <class Read>
auto read_file(const std::filesystem::path& path, std::string_view kind, Read read) {
  std::ifstream file{path};
  if (!file) throw std::runtime_error("cannot read " + path.string());
  try {
    return read(Json::parse(file));
  } catch (const Json::exception& error) {
    throw std::runtime_error(fmt::format("{} is not {}: {}", path.string(), kind, error.what()));
  }
}

}  // namespace

scenario::Scenario scenario_from(const std::string& json, const std::string& file,
                                 const scenario::Overrides& overrides) {
  scenario::Reading reading = scenario::read(json, file, overrides);
  for (const scenario::Diagnostic& diagnostic : reading.diagnostics) {
    if (diagnostic.severity == scenario::Severity::error)
      throw std::runtime_error(to_text(diagnostic));
  }
  return std::move(*reading.scenario);
}

Recording read_recording(const std::filesystem::path& path, const scenario::Overrides& overrides) {
  return read_file(path, "a recording", [&](const Json& json) {
    Recording recording{
        .name = path.stem().string(),
        .kafka = json.at("kafka"),
        .scenario = scenario_from(json.at("scenario").dump(), path.string(), overrides),
        .played_ms = json.at("played_ms")};
    recording.outcome = outcome_in(json, cluster::Layout{recording.scenario});
    return recording;
  });
}

Outcome outcome_of(const cluster::Result& result, const cluster::Cluster& cluster) {
  Json json = Json::parse(report::to_json(result));
  const scenario::Inventory inventory{*result.scenario};
  // A recording leaves them out.
  std::erase_if(json.at("partitions").get_ref<Json::array_t&>(), [&](const Json& partition) {
    return inventory.is_bookkeeping(
        scenario::parse_partition(partition.at("name").get<std::string>()).value().topic);
  });
  Json& diverged = json["diverged"] = Json::array();
  for (const PartitionId id : cluster.partitions()) {
    if (!cluster.layout().is_internal(id) && has_diverged(cluster, id))
      diverged.push_back(cluster.layout().name_of(id));
  }
  json["exits"] = exits_in(result);
  for (Json& partition : json.at("partitions")) drop_earlier_lives(partition.at("history"));
  return outcome_in(json, cluster.layout());
}

std::vector<KnownDifference> read_known_differences(const std::filesystem::path& path) {
  return read_file(path, "a list of differences", [](const Json& json) {
    std::vector<KnownDifference> known;
    for (const Json& each : json)
      known.push_back(
          {each.at("recording"), each.at("subject"), each.at("kafka"), each.at("cause")});
    return known;
  });
}

}  // namespace highwater::agreement
