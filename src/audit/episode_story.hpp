// How a consumer came to process a record twice, or never. It works as Storyteller does.
#pragma once

#include <map>

#include "audit/finding.hpp"
#include "audit/moment.hpp"
#include "audit/setup.hpp"

namespace highwater::audit {

class EpisodeTeller {
 public:
  EpisodeTeller(const AuditSetup& audit_setup, const std::vector<Episode>& episodes);

  // Takes a detailed replay's observations.
  void observe(const Observation& observation, const StoredFiles& stored_files);
  // In the order of the episodes.
  [[nodiscard]] std::vector<Story> stories(const Story& history) const;

 private:
  // The few moments that explain an episode, as they stand when it happens.
  struct Thread {
    Episode episode;
    std::vector<NodeId> readers;
    std::optional<Moment> commit;   // the latest
    std::optional<Moment> reading;  // of the record, or of the one before it if that is skipped
    std::optional<Moment> move;
  };

  void note_append(const Observation& observation, const BatchAppended& appended,
                   const StoredFiles& stored_files);
  void note_commit(const Observation& observation, const GroupWrite& write);
  static void note_reader(Thread& thread, const Observation& observation);
  [[nodiscard]] bool bears_on(const Thread& thread, const Moment& moment) const;

  std::shared_ptr<const Names> names_;
  std::vector<Thread> threads_;
  std::multimap<PartitionId, std::size_t> threads_of_;
  std::map<ProducerId, Batch> pending_;
};

}  // namespace highwater::audit
