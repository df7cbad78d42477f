// The transactional half of Kafka's TransactionManager.
//
//   initializing -> ready -> open -> committing or aborting -> ready, or initializing for an epoch
//   open, committing -> must_abort -> aborting                 any -> dead
//
// What became of a batch is told only when its transaction ends.
#pragma once

#include <optional>
#include <vector>

#include "kafka/client/transaction_link.hpp"

namespace highwater::client {

class Transactions {
 public:
  enum class State : std::uint8_t {
    initializing,
    ready,
    open,
    committing,
    aborting,
    must_abort,
    dead
  };

  // It has called initTransactions().
  explicit Transactions(const ProducerSettings& settings);

  // --- The application's side. After a timeout it repeats its call, and so only waits.

  [[nodiscard]] State state() const { return state_; }
  [[nodiscard]] Error error() const { return error_; }
  void begin();
  void send_offsets(Credentials from, CommittedOffsets offsets);
  [[nodiscard]] bool is_sending_offsets() const { return offsets_.has_value(); }
  void commit() { state_ = State::committing; }
  void abort();

  // --- The sender's side

  [[nodiscard]] const Transactor& transactor() const { return self_; }
  void note_partition(PartitionId partition);
  void note(const RecordsAcked& written) { written_.push_back(written); }
  void note(const RecordsFailed& failed) { failed_.push_back(failed); }
  // A record has failed.
  void fail(Error error);
  // A batch has expired, and nothing has shown whether it was written.
  void lose_sequence();

  // Returns whether records may go meanwhile.
  bool poll(Context& context, NetworkClient& network, bool has_unanswered_batches);
  // For a request of its own. No batch expires meanwhile.
  [[nodiscard]] bool is_waiting() const { return is_waiting_; }
  void on_reply(Context& context, NetworkClient& network, const Reply& reply);
  // The process is ending.
  void abandon(Context& context);

 private:
  using Outcome = TransactionEnded::Outcome;

  struct Offsets {
    TxnOffsetCommitRequest request;
    bool has_partition = false;  // in the transaction
  };

  std::optional<Message> next_request(Context& context, bool has_unanswered_batches);
  void succeed(Context& context, const Reply& reply);
  void refuse(Api api, Error error);
  void lose_id();
  void enter_error(State state, Error error);
  void finish(Context& context);
  void report(Context& context, Outcome outcome);

  Rules rules_;
  Duration timeout_;
  TransactionLink link_;
  Transactor self_;
  State state_ = State::initializing;
  Error error_ = Error::none;
  bool is_waiting_ = false;
  bool wants_epoch_ = false;
  bool has_started_ = false;       // the coordinator may know of this transaction
  std::int32_t open_commits_ = 0;  // requests that may have taken effect

  PartitionSet partitions_;
  PartitionSet adding_;  // in a request that has yet to succeed
  PartitionSet unadded_;
  std::optional<Offsets> offsets_;
  std::vector<RecordsAcked> written_;
  std::vector<RecordsFailed> failed_;
};

}  // namespace highwater::client
