// A single-threaded application that feeds a producer.
//
// Every record counted by RecordsOffered ends in exactly one RecordsAcked or RecordsFailed. While
// send() blocks, or a synchronous application waits for an answer, records wait their turn.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "apps/workload.hpp"
#include "kafka/client/producer.hpp"

namespace highwater::apps {

struct ProducerAppSetup {
  BrokerList bootstrap;
  Workload workload;
  ProducerSettings settings;
};

// What outlives a process, so that Records stay unique and Workload::records holds.
struct ProducerProgress {
  RateProgress rate;
  client::RecordCounts records;
  std::size_t next_topic = 0;
  std::int64_t transactions = 0;
};

class ProducerApp {
 public:
  ProducerApp(std::shared_ptr<const ProducerAppSetup> setup, ProducerProgress progress);

  void start(Context& context);
  void handle(Context& context, const Input& input);

  // These two work after Workload::until and after stop_offering(), but not after close().
  void offer(Context& context, std::int64_t count);
  // One record, to a partition of one of its topics.
  void offer_to(Context& context, PartitionId partition);

  // Offers the records that it is merely late for.
  void catch_up(Context& context);
  // Ends the rate, and drops the records that are waiting their turn.
  void stop_offering(Context& context);
  // Stops offering, flushes, and then exits.
  void close(Context& context);
  // The process is about to be killed: every unanswered record fails, and nothing is sent.
  void abandon(Context& context);

  [[nodiscard]] bool is_idle() const {
    const client::Transactions* transactions = producer_.transactions();
    return unanswered() == 0 && !demand_.has_extras() &&
           (transactions == nullptr || transactions->state() == client::Transactions::State::ready);
  }
  [[nodiscard]] std::int64_t unanswered() const;
  [[nodiscard]] ProducerProgress progress() const;

 private:
  using Send = client::Producer::Send;

  // What one turn of the application adds up to, so that it is observed once.
  struct Tally {
    std::int64_t offered = 0;
    std::int64_t timed_out = 0;
    std::int64_t too_large = 0;
    std::int64_t without_topic = 0;
  };

  void run(Context& context);
  void run_application(Context& context);
  void finish_turn(Context& context);
  [[nodiscard]] bool is_application_free() const;
  Send prepare(Context& context, const Demand::Run& run);
  std::int64_t try_send(Context& context, Send& send, Tally& tally);

  // In producer_transactions.cpp
  void run_in_transactions(Context& context);
  void steer_transaction(Context& context);
  [[nodiscard]] std::int64_t room_in_transaction() const;
  [[nodiscard]] bool is_transaction_whole(Instant now) const;

  std::shared_ptr<const ProducerAppSetup> setup_;
  Demand demand_;
  std::size_t next_topic_;
  client::Producer producer_;
  std::optional<Send> blocked_;
  bool fell_behind_ = false;  // it was not free when it last had a turn before the rate ended
  bool closing_ = false;
  std::int64_t transactions_;        // that it has meant to end, either way
  std::int64_t in_transaction_ = 0;  // records
  client::Wakeup next_record_ = wakeup_for(client::Timer::next_record);
  client::Wakeup max_block_ = wakeup_for(client::Timer::max_block);
};

// Ends the process, after an exception that a producer cannot go on from.
void give_up(Context& context, const client::Transactions& transactions);

}  // namespace highwater::apps
