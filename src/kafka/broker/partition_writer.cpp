#include "kafka/broker/partition_writer.hpp"

#include "kafka/broker/disk_work.hpp"

namespace highwater::broker {

namespace {

constexpr std::int32_t offset_record_bytes = 60;
constexpr std::int32_t member_bytes = 200;
constexpr std::int32_t transaction_record_bytes = 70;

std::int32_t batch_bytes(const GroupWrite& write) {
  const auto bytes = Overloaded{
      [](const ClassicGroupRecord& group) { return std::ssize(group.members) * member_bytes; },
      [](const ConsumerGroupRecord&) { return std::ptrdiff_t{member_bytes}; },
      [&](const auto& /*offsets*/) {
        return std::ptrdiff_t{write.record_count()} * offset_record_bytes;
      }};
  return batch_header_bytes + static_cast<std::int32_t>(std::visit(bytes, write.content));
}

}  // namespace

Error PartitionWriter::append(GroupWrite write) {
  Batch batch{.timestamp = context_->now(), .bytes = batch_bytes(write)};
  if (write.transaction) {
    batch.producer_id = write.transaction->id;
    batch.producer_epoch = write.transaction->epoch;
    batch.kind = Batch::Kind::transactional;
    batch.base_sequence = Batch::no_sequence;
  }
  batch.records = context_->group_writes().add(context_->self(), std::move(write));
  return append(batch, rules().coordinator_awaits_isr ? Acks::leader : Acks::all);
}

Error PartitionWriter::append(TransactionRecord record) {
  return append(
      {.records = context_->transaction_records().add(context_->self(), std::move(record)),
       .timestamp = context_->now(),
       .bytes = batch_header_bytes + transaction_record_bytes},
      Acks::all);
}

Error PartitionWriter::append(const Batch& batch, Acks acks) {
  const log::AppendResult result = append_as_leader(*context_, partition(), batch, acks, guard_);
  if (result.error == Error::kafka_storage_error) parts_.replicas.note_io_error();
  if (result.error != Error::none) return result.error;
  if (start_disk_work(*context_, partition().log, result.work, disk_tag(slot_)) == 0) {
    publish();
  } else {
    parts_.replicas.appended().push_back(slot_);
  }
  return Error::none;
}

void PartitionWriter::publish() {
  parts_.replicas.mark_changed(partition());
  advance_high_watermark(*context_, parts_.replicas, partition());
}

std::optional<ProducerId> PartitionWriter::new_producer_id() {
  const InitProducerIdResponse answer = parts_.producer_ids.answer();
  return answer.error == Error::none ? std::optional{answer.producer_id} : std::nullopt;
}

}  // namespace highwater::broker
