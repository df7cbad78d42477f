#include "scenario/fields.hpp"

#include "kafka/protocol/errors.hpp"

namespace highwater::scenario {
namespace {

using Shape = FieldInfo::Shape;
using Keys = FieldInfo::Keys;

constexpr std::uint8_t of_partition = 1U << raw(Owner::partition);
constexpr std::uint8_t of_node = 1U << raw(Owner::node);
constexpr std::uint8_t of_producer = 1U << raw(Owner::producer);
constexpr std::uint8_t of_consumer = 1U << raw(Owner::consumer);
constexpr std::uint8_t of_clients = of_producer | of_consumer;
constexpr std::uint8_t of_mirror = 1U << raw(Owner::mirror);
constexpr std::uint8_t of_run = 1U << raw(Owner::run);
constexpr std::uint8_t of_ledger = of_producer | of_run;

constexpr FieldInfo or_null(FieldInfo field) {
  field.nullable = true;
  return field;
}
constexpr FieldInfo once_settled(FieldInfo field) {
  field.needs_settling = true;
  return field;
}

constexpr auto field_table = std::to_array<FieldInfo>({
    {"replicas", Field::replicas, of_partition, Shape::broker_list,
     "The assigned replicas, the preferred leader first"},
    or_null({"leader", Field::leader, of_partition, Shape::broker,
             "As the controller has committed it"}),
    {"leader_epoch", Field::leader_epoch, of_partition, Shape::number, "0 at the start"},
    {"partition_epoch", Field::partition_epoch, of_partition, Shape::number,
     "Rises with every change to the partition's state"},
    {"isr", Field::isr, of_partition, Shape::broker_set, "The in-sync replicas"},
    {"elr", Field::elr, of_partition, Shape::broker_set, "The eligible leader replicas"},
    {"last_known_elr", Field::last_known_elr, of_partition, Shape::broker_set,
     "Whom the controller falls back on when the ISR and ELR are empty"},
    or_null({"high_watermark", Field::high_watermark, of_partition, Shape::number,
             "The leader's; null without a leader"}),
    or_null({"log_end", Field::log_end, of_partition, Shape::number,
             "Each replica's log end offset", Keys::brokers}),
    or_null({"high_watermarks", Field::high_watermarks, of_partition, Shape::number,
             "Each replica's own high watermark", Keys::brokers}),
    {"offline_ms", Field::offline_ms, of_partition, Shape::milliseconds,
     "Time without a leader so far"},
    {"under_min_isr_ms", Field::under_min_isr_ms, of_partition, Shape::milliseconds,
     "Time below min ISR so far"},
    {"unwritable_ms", Field::unwritable_ms, of_partition, Shape::milliseconds,
     "Time so far in which no broker could have acknowledged an `acks=all` write"},
    {"unreadable_ms", Field::unreadable_ms, of_partition, Shape::milliseconds,
     "Time so far in which no broker could have served a read"},
    or_null({"last_stable_offset", Field::last_stable_offset, of_partition, Shape::number,
             "The leader's: how far `read_committed` can read. Null unless it is running"}),
    {"state", Field::state, of_node, Shape::state, "Of its process"},
    or_null({"reason", Field::reason, of_node, Shape::text, "Why it is in that state"}),
    {"sent", Field::sent, of_ledger, Shape::number, "Records given to a producer"},
    {"acked", Field::acked, of_ledger, Shape::number,
     "Acknowledged; under `acks=0`, written to the socket"},
    {"failed", Field::failed, of_ledger, Shape::number, "Ended with an error"},
    {"unsent", Field::unsent, of_ledger, Shape::number,
     "Due, and never sent because `send()` was blocked; counted when the producer stops"},
    once_settled({"lost", Field::lost, of_ledger, Shape::number,
                  "Acked, and missing from the final log other than by retention"}),
    once_settled({"committed_lost", Field::committed_lost, of_ledger, Shape::number,
                  "Once below a high watermark, then gone"}),
    once_settled({"duplicated", Field::duplicated, of_ledger, Shape::number,
                  "Extra copies in the final log"}),
    once_settled({"reordered", Field::reordered, of_ledger, Shape::number,
                  "Out of their producer's order in the final log"}),
    once_settled({"failed_but_written", Field::failed_but_written, of_ledger, Shape::number,
                  "Failed, yet in the final log"}),
    once_settled({"consumed_then_lost", Field::consumed_then_lost, of_ledger, Shape::number,
                  "Read by a consumer, then gone"}),
    once_settled({"deleted", Field::deleted, of_ledger, Shape::number,
                  "Acknowledged, and removed by `delete_topic` or `delete_records`"}),
    {"aborted", Field::aborted, of_ledger, Shape::number,
     "In a transaction that was aborted; neither acked nor failed"},
    once_settled({"aborted_read", Field::aborted_read, of_ledger | of_consumer, Shape::number,
                  "Aborted, and read by a consumer, as `read_uncommitted` allows"}),
    once_settled({"compacted", Field::compacted, of_ledger, Shape::number,
                  "Removed by the cleaner from the final log"}),
    {"consumed", Field::consumed, of_ledger | of_consumer, Shape::number, "Read by a consumer"},
    {"reprocessed", Field::reprocessed, of_ledger | of_consumer, Shape::number,
     "Read again by the same consumer, or by its group"},
    {"skipped", Field::skipped, of_ledger | of_consumer, Shape::number,
     "Passed over by a consumer, or by its whole group"},
    {"errors", Field::errors, of_clients, Shape::number,
     "How often it saw each Kafka error, retried ones included", Keys::errors},
    or_null({"latency_ms", Field::latency_ms, of_producer, Shape::milliseconds,
             "From when a record is due to its acknowledgement", Keys::percentiles}),
    {"longest_stall_ms", Field::longest_stall_ms, of_clients, Shape::milliseconds,
     "The longest time without progress"},
    {"lag", Field::lag, of_consumer | of_mirror, Shape::number,
     "Records that it has yet to read, or to copy"},
    {"assignment", Field::assignment, of_consumer, Shape::partition_set,
     "The partitions that it reads"},
    or_null({"generation", Field::generation, of_consumer, Shape::number,
             "Of its group, or under KIP-848 its member epoch; null while it is no member"}),
    {"max_lag_ms", Field::max_lag_ms, of_mirror | of_run, Shape::milliseconds,
     "The longest from a record's writing to the acknowledgement of its copy"},
    {"mirrored", Field::mirrored, of_run, Shape::number, "Records that mirrors have copied"},
    {"missing", Field::missing, of_run, Shape::number,
     "Records that they should have, and have not"},
    {"mirror_duplicated", Field::mirror_duplicated, of_run, Shape::number,
     "Extra copies that they have made"},
    {"left_behind", Field::left_behind, of_run, Shape::number,
     "Acknowledged, and not at the destination of a `fail_over`; the most of any"},
    {"reread", Field::reread, of_run, Shape::number,
     "Processed again on another cluster, after a `fail_over`"},
    or_null({"recovery_ms", Field::recovery_ms, of_run, Shape::milliseconds,
             "From a `fail_over` until each client has got through; the longest of any"}),
    {"processed", Field::processed, of_run, Shape::number,
     "Inputs of processors that have an output, for a `read_committed` reader"},
    {"processor_duplicated", Field::processor_duplicated, of_run, Shape::number,
     "Further outputs of those inputs"},
    {"processor_missing", Field::processor_missing, of_run, Shape::number,
     "Inputs that their group has passed, and that have no output"},
});

constexpr bool is_indexed_by_field() {
  for (std::size_t index = 0; index < field_table.size(); ++index) {
    if (raw(field_table.at(index).value) != index) return false;
  }
  return true;
}
static_assert(is_indexed_by_field());

}  // namespace

std::span<const FieldInfo> all_fields() {
  return field_table;
}

const FieldInfo& info_of(Field field) {
  return field_table.at(raw(field));
}

bool is_checkable(const FieldInfo& field, Owner owner) {
  return field.belongs_to(owner) && (owner == Owner::run || !field.needs_settling);
}

std::vector<std::string_view> key_names(FieldInfo::Keys keys) {
  if (keys == Keys::percentiles) return {"p50", "p99", "max"};
  std::vector<std::string_view> names;
  if (keys != Keys::errors) return names;
  for (const Error error : all_errors()) {
    if (error != Error::none) names.push_back(highwater::name_of(error));
  }
  return names;
}

}  // namespace highwater::scenario
