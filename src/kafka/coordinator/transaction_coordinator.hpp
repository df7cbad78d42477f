// The transactional ids of one partition of __transaction_state, on its leader. Unlike a group's,
// a change takes effect only once the log has committed it, and until then nothing else can.
#pragma once

#include <boost/container/flat_set.hpp>
#include <map>
#include <set>

#include "kafka/coordinator/transitions.hpp"
#include "kafka/coordinator/turn.hpp"

namespace highwater::transaction {

using group::Caller;

// The broker that leads that partition.
class Host {
 public:
  // Under acks=all.
  virtual Error append(TransactionRecord record) = 0;
  [[nodiscard]] virtual Offset log_end() const = 0;
  // None while it is still waiting.
  [[nodiscard]] virtual std::optional<Error> check_replicated(Offset end) const = 0;
  [[nodiscard]] virtual const MetadataImage& metadata() const = 0;
  [[nodiscard]] virtual const Rules& rules() const = 0;
  // None until the controller has given it some.
  virtual std::optional<ProducerId> new_producer_id() = 0;
  virtual void respond(Caller caller, Message&& response) = 0;

 protected:
  ~Host() = default;
};

// One that a partition has yet to confirm.
struct Marker {
  TransactionalId id{};
  PartitionId partition{};
  Batch batch;
  bool operator==(const Marker&) const = default;
};

class Coordinator {
 public:
  // Its epoch is that of the partition's leader.
  Coordinator(const TransactionSettings& settings, LeaderEpoch epoch)
      : settings_(settings), epoch_(epoch) {}

  // The whole log, committed or not, in order. finish_loading() follows.
  void replay(const TransactionRecord& record, bool is_committed);
  void finish_loading(Context& context);

  void serve(Context& context, Host& host, Caller caller, const Message& request);
  // Does what time and the high watermark have made due. Call it after each of the others too.
  void advance(Context& context, Host& host);
  [[nodiscard]] Instant next_deadline() const;
  // Whoever waits is sent away.
  void unload(Context& context, Host& host);

  void list_markers(std::vector<Marker>& markers) const;
  // Whether there are any that it has not listed before.
  bool take_marker_news() { return std::exchange(has_marker_news_, false); }
  // A leader's last word on it.
  void on_marker(const Marker& marker, Error error);

  // Null if it does not know the id.
  [[nodiscard]] const TransactionRecord* find(TransactionalId id) const;

 private:
  using Cause = TransactionChanged::Cause;

  struct Asker {
    Caller caller = 0;
    Message response;  // if all goes well
  };
  struct Write {
    TransactionRecord record;
    Offset end;
    Instant deadline;
    std::optional<Asker> asker;
    Cause cause{};
  };
  struct Entry {
    TransactionRecord record;
    std::optional<Write> pending;
    std::optional<ProducerEpoch> bumped_from;  // in memory only
    PartitionSet unmarked;
    bool is_stuck = false;          // a leader has refused a marker for good
    bool has_failed_fence = false;  // the epoch is raised, and the abort is not in the log
    bool was_committed = true;      // when it was loaded
    Instant not_before;             // for the coordinator's own next try
    Instant filed_under = never;    // in `agenda_`
  };

  void serve(Context& context, Host& host, Caller caller, const InitProducerIdRequest& request);
  void serve(Context& context, Host& host, Caller caller, const AddPartitionsToTxnRequest& request);
  void serve(Context& context, Host& host, Caller caller, const AddOffsetsToTxnRequest& request);
  void serve(Context& context, Host& host, Caller caller, const EndTxnRequest& request);
  void add(Context& context, Host& host, Asker asker, const Transactor& from,
           const PartitionSet& partitions);
  // Null, once it has answered, unless the id is known and nothing is pending.
  Entry* entry_for(Host& host, const Asker& asker, TransactionalId id);
  void carry_out(Context& context, Host& host, Entry& entry, Asker asker, Decision decision);
  void fence(Context& context, Host& host, Entry& entry, std::optional<Asker> asker);
  void write(Context& context, Host& host, Entry& entry, Write write);
  void finish(Context& context, Host& host, Entry& entry, Error error);
  void begin_marking(Entry& entry);
  [[nodiscard]] Batch marker_for(const TransactionRecord& record) const;
  // When it next has to act of its own accord.
  [[nodiscard]] Instant due_at(const Entry& entry) const;
  void act(Context& context, Host& host, Entry& entry);
  void attend_to(Context& context, Host& host, Entry& entry);
  // After any change to its entry.
  void refile(TransactionalId id);

  TransactionSettings settings_;
  LeaderEpoch epoch_;
  std::map<TransactionalId, Entry> entries_;
  // So that no request costs a look at every entry.
  std::set<std::pair<Instant, TransactionalId>> agenda_;  // by due_at
  boost::container::flat_set<TransactionalId> busy_;      // with a write or markers under way
  bool has_marker_news_ = false;
};

}  // namespace highwater::transaction
