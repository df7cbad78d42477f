// What a coordinator of either kind has of its broker: Kafka's CoordinatorPartitionWriter. It is
// made for one turn.
#pragma once

#include "kafka/broker/producer_id_manager.hpp"
#include "kafka/broker/request_path.hpp"
#include "kafka/coordinator/transaction_coordinator.hpp"

namespace highwater::broker {

class PartitionWriter final : public group::Host, public transaction::Host {
 public:
  struct Parts {
    RequestPath& path;
    ReplicaManager& replicas;
    ProducerIdManager& producer_ids;
  };

  // `guard` is for offsets that come in a transaction.
  PartitionWriter(Context& context, Slot slot, const Parts& parts,
                  std::optional<log::VerificationGuard> guard = {})
      : context_(&context), slot_(slot), parts_(parts), guard_(guard) {}

  // Its inputs have this tag, and call for publish().
  [[nodiscard]] static Tag disk_tag(Slot slot) { return tag(Owner::coordinators, 1, slot); }
  void publish();

  Error append(GroupWrite write) override;
  Error append(TransactionRecord record) override;
  [[nodiscard]] Offset log_end() const override { return partition().log.end_offset(); }
  [[nodiscard]] Offset high_watermark() const override { return partition().log.high_watermark(); }
  [[nodiscard]] std::optional<Error> check_replicated(Offset end) const override {
    return replication::check_replicated(partition(), end);
  }
  [[nodiscard]] const MetadataImage& metadata() const override {
    return parts_.replicas.metadata();
  }
  [[nodiscard]] const Rules& rules() const override { return parts_.replicas.setup().rules; }
  std::optional<ProducerId> new_producer_id() override;
  void respond(group::Caller caller, Message&& response) override {
    parts_.path.respond(*context_, caller, std::move(response));
  }

 private:
  [[nodiscard]] Partition& partition() const { return parts_.replicas.partitions()[slot_]; }
  Error append(const Batch& batch, Acks acks);

  Context* context_;
  Slot slot_;
  Parts parts_;
  std::optional<log::VerificationGuard> guard_;
};

}  // namespace highwater::broker
