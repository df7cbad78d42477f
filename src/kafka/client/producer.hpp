// The Java producer as an application meets it: KafkaProducer.
//
// Each record that send() takes ends in exactly one RecordsAcked or RecordsFailed: in a
// transaction, when that ends.
#pragma once

#include <cstdint>
#include <optional>

#include "kafka/client/sender.hpp"

namespace highwater::client {

class Producer {
 public:
  // Calls of send() for `count` records that are all alike.
  struct Send {
    TopicId topic{};
    std::optional<std::int32_t> index;     // of a partition of the topic
    std::optional<PartitionId> partition;  // if given, the topic and the key do not count
    std::optional<std::int64_t> key;
    std::int64_t count = 1;
    Instant called_at;
    Instant due_at;  // where its latency begins
    bool needs_memory = false;
    bool wraps = false;  // an index beyond the last partition counts from the first again
  };
  // For how many of those records send() has returned, and what it threw for them.
  struct Returned {
    std::int64_t count = 0;
    Error error = Error::none;
  };

  // `earlier` is what the application's last process has sent, so that Records stay unique.
  Producer(const BrokerList& bootstrap, TopicList topics, RecordShape shape,
           const ProducerSettings& settings, RecordCounts earlier)
      : sender_(bootstrap, shape, settings, std::move(earlier)),
        unasked_topics_(std::move(topics)) {}

  void start(Context& context);
  // While it returns for no record it blocks: call it again after each input, and by deadline_of().
  Returned send(Context& context, Send& send);
  [[nodiscard]] Instant deadline_of(const Send& send) const;
  // The last records that such a call has taken, if it named an index.
  [[nodiscard]] std::pair<PartitionId, Records> last_of(const Context& context, const Send& send,
                                                        std::int64_t count);
  // Null without a transactional id.
  Transactions* transactions() {
    return sender_.transactions() ? &*sender_.transactions() : nullptr;
  }
  [[nodiscard]] const Transactions* transactions() const {
    return sender_.transactions() ? &*sender_.transactions() : nullptr;
  }
  void allow_auto_create(bool allowed) {
    sender_.metadata().allow_auto_create(allowed && sender_.settings().allow_auto_create);
  }
  void set_shape(TopicId topic, RecordShape shape) {
    sender_.accumulator().set_shape(topic, shape);
  }
  void number_from(PartitionId partition, std::int64_t next_record) {
    sender_.accumulator().number_from(partition, next_record);
  }
  // If its settings ask for callbacks. The caller empties it.
  sim::Fifo<SendAnswer>& answers() { return sender_.answers(); }

  // run_in_background() must follow.
  void handle(Context& context, const Input& input) { sender_.handle(context, input); }
  // The sender thread's turn. In a hurry, batches do not linger.
  void run_in_background(Context& context, bool hurry) { sender_.poll(context, hurry); }
  // The process is about to be killed: every unanswered record fails, and nothing is sent.
  void abandon(Context& context) { sender_.abandon(context); }
  void hang_up(Context& context) { sender_.hang_up(context); }

  [[nodiscard]] std::int64_t unanswered() const { return sender_.accumulator().unanswered(); }
  [[nodiscard]] RecordCounts record_counts() const { return sender_.accumulator().record_counts(); }

 private:
  void ask_for_topics();
  bool has_metadata_for(const Send& send);
  [[nodiscard]] Instant gives_topic_up_at(const Send& send) const;
  std::int64_t append(Context& context, const Send& send);
  Returned refuse(const Send& send, Error error);

  Sender sender_;
  TopicList unasked_topics_;
};

}  // namespace highwater::client
