#pragma once

#include <boost/container/flat_map.hpp>
#include <map>
#include <optional>
#include <vector>

#include "audit/accounts.hpp"
#include "audit/committed_log.hpp"
#include "audit/record_set.hpp"
#include "audit/sequence_order.hpp"
#include "audit/setup.hpp"
#include "kafka/runtime/observation.hpp"

namespace highwater::audit {

// What became of every record: what its producer was told, who read it, and whether it was kept.
class Ledger {
 public:
  Ledger(std::size_t nodes, std::size_t partitions) : clients_(nodes), books_(partitions) {}

  void widen(std::size_t nodes, std::size_t partitions) {
    clients_.resize(nodes);
    books_.resize(partitions);
  }

  // Records of any other producer stay outside the ledger.
  void add_producer(NodeId producer, Acks acks) { clients_[raw(producer)].acks = acks; }
  // Its copies are held to the promise like any records, but are not in the totals.
  void add_mirror(NodeId mirror, Acks acks) {
    add_producer(mirror, acks);
    clients_[raw(mirror)].is_mirror = true;
  }
  void note_transactional(NodeId producer) { clients_[raw(producer)].is_transactional = true; }
  void note_real(NodeId client) { clients_[raw(client)].is_real = true; }
  // Its fetches are those of several groups, so one's repeat or jump may be another's progress.
  void note_shared(NodeId client) { clients_[raw(client)].is_shared = true; }
  // The members of one group read as one, under the name of the first.
  void add_member(NodeId consumer, NodeId first, const AuditSetup::Member& member);
  // A reader that is there by then owes the partition's records from the first.
  void note_creation(PartitionId partition, Instant at) { books_[raw(partition)].created_at = at; }
  // It has failed over to this cluster. What it passes over before it reads again, it may have
  // read on another, so that is for FailOverAudit to count.
  void note_arrival(NodeId client);
  // It has failed over to another. Once its whole group has, that owes nothing to what expires
  // here.
  void note_departure(NodeId client);
  // As for an arrival, where a mirror sends a group that has been here before.
  void note(const GroupOffsetSynced& synced);
  // A group owes nothing to the records that an operator moves it past.
  void note(const OffsetsChanged& changed);

  void note(Instant at, NodeId producer, const RecordsOffered& offered);
  void note(Instant at, NodeId producer, const RecordsUnsent& unsent);
  void note(Instant at, NodeId producer, const RecordsAcked& acked);
  void note(Instant at, NodeId producer, const RecordsFailed& failed);
  void note(Instant at, NodeId producer, const RecordsRenumbered& renumbered);
  void note(Instant at, NodeId client, const ClientSawError& seen);
  // `unreadable` offsets between its furthest position and the new one hold no record.
  void note(Instant at, NodeId consumer, const PositionMoved& moved, std::int64_t unreadable = 0);
  [[nodiscard]] Offset furthest(NodeId consumer, PartitionId partition) const;
  // `sent_at` is the timestamp of the records.
  void note(Instant at, NodeId consumer, const RecordsConsumed& consumed, Instant sent_at);

  // Enters a batch as kept: removed by retention, or found in the final log. In offset order.
  void keep_expired(PartitionId partition, const Batch& batch);
  void keep_final(PartitionId partition, const Batch& batch, Instant now, Excuse excuse,
                  Findings& findings);
  // For one that may have been entered already.
  void keep_once(PartitionId partition, const Batch& batch);
  // The cleaner has been over it, so no reader owes it anything unless it `note_readable` later.
  void keep_cleaned(PartitionId partition, const Batch& batch);
  void note_readable(PartitionId partition, const Batch& batch);
  // It is still there after all, or went by retention; or it is lost.
  void note_uncompacted(PartitionId partition, const Batch& batch);
  void unkeep(PartitionId partition, const Batch& batch);
  // By its marker.
  void note_outcome(PartitionId partition, const Batch& batch, bool is_aborted);
  // What only the audit of transactions can count.
  void add(NodeId client, const RecordCounts& counts) { counts_of(client) += counts; }
  void add_aborted_reads(NodeId consumer, NodeId producer, std::int64_t count);
  // An operator has deleted those of its records that lie below that offset.
  void note_purged(PartitionId partition, const Batch& batch, Offset below);
  // Or its topic. Readers may have passed it over before then only if it `was_committed`.
  void note_deleted(PartitionId partition, const Batch& batch, bool was_committed);
  // After that: offsets begin again at 0.
  void begin_anew(PartitionId partition);
  // Records that were there at time 0 have no producer to count them for, and go by their offsets.
  void note_backlog(PartitionId partition, Offset end) { books_[raw(partition)].backlog_end = end; }
  void note_lost_backlog(std::int64_t records) { backlog_.committed_lost += records; }

  // What covers the records that went without a break in the committed log.
  struct Excuses {
    Excuse committed;
    Excuse unseen;  // acknowledged under acks=all, where the audit saw no commit
    // A coordinator that has lost its log gives an epoch out twice, and a partition then takes a
    // transaction's new records for ones that it has.
    Excuse transactional;
  };
  // Once every final log is in, and before any partition is closed.
  void join_renumbered();
  // Counts what is missing from the final log.
  void close(PartitionId partition, const CommittedLog& committed_log, Instant now,
             const Excuses& excuses, Findings& findings);

  // A stall that is still going on counts up to `now`.
  [[nodiscard]] Account account(NodeId client, Instant now) const;
  [[nodiscard]] const RecordCounts& counts(NodeId client) const {
    return clients_[raw(client)].account.records;
  }
  [[nodiscard]] RecordCounts totals() const;
  // Of a processor, as a consumer.
  [[nodiscard]] const RecordCounts& reading(NodeId processor) const {
    return *clients_[raw(processor)].reading;
  }
  // Once it is closed.
  [[nodiscard]] const std::vector<Episode>& episodes() const { return episodes_; }
  // The last that the consumer, or its group, was seen to have.
  [[nodiscard]] std::optional<Offset> position(NodeId consumer, PartitionId partition) const;

  // What has become of one producer's records on one partition.
  struct Fate {
    RecordSet acked;
    RecordSet kept;  // until the ledger is closed, only what retention has removed
    std::int64_t extra_copies = 0;
    RecordSet deleted;  // with their topic
    // Of transactions: as their producer was told, and as the markers in the log have it.
    RecordSet aborted;
    RecordSet visible;
    RecordSet hidden;

    // Those of a transactional producer that count. One that is acknowledged does until the log
    // says otherwise: a topic can go before a marker.
    [[nodiscard]] RecordSet committed(std::int64_t first = 0, std::int64_t end = unlimited) const {
      RecordSet records =
          (kept.within(first, end) & acked.within(first, end)) - hidden.within(first, end);
      return records |= visible.within(first, end);
    }
  };
  [[nodiscard]] const Fate& fate_of(PartitionId partition, NodeId producer) const;
  // Calls `visit(producer, fate)`.
  void for_each_fate(PartitionId partition, auto visit) const {
    for (const auto& [producer, stream] : books_[raw(partition)].streams)
      visit(producer, static_cast<const Fate&>(stream));
  }

 private:
  struct Client {
    Account account;
    std::optional<Acks> acks;  // of a producer
    bool is_mirror = false;
    bool is_real = false;
    bool is_shared = false;
    bool is_transactional = false;
    Instant waiting_since;  // no answer has come since, though one is owed
    std::optional<GroupId> group;
    std::optional<NodeId> reads_as;
    bool reads_here = false;  // it has had a position on this cluster, and has not left since
    // Of a reader:
    bool commits_first = false;  // some member does
    Instant first_position_at = never;
    bool has_arrived = false;
    std::int32_t members_here = 0;
    bool has_left = false;  // with all its members
    // Of a processor, whose account has the fate of its own records: what it has read.
    std::optional<RecordCounts> reading;
  };
  struct Share {
    RecordSet consumed;
    RecordSet passed;  // kept, and behind the consumer
    RecordSet owed;    // those of them that no reset has taken it past
  };
  struct Stream : Fate {
    RecordSet failed;
    RecordSet purged;
    RecordSet cleaned;
    RecordSet uncompacted;
    RecordSet kept_as_other;                    // under another number, maybe on another partition
    std::vector<RecordsRenumbered> renumbered;  // within the partition
    Instant last_ack;
    bool failing = false;            // a record has failed since
    std::map<NodeId, Share> shares;  // by consumer
    // The part of the final log written under its latest producer id and epoch.
    std::pair<ProducerId, ProducerEpoch> session{no_producer_id, {}};
    RecordSet in_session;
    SequenceOrder order;  // of a real producer

    [[nodiscard]] RecordSet surviving() const { return RecordSet{kept} |= kept_as_other; }
    // Those of `count` records from `first`, numbered from `other` instead.
    [[nodiscard]] RecordSet surviving_as(std::int64_t first, std::int32_t count,
                                         std::int64_t other) const;
    // Such records may be there twice: when a batch fails, those in flight behind it get its
    // sequence numbers, and their transaction has to be aborted.
    [[nodiscard]] bool was_aborted(const Records& records) const {
      return aborted.overlaps(records.first, records.end());
    }
  };
  // One consumer or group on one partition.
  struct Reader {
    Offset first;  // it owes nothing to the records below its first position
    Offset position;
    Offset furthest;
    Instant last_delivery;
    // These stand in for `skipped` until the final log is known.
    boost::container::flat_map<NodeId, std::int64_t> jumped;
    RecordSet reset_over;  // offsets
    bool is_arriving = false;
    RecordSet passed_on_arrival;  // offsets
    RecordSet read_of_backlog;    // offsets
    std::optional<Episode> reprocessed;
    std::optional<Episode> skipped;
  };
  struct Book {
    std::map<NodeId, Stream> streams;  // by producer
    std::map<NodeId, Reader> readers;  // by consumer
    Instant created_at;
    Offset backlog_end;
    bool was_deleted = false;
  };

  struct Kept {
    Stream* stream = nullptr;  // null outside the ledger
    SequenceOrder::Place place{};
  };

  RecordCounts& counts_of(NodeId client) { return clients_[raw(client)].account.records; }
  RecordCounts& reading_of(NodeId consumer) {
    Client& client = clients_[raw(consumer)];
    return client.reading ? *client.reading : client.account.records;
  }
  // Null for a batch that is outside the ledger.
  Stream* stream_of(PartitionId partition, const Batch& batch);
  Kept keep(PartitionId partition, const Batch& batch);
  void note_passed(PartitionId partition, const Batch& batch, Stream& stream);
  [[nodiscard]] NodeId reader_of(NodeId consumer) const {
    return clients_[raw(consumer)].reads_as.value_or(consumer);
  }
  void count_reading(PartitionId partition, NodeId producer, const Stream& stream);

  [[nodiscard]] bool goes_by_sequence(const Batch& batch) const;

  void count_consumed(Instant at, NodeId consumer, const RecordsConsumed& consumed,
                      std::int64_t known, RecordCounts& producers);
  void count_skipped(PartitionId partition, NodeId consumer, std::int64_t skipped);
  void close_backlog(PartitionId partition);
  void close_reader(PartitionId partition, NodeId id, Instant now, bool may_skip,
                    Findings& findings);
  void count_losses(Finding finding, NodeId producer, const Stream& stream,
                    const CommittedLog& committed_log, const Excuses& excuses, Findings& findings);

  std::vector<Client> clients_;  // by node
  std::vector<Book> books_;      // by partition
  std::vector<RecordsRenumbered> renumbered_;
  std::vector<Episode> episodes_;
  RecordCounts backlog_;
};

}  // namespace highwater::audit
