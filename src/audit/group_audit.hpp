// Reads __consumer_offsets for itself: what each group has committed, and who owns what. No
// assignment that is stored there may give one partition to two members.
#pragma once

#include <map>
#include <vector>

#include "audit/committed_log.hpp"
#include "audit/finding.hpp"
#include "audit/moment.hpp"
#include "audit/setup.hpp"

namespace highwater::audit {

// A group as __consumer_offsets has committed it.
struct GroupBook {
  struct Member {
    MemberId id;
    PartitionSet assignment;
  };
  std::optional<Generation> generation;  // none until it has had one
  std::vector<Member> members;
  CommittedOffsets offsets;
};

class GroupAudit {
 public:
  explicit GroupAudit(std::size_t groups) : books_(groups) {}
  void widen(std::size_t groups) { books_.resize(groups); }

  [[nodiscard]] const GroupBook& book(GroupId group) const { return books_[raw(group)]; }
  // Each new generation of any group, in the order they were committed.
  [[nodiscard]] const std::vector<Moment>& generations() const { return generations_; }

  // Catches up with one partition of __consumer_offsets.
  void read(PartitionId partition, const CommittedLog& committed_log,
            const StoredFiles& stored_files, Instant now, Findings& findings);

 private:
  struct Bookmark {
    Offset next;
    std::size_t dropped = 0;  // how many batches the committed log had lost by then
    std::vector<GroupId> groups;
    std::vector<GroupWrite> pending;  // in open transactions
  };

  void apply(const GroupWrite& write);
  void apply(const Batch& batch, Bookmark& bookmark, const StoredFiles& stored_files);
  void check(const Batch& batch, const GroupWrite& write, std::optional<Generation> before,
             Instant now, Findings& findings);

  std::vector<GroupBook> books_;
  std::map<PartitionId, Bookmark> bookmarks_;
  std::vector<Moment> generations_;
};

}  // namespace highwater::audit
