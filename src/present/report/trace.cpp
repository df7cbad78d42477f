#include "present/report/trace.hpp"

#include <array>

#include "present/report/json_line.hpp"
#include "present/report/narrator.hpp"

namespace highwater::report {
namespace {

template <class Enum, class... Names>
std::string_view nth_name(Enum value, Names... names) {
  return std::array{std::string_view{names}...}.at(raw(value));
}

// The same at both ends.
std::uint64_t connection_number(ConnectionId id) {
  return std::min(raw(id), raw(sim::other_end(id)));
}

// Those of the metadata log.
class RecordFields {
 public:
  explicit RecordFields(const cluster::Layout& layout) : layout_(&layout) {}

  Json operator()(const RegisterBrokerRecord& record) const {
    return {{"type", "register"},
            {"broker", raw(record.registration.id)},
            {"broker_epoch", raw(record.registration.epoch)},
            {"clean", record.after_clean_shutdown}};
  }
  Json operator()(const BrokerChangeRecord& record) const {
    return {{"type", nth_name(record.change, "fence", "fence", "unfence", "controlled-shutdown",
                              "unregister")},
            {"broker", raw(record.broker)}};
  }
  Json operator()(const PartitionRecord& record) const {
    const PartitionState& state = *record.state;
    return {{"type", "partition"},
            {"partition", layout_->name_of(record.partition)},
            {"replicas", json_of(state.replicas)},
            {"leader", json_of(state.leader)},
            {"leader_epoch", raw(state.leader_epoch)},
            {"partition_epoch", raw(state.partition_epoch)},
            {"isr", json_of(state.isr)},
            {"elr", json_of(state.elr)},
            {"reason", name_of(record.reason.trigger)}};
  }

  Json operator()(const TopicRecord& record) const {
    return {{"type", "topic"},
            {"topic", record.topic->name},
            {"partitions", record.topic->partitions.size()},
            {"config", entries(record.topic->config)}};
  }
  Json operator()(const BrokerConfigRecord& record) const {
    return {{"type", "broker-config"},
            {"broker", json_of(record.broker)},
            {"config", entries(*record.config)}};
  }
  Json operator()(const RemoveTopicRecord& record) const {
    return {{"type", "remove-topic"}, {"topic", layout_->name_of(record.id)}};
  }
  Json operator()(const FeaturesRecord& record) const {
    Json json{{"type", "features"}};
    for (const auto& [name, feature] : feature_names)
      json[std::string{name}] = record.features[feature];
    return json;
  }
  Json operator()(const ClientQuotasRecord& /*record*/) const {
    return {{"type", "client-quotas"}};
  }
  Json operator()(const ControllersRecord& record) const {
    return controllers("controllers", *record.controllers);
  }
  Json operator()(const VotersRecord& record) const {
    return controllers("voters", *record.voters);
  }

 private:
  [[nodiscard]] Json controllers(std::string_view type, const Controllers& listed) const {
    const auto name = [this](const ControllerIdentity& each) {
      return layout_->name_of(each.node);
    };
    return {{"type", type}, {"nodes", json_array(listed, name)}};
  }
  static Json entries(const DynamicConfig& config) {
    Json json = Json::object();
    for (const auto& [key, value] : config.entries) json[key] = value;
    return json;
  }

  const cluster::Layout* layout_;
};

// The fields of each kind of observation, after its name.
class TraceFields {
 public:
  explicit TraceFields(const cluster::Layout& layout) : layout_(&layout) {}

  JsonLine operator()(const StepPlayed& fact) const {
    return {{"event", fact.released ? "step_released" : "step"},
            {"step", fact.step},
            {"nodes", names(fact.nodes)},
            {"peers", names(fact.peers)}};
  }
  JsonLine operator()(SettlingBegan /*fact*/) const { return {{"event", "settling"}}; }
  JsonLine operator()(const ProcessStarted& fact) const {
    return {{"event", "process_started"}, {"by_supervisor", fact.by_supervisor}};
  }
  JsonLine operator()(const ProcessEnded& fact) const {
    return {{"event", "process_ended"},
            {"reason", name_of(fact.reason)},
            {"clean_shutdown_marker", fact.marker.has_value()}};
  }
  JsonLine operator()(const PowerLost& fact) const {
    return {{"event", "power_lost"}, {"wiped", fact.wiped}};
  }

  JsonLine operator()(const BrokerPhaseChanged& fact) const {
    return {{"event", "broker_phase"},
            {"phase", nth_name(fact.phase, "starting", "recovering", "running",
                               "controlled-shutdown", "flushing")}};
  }
  JsonLine operator()(const RoleChanged& fact) const {
    return about(fact.leads ? "became_leader" : "became_follower", fact.partition,
                 {{"leader", json_of(fact.leader)},
                  {"leader_epoch", raw(fact.epoch)},
                  {"log_end", fact.log_end.value},
                  {"high_watermark", fact.high_watermark.value}});
  }
  JsonLine operator()(const HighWatermarkMoved& fact) const {
    return about("high_watermark", fact.partition,
                 {{"offset", fact.high_watermark.value}, {"leads", fact.leads}});
  }
  JsonLine operator()(const DivergenceFound& fact) const {
    return about("divergence", fact.partition,
                 {{"leader_epoch", raw(fact.leaders.epoch)},
                  {"end", fact.leaders.end.value},
                  {"needs_another_round", fact.needs_another_round}});
  }
  JsonLine operator()(const LogCut& fact) const {
    return about(
        "log_cut", fact.partition,
        {{"cause", name_of(fact.cause)}, {"to", fact.to.value}, {"batches", fact.removed->size()}});
  }
  JsonLine operator()(const LogStartMoved& fact) const {
    return about("log_start", fact.partition, {{"offset", fact.log_start.value}});
  }
  JsonLine operator()(const LogCleaned& fact) const {
    return about("log_cleaned", fact.partition,
                 {{"up_to", fact.up_to.value},
                  {"removed", fact.removed},
                  {"tombstones", fact.tombstones},
                  {"markers", fact.markers}});
  }
  JsonLine operator()(const IsrProposed& fact) const {
    return about("isr_proposed", fact.partition,
                 {{"from", json_of(fact.from)}, {"to", json_of(fact.to)}});
  }
  JsonLine operator()(const IsrTakenUp& fact) const {
    return about("isr_taken_up", fact.partition,
                 {{"isr", json_of(fact.isr)}, {"under_min_isr", fact.under_min_isr}});
  }
  JsonLine operator()(const IsrProposalAccepted& fact) const {
    return about("isr_accepted", fact.partition, {{"expands", fact.expands}});
  }
  JsonLine operator()(const IsrProposalRefused& fact) const {
    return about("isr_refused", fact.partition, {{"error", json_of(fact.error)}});
  }
  JsonLine operator()(const IsrAdditionForgotten& fact) const {
    return about("isr_forgotten", fact.partition, {{"follower", json_of(fact.follower)}});
  }
  JsonLine operator()(const LatestOffsetAnswered& fact) const {
    return about("latest_offset", fact.partition,
                 {{"offset", fact.offset.value}, {"leader_epoch", raw(fact.epoch)}});
  }
  JsonLine operator()(const BatchAppended& fact) const {
    const Batch& batch = fact.batch;
    JsonLine json = about("append", fact.partition,
                          {{"leads", fact.leads},
                           {"offset", batch.base_offset.value},
                           {"leader_epoch", raw(batch.leader_epoch)},
                           {"bytes", batch.bytes},
                           {"records", records(batch.records)}});
    if (batch.kind != Batch::Kind::plain)
      json.add({{"transaction", nth_name(batch.kind, "", "data", "commit", "abort")}});
    return json;
  }

  JsonLine operator()(const QuorumRoleChanged& fact) const {
    return {{"event", "quorum_role"},
            {"role", nth_name(fact.role, "unattached", "follower", "prospective", "candidate",
                              "leader", "resigned")},
            {"epoch", raw(fact.epoch)},
            {"leader", fact.leader ? Json(layout_->name_of(*fact.leader)) : Json{}}};
  }
  JsonLine operator()(const ControllerActivated& fact) const {
    return {{"event", "controller_activated"}, {"epoch", raw(fact.epoch)}};
  }
  JsonLine operator()(const MetadataCommitted& fact) const {
    const MetadataEntry& entry = fact.entry;
    const auto record = [this](const MetadataRecord& each) {
      return std::visit(RecordFields{*layout_}, each);
    };
    return {{"event", "metadata_committed"},
            {"offset", entry.base_offset.value},
            {"epoch", raw(entry.epoch)},
            {"records", json_array(entry.all_records(), record)}};
  }

  JsonLine operator()(const ServerChanged& fact) const {
    return {{"event", "server_changed"},
            {"kafka", fact.release.empty() ? Json{} : Json(fact.release)},
            {"moved", fact.has_moved}};
  }
  JsonLine operator()(const RaftThreadDied& fact) const {
    return {{"event", "raft_thread_died"}, {"reason", name_of(fact.reason)}};
  }
  JsonLine operator()(const DirectoryFailed& fact) const {
    return {{"event", "directory_failed"},
            {"dir", raw(fact.volume)},
            {"full", fact.is_full},
            {"replicas", fact.partitions.size()}};
  }
  JsonLine operator()(const ClientThrottled& fact) const {
    return {{"event", "throttled"},
            {"client_id", fact.client_id},
            {"fetches", fact.fetches},
            {"by_ms", json_of(fact.by)}};
  }
  JsonLine operator()(const VersionRefused& fact) const {
    return {
        {"event", "version_refused"}, {"api", name_of(fact.api)}, {"broker", json_of(fact.sender)}};
  }
  JsonLine operator()(const RecordsRenumbered& fact) const {
    return {{"event", "records_renumbered"},
            {"partition", layout_->name_of(fact.partition)},
            {"first", fact.records.first},
            {"count", fact.records.count},
            {"earlier", fact.earlier},
            {"earlier_partition", layout_->name_of(fact.earlier_partition)}};
  }
  JsonLine operator()(const OffsetsChanged& fact) const {
    Json offsets = Json::object();
    for (const auto& [id, committed] : fact.offsets)
      offsets[layout_->name_of(id)] = committed.offset.value;
    return {
        {"event", "offsets_changed"},
        {"group", layout_->name_of(fact.group)},
        {"cause", nth_name(fact.cause, "reset", "expired", "expired", "topic-deleted", "deleted")},
        {"offsets", offsets}};
  }
  JsonLine operator()(const GroupEvent& fact) const {
    return {{"event", "group"},
            {"group", layout_->name_of(fact.group)},
            {"what", nth_name(fact.kind, "member-left", "session-expired", "rebalance-timeout",
                              "static-member-returned", "poll-timeout", "coordinator-loaded")},
            {"member", fact.member ? Json(layout_->name_of(*fact.member)) : Json{}}};
  }

  JsonLine operator()(const TransactionChanged& fact) const {
    return {{"event", "transaction_state"},
            {"transactional_id", layout_->names()->transactional_ids.at(raw(fact.id))},
            {"producer_id", raw(fact.producer.id)},
            {"producer_epoch", raw(fact.producer.epoch)},
            {"state", name_of(fact.state)},
            {"cause", nth_name(fact.cause, "request", "timeout", "successor", "loaded",
                               "loaded-uncommitted")}};
  }
  JsonLine operator()(const TransactionEnded& fact) const {
    return {{"event", "transaction_ended"},
            {"outcome", nth_name(fact.outcome, "committed", "aborted", "in-doubt")},
            {"error", json_of(fact.error)}};
  }
  JsonLine operator()(const RecordsProcessed& fact) const {
    return about("processed", fact.input,
                 {{"offset", fact.base_offset.value},
                  {"to", layout_->name_of(fact.partition)},
                  {"records", records(fact.records)}});
  }

  JsonLine operator()(const RecordsOffered& fact) const {
    return {{"event", "offered"}, {"count", fact.count}};
  }
  JsonLine operator()(const RecordsUnsent& fact) const {
    return {{"event", "unsent"}, {"count", fact.count}};
  }
  JsonLine operator()(const RecordsAcked& fact) const {
    return about("acked", fact.partition,
                 {{"broker", raw(fact.broker)},
                  {"offset", json_of(fact.base_offset)},
                  {"records", records(fact.records)}});
  }
  JsonLine operator()(const RecordsFailed& fact) const {
    return about("failed", fact.partition,
                 {{"error", json_of(fact.error)}, {"records", records(fact.records)}});
  }
  JsonLine operator()(const ClientSawError& fact) const {
    return about("client_error", fact.partition,
                 {{"error", json_of(fact.error)}, {"broker", json_of(fact.broker)}});
  }
  JsonLine operator()(const ProducerEpochBumped& fact) const {
    return {{"event", "producer_epoch"}, {"epoch", raw(fact.epoch)}};
  }
  JsonLine operator()(const RecordsConsumed& fact) const {
    return about("consumed", fact.partition,
                 {{"offset", fact.base_offset.value}, {"records", records(fact.records)}});
  }
  JsonLine operator()(const PositionMoved& fact) const {
    return about("position", fact.partition,
                 {{"cause", nth_name(fact.cause, "first-position", "out-of-range", "truncation",
                                     "committed")},
                  {"from", json_of(fact.from)},
                  {"to", fact.to.value}});
  }
  JsonLine operator()(const AdminFinished& fact) const {
    return {{"event", "admin_finished"}, {"step", fact.call}, {"error", json_of(fact.error)}};
  }

  JsonLine operator()(const RecordsMirrored& fact) const {
    return about("mirrored", fact.partition,
                 {{"offset", fact.base_offset.value},
                  {"records", records(fact.records)},
                  {"to", layout_->name_of(fact.copied_to)},
                  {"first_copy", fact.first_copy}});
  }
  JsonLine operator()(const MirrorEvent& fact) const {
    return about("mirror", fact.partition,
                 {{"what", nth_name(fact.kind, "tasks-started", "tasks-revoked", "record-refused",
                                    "found-gap")},
                  {"error", json_of(fact.error)}});
  }
  JsonLine operator()(const GroupOffsetSynced& fact) const {
    return about("group_offset_synced", fact.partition,
                 {{"group", layout_->name_of(fact.group)},
                  {"offset", fact.downstream.value},
                  {"source", layout_->name_of(fact.source)},
                  {"source_offset", fact.upstream.value}});
  }
  JsonLine operator()(const FailedOver& fact) const {
    return {{"event", "failed_over"}, {"step", fact.step}, {"from", layout_->name_of(fact.from)}};
  }

  JsonLine operator()(const MessageSent& fact) const {
    return {{"event", fact.is_request ? "request" : "response"},
            {"api", name_of(fact.api)},
            {"to", layout_->name_of(fact.to)},
            {"bytes", fact.bytes},
            {"connection", connection_number(fact.connection)}};
  }

  JsonLine operator()(const MessageRead& fact) const {
    return {{"event", "read"}, {"connection", connection_number(fact.connection)}};
  }

  JsonLine operator()(const BatchMoved& fact) const {
    return about("batch", fact.partition,
                 {{"stage", nth_name(fact.stage, "sent", "received", "queued", "dequeued", "parked",
                                     "answered")},
                  {"since_ms", json_of(fact.at)},
                  {"error", json_of(fact.error)},
                  {"records", records(fact.batch.records)}});
  }
  JsonLine operator()(const RequestServed& fact) const {
    return {{"event", "served"},
            {"api", name_of(fact.api)},
            {"request_queue_ms", json_of(fact.request_queue)},
            {"local_ms", json_of(fact.local)},
            {"remote_ms", json_of(fact.remote)},
            {"response_queue_ms", json_of(fact.response_queue)},
            {"response_send_ms", json_of(fact.response_send)},
            {"record_bytes", fact.record_bytes}};
  }

 private:
  [[nodiscard]] JsonLine about(std::string_view event, std::optional<PartitionId> partition,
                               std::initializer_list<JsonLine::Field> fields) const {
    JsonLine json{{"event", event}};
    if (partition) {
      json.add({{"partition", layout_->name_of(*partition)}});
    } else {
      json.add({{"partition", Json{}}});
    }
    json.add(fields);
    return json;
  }
  [[nodiscard]] Json names(const std::vector<NodeId>& nodes) const {
    return json_array(nodes, [this](NodeId node) { return layout_->name_of(node); });
  }
  [[nodiscard]] JsonLine records(const Records& carried) const {
    return {{"producer", layout_->name_of(carried.producer)},
            {"first", carried.first},
            {"count", carried.count}};
  }

  const cluster::Layout* layout_;
};

}  // namespace

std::string trace_line(const Observation& observation, const cluster::Layout& layout) {
  JsonLine line{{"at_ms", json_of(observation.at)}, {"node", layout.name_of(observation.node)}};
  if (const std::string& cluster = layout.name_of(observation.site); !cluster.empty())
    line.add({{"cluster", cluster}});
  return std::move(line).followed_by(std::visit(TraceFields{layout}, observation.fact));
}

}  // namespace highwater::report
