#pragma once

#include <vector>

#include "kafka/broker/gauges.hpp"
#include "kafka/broker/request_path.hpp"
#include "kafka/broker/transaction_verifier.hpp"
#include "kafka/broker/vocabulary.hpp"
#include "kafka/runtime/alarm.hpp"

namespace highwater::broker {

// Produce requests and markers, from the append to the answer. Those under acks=all wait for the
// high watermark here, in Kafka's produce purgatory.
class ProduceHandler {
 public:
  // Appends to each partition. The I/O thread stays taken for as long as the disk holds it.
  void append(Context& context, ChannelId channel, RequestPath& path, ReplicaManager& replicas,
              const Clearances& clearances);
  // For inputs whose owner is Owner::produce_handler.
  void handle(Context& context, const Input& input, RequestPath& path, ReplicaManager& replicas);
  void recheck(Context& context, Slot slot, RequestPath& path, ReplicaManager& replicas);

  // An append keeps its I/O thread, and its logs' locks, until the disk is done.
  [[nodiscard]] std::int64_t threads_waiting_for_disk() const { return std::ssize(held_); }
  [[nodiscard]] bool waits_for_disk(Slot slot) const;
  [[nodiscard]] PurgatoryGauges purgatory() const;

 private:
  enum class Kind : std::uint8_t { disk, timeout };

  struct Appended {
    std::uint32_t entry = 0;  // in the response
    Slot slot = 0;
    Offset end;
    TopicUuid topic{};
  };
  struct Operation {
    ProduceResponse response;
    SmallVector<Appended, 2> unanswered;
    int disk_waits = 0;             // its own, and those of earlier appends to the same logs
    std::vector<ChannelId> behind;  // later appends that wait for this one
    Alarm timeout;
    Round checked_in{};
  };

  // Those that wait for one partition.
  struct Watchers {
    SmallVector<ChannelId, 2> channels;
    Offset least_end;  // none is replicated before the high watermark is there
    TopicUuid topic{};
  };

  void wait_for_log_locks(ChannelId channel);
  void end_disk_wait(Context& context, ChannelId channel, RequestPath& path,
                     ReplicaManager& replicas);
  void after_append(Context& context, ChannelId channel, RequestPath& path,
                    ReplicaManager& replicas);
  void finish_unacknowledged(Context& context, ChannelId channel, RequestPath& path);
  bool settle(ChannelId channel, ReplicaManager& replicas);
  void answer(Context& context, ChannelId channel, RequestPath& path,
              const ReplicaManager& replicas);
  void watch(ChannelId channel, const Appended& appended);
  void stop_watching(ChannelId channel, Slot slot);

  std::vector<Operation> operations_;  // by channel
  std::vector<Watchers> watchers_;     // by slot
  std::vector<ChannelId> held_;        // those whose I/O thread waits for the disk
};

}  // namespace highwater::broker
