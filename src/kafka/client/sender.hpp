// The producer's background thread: it sends batches, and decides what becomes of each.
#pragma once

#include <map>
#include <optional>

#include "kafka/client/accumulator.hpp"
#include "kafka/client/network_client.hpp"
#include "kafka/client/transactions.hpp"
#include "sim/slab.hpp"

namespace highwater::client {

// What a record's callback is told, for a whole batch.
struct SendAnswer {
  PartitionId partition{};
  Records records;
  std::optional<Offset> base_offset;  // none under acks=0
  Error error = Error::none;
};

class Sender {
 public:
  Sender(const BrokerList& bootstrap, RecordShape shape, const ProducerSettings& settings,
         RecordCounts earlier);

  [[nodiscard]] const ProducerSettings& settings() const { return settings_; }
  Metadata& metadata() { return network_.metadata(); }
  [[nodiscard]] const Metadata& metadata() const { return network_.metadata(); }
  Accumulator& accumulator() { return accumulator_; }
  [[nodiscard]] const Accumulator& accumulator() const { return accumulator_; }

  // poll() must follow.
  void handle(Context& context, const Input& input);
  // Sends what is ready. In a hurry, batches do not linger.
  void poll(Context& context, bool hurry);
  // Fails every unanswered batch with Error::producer_closed.
  void abandon(Context& context);
  void hang_up(Context& context) { network_.close_all(context); }
  sim::Fifo<SendAnswer>& answers() { return answers_; }
  std::optional<Transactions>& transactions() { return transactions_; }
  [[nodiscard]] const std::optional<Transactions>& transactions() const { return transactions_; }

 private:
  using Answer = ProduceResponse::Partition;

  // Sarama's search for a partition's leader, behind its circuit breaker.
  struct LeaderLookup {
    std::optional<Instant> ends;
    std::int32_t failures = 0;
    Instant breaker_closes;

    // Whether one has just failed. It begins one if none is under way.
    bool has_failed(Instant now);
  };

  void take(Context& context, const Replies& replies);
  void ask_for_producer_id(Context& context);
  void on_producer_id(Context& context, const Reply& reply);
  bool poll_transactions(Context& context);

  void review_holds();
  Instant send_to_ready(Context& context, bool hurry);
  bool send_request(Context& context, BrokerId leader);
  void on_produce(Context& context, const Reply& reply);
  void on_error(Context& context, BrokerId broker, BatchId id, const Answer& answer);
  bool can_retry(Instant now, const ProducerBatch& batch, const Answer& answer);
  void retry(Context& context, BatchId id, Error error);
  void succeed(Context& context, BrokerId broker, BatchId id, std::optional<Offset> base_offset);
  void fail(Context& context, BatchId id, Error error);
  void reject(Context& context, BatchId id, Error error);
  void give_up(Context& context, BatchId id, Error error);

  [[nodiscard]] Instant expiry_of(const ProducerBatch& batch) const;
  void expire_batches(Context& context);
  // Of those whose time is up, oldest first, the ones for which `expires(batch)` holds.
  void expire_some_batches(Context& context, auto expires);

  // What only other libraries do: sender_habits.cpp.
  bool fails_to_dial(Context& context, BrokerId leader);
  Instant attend_to_leaderless(Context& context);
  bool try_without_leader(Context& context, BatchId id, Instant& next_ready);
  bool waits_for_topic(Instant now, const ProducerBatch& batch, Instant& next_ready) const;
  [[nodiscard]] bool outlasts_limits(const ProducerBatch& batch) const;
  bool gives_up_at_gap(Context& context, BatchId id, Error error);
  [[nodiscard]] Instant retry_time(Context& context, std::int32_t retries, Error error);
  void bring_back_due(Context& context);
  void bring_back_all();

  ProducerSettings settings_;
  NetworkClient network_;
  Accumulator accumulator_;
  std::optional<Idempotence> idempotence_;
  std::optional<Transactions> transactions_;
  std::pair<ProducerIdentity, std::int64_t> holds_stand_for_;  // see review_holds
  Instant next_scan_at_;                                       // for expire_some_batches
  Instant ask_for_id_at_;                                      // never while the question is out
  sim::Slab<BatchList> requests_;
  std::multimap<Instant, BatchId> set_aside_;  // until their next attempt
  std::map<Slot, LeaderLookup> lookups_;       // until a write succeeds
  bool has_died_ = false;
  sim::Fifo<SendAnswer> answers_;
  Wakeup linger_ = wakeup_for(Timer::linger);
  Wakeup delivery_ = wakeup_for(Timer::delivery);
};

}  // namespace highwater::client
