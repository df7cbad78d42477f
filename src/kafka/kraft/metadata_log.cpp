#include "kafka/kraft/metadata_log.hpp"

#include <algorithm>
#include <deque>
#include <iterator>
#include <utility>

#include "sim/assert.hpp"

namespace highwater::kraft {
namespace {

// Hundreds of brokers make the same snapshot one after the other, of the same one before it and the
// same entries. Remembering the last few decides only how many copies there are.
class RecentSnapshots {
 public:
  using Image = std::shared_ptr<const MetadataImage>;

  Image find_or_make(const Image& base, std::span<const MetadataEntry> entries, auto make) {
    std::erase_if(made_, [](const Made& each) { return each.image.expired(); });
    for (const Made& each : made_) {
      if (Image image = each.image.lock(); image && each.is_of(base, entries)) return image;
    }
    Image image = std::make_shared<const MetadataImage>(make());
    if (made_.size() == remembered) made_.pop_back();
    made_.push_front({base, {entries.begin(), entries.end()}, image});
    return image;
  }

 private:
  static constexpr std::size_t remembered = 16;

  struct Made {
    std::weak_ptr<const MetadataImage> base;
    std::vector<MetadataEntry> entries;
    std::weak_ptr<const MetadataImage> image;

    [[nodiscard]] bool is_of(const Image& other_base, std::span<const MetadataEntry> others) const {
      const auto is_same = [](const MetadataEntry& one, const MetadataEntry& other) {
        return one.base_offset == other.base_offset && one.records == other.records;
      };
      return !base.owner_before(other_base) && !other_base.owner_before(base) &&
             std::ranges::equal(entries, others, is_same);
    }
  };

  std::deque<Made> made_;
};

}  // namespace

Bytes Snapshot::bytes() const {
  return image ? record_bytes * (std::ssize(image->brokers) + std::ssize(image->partitions)) : 0;
}

QuorumLogEnd MetadataLog::end() const {
  if (entries_.empty()) return earliest_.id;
  return {entries_.back().epoch, entries_.back().end_offset()};
}

const Snapshot* MetadataLog::find_snapshot(QuorumLogEnd id) const {
  if (latest_.image && latest_.id == id) return &latest_;
  if (earliest_.image && earliest_.id == id) return &earliest_;
  return nullptr;
}

std::span<const MetadataEntry> MetadataLog::entries_from(MetadataOffset offset) const {
  if (offset >= end().offset) return {};
  // Nearly every reader is at the last entry.
  if (!entries_.empty() && offset >= entries_.back().base_offset) return {&entries_.back(), 1};
  return {std::ranges::upper_bound(entries_, offset, {}, &MetadataEntry::end_offset),
          entries_.end()};
}

QuorumLogEnd MetadataLog::end_of_epoch(QuorumEpoch epoch) const {
  if (epoch >= end().epoch) return end();
  const auto later = std::ranges::upper_bound(entries_, epoch, {}, &MetadataEntry::epoch);
  if (later == entries_.begin()) return earliest_.id;
  return {std::prev(later)->epoch, later->base_offset};
}

// RaftLog.validateOffsetAndEpoch. An empty replica is always sent the snapshot, as the quicker way.
bool MetadataLog::is_out_of_reach(QuorumLogEnd replica_end) const {
  if (!latest_.image) return false;
  const QuorumLogEnd first = earliest_.id;
  return replica_end.offset == MetadataOffset{} || replica_end.offset < first.offset ||
         replica_end.epoch < first.epoch ||
         (replica_end.offset == first.offset && replica_end.epoch != first.epoch);
}

MetadataImage MetadataLog::image_at(MetadataOffset offset) const {
  MetadataImage image = latest_.image ? *latest_.image : MetadataImage{};
  for (const MetadataEntry& entry : entries_from(latest_.id.offset)) {
    if (entry.end_offset() > offset) break;
    image.apply(entry);
  }
  return image;
}

std::shared_ptr<const Controllers> MetadataLog::voters() const {
  std::shared_ptr<const Controllers> latest = latest_.image ? latest_.image->voters : nullptr;
  for (const MetadataEntry& entry : entries_from(latest_.id.offset))
    entry.for_each<VotersRecord>([&](const VotersRecord& changed) { latest = changed.voters; });
  return latest;
}

sim::WriteResult MetadataLog::append(Context& context, std::span<const MetadataEntry> entries,
                                     Volume volume) {
  const MetadataOffset from = end().offset;
  HW_ASSERT(!entries.empty() && entries.front().base_offset == from);
  if (!file_) {
    file_ = context.create_file(volume);
    file_start_ = from;
  }
  const auto result = context.append(*file_, (entries.back().end_offset() - from) * record_bytes);
  if (result != sim::WriteResult::failed) {
    entries_.insert(entries_.end(), entries.begin(), entries.end());
  }
  return result;
}

void MetadataLog::truncate(Context& context, MetadataOffset offset) {
  HW_ASSERT(offset >= latest_.id.offset);
  drop_from(offset);
  recover(context);
}

void MetadataLog::take_snapshot(Context& context, QuorumLogEnd id) {
  thread_local RecentSnapshots recent;
  const std::span<const MetadataEntry> kept = entries_from(latest_.id.offset);
  const auto covered = kept.first(kept.size() - entries_from(id.offset).size());
  Snapshot taken{id,
                 recent.find_or_make(latest_.image, covered, [&] { return image_at(id.offset); })};
  entries_ = std::vector(kept.begin(), kept.end());
  earliest_ = std::exchange(latest_, std::move(taken));
  if (file_) context.delete_front(*file_, position_of(start()));
}

void MetadataLog::replace_with(Context& context, const Snapshot& snapshot) {
  if (file_) context.delete_front(*file_, position_of(end().offset));
  *this = MetadataLog{snapshot};
}

void MetadataLog::drop_unsynced(const sim::Disk& disk) {
  if (!file_) return;
  drop_from(file_start_ + disk.extent(*file_).durable / record_bytes);
  // KafkaRaftLog.truncateToLatestSnapshot
  if (end().offset <= latest_.id.offset) *this = MetadataLog{latest_};
}

void MetadataLog::recover(Context& context) {
  if (file_) context.truncate(*file_, position_of(end().offset));
}

void MetadataLog::drop_from(MetadataOffset offset) {
  const auto dropped = std::ssize(entries_from(offset));
  entries_.erase(entries_.end() - dropped, entries_.end());
}

}  // namespace highwater::kraft
