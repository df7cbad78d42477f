#include "present/report/json.hpp"

#include <fmt/format.h>

#include "present/report/json_stream.hpp"
#include "present/report/narrator.hpp"

namespace highwater::report {
namespace {

constexpr int result_format = 1;

Json errors_json(const audit::Account& account) {
  Json json = Json::object();
  for (const auto& [error, count] : account.errors) json[std::string{name_of(error)}] = count;
  return json;
}

Json offsets_json(const boost::container::flat_map<BrokerId, Offset>& offsets) {
  Json json = Json::object();
  for (const auto& [broker, offset] : offsets) json[std::to_string(raw(broker))] = offset.value;
  return json;
}

Json change_json(const cluster::Change& change) {
  const PartitionState& state = *change.state;
  const std::optional<ElectedFrom>& source = change.reason.elected_from;
  return {{"at_ms", json_of(change.at)},
          {"replicas", json_of(state.replicas)},
          {"leader", json_of(state.leader)},
          {"leader_epoch", raw(state.leader_epoch)},
          {"partition_epoch", raw(state.partition_epoch)},
          {"isr", json_of(state.isr)},
          {"elr", json_of(state.elr)},
          {"last_known_elr", json_of(state.last_known_elr)},
          {"reason", name_of(change.reason.trigger)},
          {"broker", json_of(change.reason.broker)},
          {"elected_from", source ? Json(name_of(*source)) : Json{}}};
}

class ResultWriter {
 public:
  explicit ResultWriter(const cluster::Result& result) : result_(&result) {}

  [[nodiscard]] Json operator()(const cluster::PartitionStatus& partition) const {
    const PartitionState& state = *partition.state;
    return {{"name", layout().name_of(partition.id)},
            {"replicas", json_of(state.replicas)},
            {"adding_replicas", json_of(state.adding)},
            {"removing_replicas", json_of(state.removing)},
            {"leader", json_of(state.leader)},
            {"leader_epoch", raw(state.leader_epoch)},
            {"partition_epoch", raw(state.partition_epoch)},
            {"isr", json_of(state.isr)},
            {"elr", json_of(state.elr)},
            {"last_known_elr", json_of(state.last_known_elr)},
            {"high_watermark", json_of(partition.high_watermark)},
            {"last_stable_offset", json_of(partition.last_stable_offset)},
            {"log_end", offsets_json(partition.log_ends)},
            {"high_watermarks", offsets_json(partition.high_watermarks)},
            {"offline_ms", json_of(partition.offline)},
            {"under_min_isr_ms", json_of(partition.under_min_isr)},
            {"unwritable_ms", json_of(partition.unwritable)},
            {"unreadable_ms", json_of(partition.unreadable)},
            {"history", json_array(partition.history, change_json)}};
  }

  [[nodiscard]] Json operator()(const cluster::NodeStatus& node) const {
    Json json{{"name", layout().name_of(node.id)},
              {"state", name_of(node.state)},
              {"reason", node.reason ? Json(*node.reason) : Json{}}};
    if (node.kafka) json["kafka"] = highwater::name_of(*node.kafka);
    if (node.has_lost_raft_thread) json["raft_thread_died"] = true;
    for (const cluster::LogDirStatus& dir : node.log_dirs)
      json["log_dirs"].push_back({{"used_bytes", dir.used},
                                  {"capacity_bytes", dir.capacity ? Json(*dir.capacity) : Json{}},
                                  {"offline", dir.offline}});
    return json;
  }

  [[nodiscard]] Json operator()(const cluster::ProducerStatus& producer) const {
    const audit::Account& account = producer.account;
    Json json{{"name", layout().name_of(producer.id)}};
    json.update(counts_json(account.records));
    json["errors"] = errors_json(account);
    json["latency_ms"] = {{"p50", json_of(account.latency.percentile(50))},
                          {"p99", json_of(account.latency.percentile(99))},
                          {"max", json_of(account.latency.percentile(100))}};
    json["longest_stall_ms"] = json_of(account.longest_stall);
    return json;
  }

  [[nodiscard]] Json operator()(const cluster::ConsumerStatus& consumer) const {
    const audit::Account& account = consumer.account;
    return {{"name", layout().name_of(consumer.id)},
            {"consumed", account.records.consumed},
            {"reprocessed", account.records.reprocessed},
            {"skipped", account.records.skipped},
            {"aborted_read", account.records.aborted_read},
            {"errors", errors_json(account)},
            {"lag", consumer.lag},
            {"longest_stall_ms", json_of(account.longest_stall)},
            {"assignment", names_of(consumer.assignment)},
            {"generation", json_of(consumer.generation)}};
  }

  [[nodiscard]] Json operator()(const cluster::ProcessorStatus& processor) const {
    Json json = (*this)(processor.consumer);
    json["processed"] = processor.counts.processed;
    json["duplicated"] = processor.counts.duplicated;
    json["missing"] = processor.counts.missing;
    json["output"] = counts_json(processor.output);
    return json;
  }

  [[nodiscard]] Json operator()(const cluster::GroupStatus& group) const {
    const auto member = [this](const audit::GroupBook::Member& each) {
      return Json{{"name", layout().name_of(each.id.client)},
                  {"assignment", names_of(each.assignment)}};
    };
    const auto generation = [this](const audit::Moment& moment) {
      const auto& began = std::get<audit::GenerationBegan>(moment.what);
      Json members = names_of(began.members);
      std::sort(members.begin(), members.end());
      return Json{{"at_ms", json_of(moment.at)},
                  {"generation", raw(began.generation)},
                  {"members", members}};
    };
    Json offsets = Json::object();
    for (const auto& [id, committed] : group.book.offsets)
      offsets[layout().name_of(id)] = committed.offset.value;
    return {{"name", layout().name_of(group.id)},
            {"coordinator", json_of(group.coordinator)},
            {"state", group.state ? Json(name_of(*group.state)) : Json{}},
            {"generation", json_of(group.book.generation)},
            {"members", json_array(group.book.members, member)},
            {"offsets", offsets},
            {"history", json_array(group.history, generation)}};
  }

  [[nodiscard]] Json operator()(const audit::Episode& episode) const {
    return {{"kind", name_of(episode.kind)},
            {"group", episode.group ? Json(layout().name_of(*episode.group)) : Json{}},
            {"consumer", layout().name_of(episode.consumer)},
            {"partition", layout().name_of(episode.partition)},
            {"offset", episode.offset.value},
            {"count", episode.count},
            {"text", Narrator{*result_}.tell(episode)}};
  }

  [[nodiscard]] Json operator()(const cluster::AdminResult& call) const {
    return {{"at_ms", json_of(call.at)},
            {"finished_ms", json_of(call.finished_at)},
            {"do", name_of(result_->scenario->timeline[call.step].action)},
            {"error", json_of(call.answer.error)},
            {"message", message_of(call)},
            {"offset", json_of(call.answer.offset)}};
  }

  [[nodiscard]] Json operator()(const audit::Finding& finding) const {
    return {{"kind", name_of(finding.kind)},
            {"partition", finding.partition ? Json(layout().name_of(*finding.partition)) : Json{}},
            {"count", finding.count},
            {"permitted_by", finding.permitted_by ? Json(name_of(*finding.permitted_by)) : Json{}},
            {"text", Narrator{*result_}.tell(finding)}};
  }

  [[nodiscard]] Json operator()(const cluster::ExpectationResult& expectation) const {
    const auto [subject, expected, found] = tell_expectation(*result_, expectation);
    return {{"ok", expectation.ok},
            {"at_ms", json_of(expectation.at)},
            {"step", expectation.step ? Json(*expectation.step) : Json{}},
            {"subject", subject},
            {"expected", expected},
            {"found", found}};
  }

  [[nodiscard]] Json operator()(const cluster::IdleStep& idle) const {
    return tell_idle_step(*result_, idle);
  }

  [[nodiscard]] Json operator()(const audit::MirrorAccount& mirror) const {
    const scenario::Mirror& entry = result_->scenario->mirrors[layout().node(mirror.id).index];
    return {{"name", entry.name},
            {"from", entry.from},
            {"to", entry.to},
            {"mirrored", mirror.mirrored},
            {"missing", mirror.missing},
            {"duplicated", mirror.duplicated},
            {"orphaned", mirror.orphaned},
            {"lag", mirror.lag},
            {"max_lag_ms", json_of(mirror.max_lag)}};
  }

  [[nodiscard]] Json operator()(const audit::FailOverAccount& move) const {
    return {{"at_ms", json_of(move.at)},
            {"to", layout().name_of(move.to)},
            {"clients", names_of(move.clients)},
            {"left_behind", move.left_behind},
            {"recovery_ms", json_of(move.recovery)},
            {"reread", move.reread},
            {"skipped", move.skipped}};
  }

  void add_status(JsonStream& json, const cluster::ClusterStatus& status) const {
    json.add_array("producers", status.producers, *this);
    json.add_array("consumers", status.consumers, *this);
    json.add_array("processors", status.processors, *this);
    json.add_array("groups", status.groups, *this);
    json.add_array("nodes", status.nodes, *this);
    json.add("active_controller", layout().name_of(status.active_controller));
    if (const auto& voters = status.sites.front().metadata->voters)
      json.add_array("voters", *voters,
                     [&](const ControllerIdentity& each) { return layout().name_of(each.node); });
    json.add_array("partitions", status.partitions, *this);
    const scenario::Scenario& scenario = *result_->scenario;
    if (!scenario.names_clusters()) return;
    json.add_array("clusters", layout().sites(), [&](SiteId site) {
      return Json{
          {"name", layout().name_of(site)},
          {"kafka", name_of(scenario.release_of(site))},
          {"mode", name_in(mode_names, scenario.at(site).mode)},
          {"active_controller", layout().name_of(status.sites[raw(site)].active_controller)}};
    });
    json.add_array("mirrors", status.mirrors, *this);
  }

  [[nodiscard]] Json findings() const {
    Json json = json_array(result_->findings, *this);
    for (std::size_t index = 0; index < json.size(); ++index) {
      const bool is_named = !result_->known_bugs.empty() && result_->known_bugs[index];
      json[index]["known_bug"] = is_named ? Json(name_of(result_->known_bugs[index]->fix)) : Json{};
    }
    for (std::size_t index = 0; index < result_->stories.size(); ++index) {
      json[index]["story"] = story_json(result_->stories[index], result_->findings[index]);
      if (const std::optional<std::string> settings = tell_settings(*result_, index)) {
        json[index]["story"].push_back(
            {{"at_ms", json_of(result_->stories[index].back().at)}, {"text", *settings}});
      }
    }
    return json;
  }

  [[nodiscard]] Json episodes() const {
    Json json = json_array(result_->episodes, *this);
    for (std::size_t index = 0; index < result_->episode_stories.size(); ++index)
      json[index]["story"] = story_json(result_->episode_stories[index], result_->episodes[index]);
    return json;
  }

 private:
  [[nodiscard]] const cluster::Layout& layout() const { return *result_->layout; }

  template <class Ids>
  [[nodiscard]] Json names_of(const Ids& ids) const {
    return json_array(ids, [this](auto id) { return layout().name_of(id); });
  }

  template <class Subject>
  [[nodiscard]] Json story_json(const audit::Story& story, const Subject& subject) const {
    return json_array(story, [&](const audit::Moment& moment) {
      return Json{{"at_ms", json_of(moment.at)},
                  {"text", Narrator{*result_}.tell(moment, subject)}};
    });
  }

  // Kafka's own, if it gave one.
  [[nodiscard]] std::string message_of(const cluster::AdminResult& call) const {
    if (!call.finished_at)
      return call.waiting ? "it did not finish: " + tell_wait(*result_, *call.waiting)
                          : "it did not finish";
    return call.answer.message.empty() ? tell_answer(*result_, call.answer) : call.answer.message;
  }

  const cluster::Result* result_;
};

void add_result(JsonStream& json, const cluster::Result& result,
                const std::vector<std::string>& caveats) {
  const ResultWriter writer{result};
  const scenario::Scenario& scenario = *result.scenario;
  const auto fix_name = [](Fix fix) { return name_of(fix); };
  json.add("format", result_format);
  json.add("name", scenario.name);
  json.add("kafka", name_of(scenario.kafka));
  json.add("mode", name_in(mode_names, scenario.cluster.mode));
  json.add_array("without", scenario.without, fix_name);
  json.add_array("with", scenario.with, fix_name);
  json.add("seed", scenario.seed);
  json.add("digest", digest_text(result.digest));
  json.add("ok", result.ok);
  json.add("verdict", name_of(result.verdict));
  json.add("caveats", caveats);
  json.add("records", counts_json(result.records));
  writer.add_status(json, result.status);
  if (scenario.names_clusters()) json.add_array("failovers", result.fail_overs, writer);
  json.add_objects("snapshots", result.snapshots, [&](const cluster::ClusterStatus& status) {
    json.add("at_ms", json_of(status.at));
    writer.add_status(json, status);
  });
  json.add_array("admin", result.admin, writer);
  json.add("findings", writer.findings());
  json.add_array("near_misses", result.near_misses, writer);
  json.add("episodes", writer.episodes());
  json.add("within_budget", result.within_budget);
  json.add("settled", result.settled);
  json.add_array("expectations", result.expectations, writer);
  json.add_array("warnings", result.idle_steps, writer);
  json.add("stats", {{"events", result.events}, {"simulated_ms", json_of(result.ended_at)}});
}

}  // namespace

std::string digest_text(std::uint64_t digest) {
  return fmt::format("{:016x}", digest);
}

void write_json(const std::function<void(std::string_view)>& sink, const cluster::Result& result,
                const std::vector<std::string>& caveats) {
  JsonStream::write(sink, [&](JsonStream& json) { add_result(json, result, caveats); });
}

std::string to_json(const cluster::Result& result, const std::vector<std::string>& caveats) {
  std::string text;
  write_json([&](std::string_view piece) { text += piece; }, result, caveats);
  return text;
}

}  // namespace highwater::report
