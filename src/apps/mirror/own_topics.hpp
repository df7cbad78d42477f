// Writing and reading MirrorMaker's own topics: Connect's KafkaBasedLog.
#pragma once

#include "apps/mirror/lanes.hpp"
#include "apps/mirror/setup.hpp"
#include "kafka/client/consumer.hpp"
#include "kafka/client/producer.hpp"

namespace highwater::mirror {

inline constexpr client::RecordShape own_record_shape{.size = 60};

// For all of those topics on one cluster.
class OwnWriter {
 public:
  OwnWriter(const MirrorSetup& setup, const Side& side, Role role, client::RecordCounts earlier);

  // A heartbeat says nothing.
  void append(const OwnTopic& topic, std::optional<MirrorRecord> record = {});
  [[nodiscard]] std::int64_t unanswered(const OwnTopic& topic) const;

  void handle(Context& context, const Input& input) { producer_.handle(context, input); }
  // Returns whether any record was answered.
  bool run(Context& context, client::RecordCounts& written);
  void abandon(Context& context);

 private:
  struct Waiting {
    PartitionId partition{};
    std::optional<MirrorRecord> record;
  };

  OnLane<client::Producer> producer_;
  sim::Fifo<Waiting> waiting_;
  client::RecordCounts unanswered_;
};

// Reads one of them from its start, and goes on reading.
class OwnReader {
 public:
  OwnReader(const MirrorSetup& setup, const OwnTopic& topic, Role role);

  void handle(Context& context, const Input& input) { consumer_.handle(context, input); }
  // What has come since the last call.
  std::vector<MirrorRecord> read(Context& context);
  // It has had all that was there when it began.
  [[nodiscard]] bool has_read_to_end() const { return has_read_to_end_; }
  void hang_up(Context& context) { consumer_.hang_up(context); }

 private:
  bool awaits_end(Context& context);

  PartitionId partition_;
  OnLane<client::Consumer> consumer_;
  bool is_asking_ = false;
  bool has_read_to_end_ = false;
};

}  // namespace highwater::mirror
