// The Java producer, with the single-threaded application that feeds it.
//
// Every record counted by RecordsOffered ends in exactly one RecordsAcked or RecordsFailed. While
// send() blocks, or a synchronous application waits for an answer, records wait their turn.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "kafka/client/sender.hpp"
#include "kafka/client/workload.hpp"

namespace highwater::client {

struct ProducerSetup {
  BrokerList bootstrap;
  Workload workload;
  ProducerSettings settings;
};

// What outlives a process, so that Records stay unique and Workload::records holds.
struct ProducerProgress {
  RateProgress rate;
  RecordCounts records;
  std::size_t next_topic = 0;
};

class Producer {
 public:
  Producer(std::shared_ptr<const ProducerSetup> setup, ProducerProgress progress);

  void start(Context& context);
  void handle(Context& context, const Input& input);

  // These two work after Workload::until and after stop_offering(), but not after close().
  void offer(Context& context, std::int64_t count);
  // One record, to a partition of one of its topics.
  void offer_to(Context& context, PartitionId partition);

  // Ends the rate, and drops the records that are waiting their turn.
  void stop_offering(Context& context);
  // Stops offering, flushes, and then exits.
  void close(Context& context);
  // The process is about to be killed: every unanswered record fails, and nothing is sent.
  void abandon(Context& context);

  [[nodiscard]] bool is_idle() const { return unanswered() == 0 && !demand_.has_extras(); }
  [[nodiscard]] std::int64_t unanswered() const;
  [[nodiscard]] ProducerProgress progress() const;

 private:
  // Calls of KafkaProducer.send() for `count` records that are all alike.
  struct Send {
    TopicId topic{};
    std::optional<PartitionId> partition;  // if given, the topic and the key do not count
    std::optional<std::int64_t> key;
    std::int64_t count = 1;
    Instant called_at;
    Instant due_at;  // where its latency begins
    bool needs_memory = false;
  };

  // What one turn of the application adds up to, so that it is observed once.
  struct Tally {
    std::int64_t offered = 0;
    std::int64_t timed_out = 0;
    std::int64_t too_large = 0;
  };

  void run(Context& context);
  void run_application(Context& context);
  [[nodiscard]] bool is_application_free() const;
  Send prepare(Context& context, const Demand::Run& run);
  std::int64_t try_send(Context& context, Send& send, Tally& tally);
  bool has_metadata_for(const Send& send);
  std::int64_t append(Context& context, const Send& send);

  std::shared_ptr<const ProducerSetup> setup_;
  Demand demand_;
  std::size_t next_topic_;
  Sender sender_;
  std::optional<Send> blocked_;
  bool fell_behind_ = false;  // it was not free when it last had a turn before the rate ended
  bool closing_ = false;
  Wakeup next_record_ = wakeup_for(Timer::next_record);
  Wakeup max_block_ = wakeup_for(Timer::max_block);
};

}  // namespace highwater::client
