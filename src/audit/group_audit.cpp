#include "audit/group_audit.hpp"

namespace highwater::audit {
namespace {

std::vector<GroupBook::Member> members_in(const ClassicGroupRecord& record) {
  std::vector<GroupBook::Member> members;
  members.reserve(record.members.size());
  for (const auto& member : record.members)
    members.push_back({member.subscriber.id, member.assignment});
  return members;
}

// A member owns a partition until it has said that it has let go.
std::vector<GroupBook::Member> members_in(const ConsumerGroupRecord& record) {
  std::vector<GroupBook::Member> members;
  members.reserve(record.members.size());
  for (const auto& member : record.members) {
    PartitionSet& owned = members.emplace_back(GroupBook::Member{member->id}).assignment;
    for (const auto* held : {&member->assigned, &member->revoking}) {
      for (const auto& [id, since] : *held) owned.insert(id);
    }
  }
  return members;
}

// Of two offsets the later in the log counts, whichever marker comes last. So does a tombstone.
void supersede(std::span<GroupWrite> earlier, const GroupWrite& later) {
  const auto* stored = std::get_if<CommittedOffsets>(&later.content);
  const auto* deleted = std::get_if<DeletedOffsets>(&later.content);
  for (GroupWrite& write : earlier) {
    if (write.group != later.group) continue;
    auto& offsets = std::get<CommittedOffsets>(write.content);
    for (auto each = offsets.begin(); each != offsets.end();) {
      const bool is_old = (stored != nullptr && stored->contains(each->first)) ||
                          (deleted != nullptr && deleted->partitions.contains(each->first));
      each = is_old ? offsets.erase(each) : std::next(each);
    }
  }
}

}  // namespace

void GroupAudit::read(PartitionId partition, const CommittedLog& committed_log,
                      const StoredFiles& stored_files, Instant now, Findings& findings) {
  Bookmark& bookmark = bookmarks_[partition];
  const log::BatchList& batches = committed_log.batches();
  // When the log loses records, its groups go back to what is left.
  if (std::exchange(bookmark.dropped, committed_log.dropped().size()) !=
      committed_log.dropped().size()) {
    for (const GroupId group : bookmark.groups) books_[raw(group)] = {};
    bookmark.pending.clear();
    bookmark.next = std::min(bookmark.next, committed_log.rewound_to());
    for (std::size_t index = 0; index < batches.find(bookmark.next); ++index)
      apply(batches[index].batch, bookmark, stored_files);
  }
  for (std::size_t index = batches.find(bookmark.next); index < batches.size(); ++index) {
    if (batches[index].batch.is_marker()) {
      apply(batches[index].batch, bookmark, stored_files);
      continue;
    }
    const GroupWrite& write = stored_files.payload_of(batches[index].batch);
    if (!contains(bookmark.groups, write.group)) bookmark.groups.push_back(write.group);
    const std::optional<Generation> before = book(write.group).generation;
    apply(batches[index].batch, bookmark, stored_files);
    check(batches[index].batch, write, before, now, findings);
  }
  bookmark.next = committed_log.end();
}

void GroupAudit::apply(const Batch& batch, Bookmark& bookmark, const StoredFiles& stored_files) {
  if (batch.kind == Batch::Kind::plain) {
    supersede(bookmark.pending, stored_files.payload_of(batch));
    apply(stored_files.payload_of(batch));
    return;
  }
  if (!batch.is_marker()) {
    bookmark.pending.push_back(stored_files.payload_of(batch));
    return;
  }
  const auto ends = [&](const GroupWrite& write) {
    return write.transaction->id == batch.producer_id;
  };
  for (std::size_t index = 0; index < bookmark.pending.size(); ++index) {
    const GroupWrite& write = bookmark.pending[index];
    if (!ends(write) || batch.kind != Batch::Kind::commit_marker) continue;
    supersede(std::span{bookmark.pending}.first(index), write);
    apply(write);
  }
  std::erase_if(bookmark.pending, ends);
}

void GroupAudit::apply(const GroupWrite& write) {
  GroupBook& book = books_[raw(write.group)];
  std::visit(Overloaded{
                 [&](const CommittedOffsets& offsets) {
                   for (const auto& [id, offset] : offsets) book.offsets[id] = offset;
                 },
                 [&](const ClassicGroupRecord& record) {
                   if (record.generation > Generation{}) book.generation = record.generation;
                   book.members = members_in(record);
                 },
                 [&](const ConsumerGroupRecord& record) {
                   book.generation = record.epoch;
                   book.members = members_in(record);
                 },
                 [&](const DeletedOffsets& deleted) {
                   for (const PartitionId id : deleted.partitions) book.offsets.erase(id);
                 },
             },
             write.content);
}

void GroupAudit::check(const Batch& batch, const GroupWrite& write,
                       std::optional<Generation> before, Instant now, Findings& findings) {
  if (std::holds_alternative<CommittedOffsets>(write.content) ||
      std::holds_alternative<DeletedOffsets>(write.content))
    return;
  const GroupBook& after = book(write.group);
  GenerationBegan began{write.group, after.generation.value_or(no_generation)};
  PartitionSet owned;
  for (const GroupBook::Member& member : after.members) {
    began.members.push_back(member.id.client);
    for (const PartitionId id : member.assignment) {
      if (!owned.insert(id).second)
        findings.add(
            {.kind = FindingKind::ownership, .partition = id, .at = now, .group = write.group});
    }
  }
  if (after.generation != before)
    generations_.push_back({batch.timestamp, batch.records.producer, std::move(began)});
}

}  // namespace highwater::audit
