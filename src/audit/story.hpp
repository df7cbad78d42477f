// How a finding came about.
//
// Keeping every record's history would slow each run for the sake of the few that go wrong. A run
// repeats exactly, so it is played again instead, this time following only the records concerned.
#pragma once

#include <map>
#include <vector>

#include "audit/audit.hpp"
#include "audit/moment.hpp"

namespace highwater::audit {

class Storyteller {
 public:
  // `history` tells which brokers have had each partition.
  Storyteller(const AuditSetup& audit_setup, const std::vector<Finding>& findings,
              const Story& history);

  // Takes a detailed replay's observations.
  void observe(const Observation& observation, const StoredFiles& stored_files);

  // In the order of the findings. Each is its record's own moments, with those of the run's
  // `history` that bear on them.
  [[nodiscard]] std::vector<Story> stories(const Story& history) const;

 private:
  struct Thread {
    Finding finding;
    std::vector<NodeId> cast;  // whose faults bear on it
    BrokerList replicas;       // at any time
    Story moments;
    Story asides;                     // of its partition, and in no history
    std::map<NodeId, Offset> copies;  // where each replica has the record
    bool committed = false;
    bool copies_told = false;
    std::optional<ProducerId> transaction;  // of the record, once it is in a log
    bool is_marked = false;
    std::map<ProducerId, Moment> last_markers;  // in its partition, until then
  };

  void follow_record(Thread& thread, const Observation& observation,
                     const StoredFiles& stored_files);
  static void follow_across(Thread& thread, const Observation& observation);
  static void follow_transaction(Thread& thread, const Observation& observation);
  [[nodiscard]] Copies copies_of(const Thread& thread, const StoredFiles& stored_files) const;
  [[nodiscard]] bool bears_on(const Thread& thread, const Moment& moment) const;
  [[nodiscard]] Story edit(const Thread& thread, const Story& history) const;

  boost::container::flat_map<BrokerId, NodeId> brokers_;
  std::vector<Thread> threads_;
  std::multimap<PartitionId, std::size_t> threads_of_;
  std::vector<std::size_t> threads_across_;
  std::vector<std::size_t> threads_of_contents_;
};

}  // namespace highwater::audit
