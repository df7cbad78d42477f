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
  Storyteller(const Charter& charter, const std::vector<Finding>& findings);

  // Takes a detailed replay's observations, less the metadata entries that were seen before.
  void observe(const Observation& observation, const Evidence& evidence);

  // In the order of the findings.
  [[nodiscard]] std::vector<Story> stories() const;

 private:
  struct Thread {
    Finding finding;
    std::vector<NodeId> cast;  // whose faults bear on it
    Story moments;
    std::map<NodeId, Offset> copies;  // where each replica has the record
    bool committed = false;
    std::optional<Instant> first_seen;
    Instant last_seen;
  };

  void follow_metadata(const Observation& observation, const MetadataEntry& entry);
  void follow_record(Thread& thread, const Observation& observation, const Evidence& evidence);
  [[nodiscard]] Copies copies_of(const Thread& thread, const Evidence& evidence) const;
  [[nodiscard]] static Story edit(const Thread& thread);

  MetadataImage metadata_;
  boost::container::flat_map<BrokerId, NodeId> brokers_;
  std::vector<Thread> threads_;
  std::multimap<PartitionId, std::size_t> threads_of_;
};

}  // namespace highwater::audit
