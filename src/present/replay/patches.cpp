#include "present/replay/patches.hpp"

#include <algorithm>

namespace highwater::replay {
namespace {

bool may_have_tombstones(const cluster::Cluster& cluster, const Batch& batch) {
  const auto& keyed = cluster.nodes.blueprint().keys->producers;
  const auto producer = keyed.find(batch.records.producer);
  return batch.has_records() && producer != keyed.end() &&
         producer->second.tombstone_every != unlimited;
}

}  // namespace

std::vector<PatchReader::Key> PatchReader::read_on(const cluster::Cluster& cluster, PartitionId id,
                                                   const log::StoredLog& stored) {
  next_ = std::max(next_, stored.first_offset());
  for (std::size_t index = stored.batches.find(next_); index < stored.batches.size(); ++index) {
    const Batch& batch = stored.batches[index].batch;
    read(batch);
    if (may_have_tombstones(cluster, batch)) read_tombstones(batch, cluster.nodes.keys_in(id));
  }
  return std::exchange(changed_, {});
}

void PatchReader::read(const Batch& batch) {
  using enum Patch::Kind;
  add_removed(next_, batch.is_hole ? batch.end_offset() : batch.base_offset);
  next_ = batch.end_offset();
  // A marker that the cleaner has emptied ends nothing.
  if (batch.is_hole || batch.kind == Batch::Kind::plain) return;
  if (batch.is_marker()) {
    end_transaction(batch);
    return;
  }
  std::vector<Key>& own = open_[batch.producer_id];
  if (own.empty() || ends_.at(own.back()) != batch.base_offset)
    own.emplace_back(batch.base_offset, open);
  put(own.back(), batch.end_offset());
}

void PatchReader::read_tombstones(const Batch& batch, const RecordKeys& keys) {
  for (std::int32_t index = 0; index < batch.records.count; ++index) {
    const Offset offset = batch.base_offset + index;
    if (keys.of(batch, index).is_tombstone) put({offset, Patch::Kind::tombstone}, offset + 1);
  }
}

void PatchReader::end_transaction(const Batch& marker) {
  using enum Patch::Kind;
  const bool commits = marker.kind == Batch::Kind::commit_marker;
  for (const Key& key : std::exchange(open_[marker.producer_id], {})) {
    if (!commits) put({key.first, aborted}, ends_.at(key));
    ends_.erase(key);
    changed_.push_back(key);
  }
  put({marker.base_offset, commits ? commit_marker : abort_marker}, marker.end_offset());
}

void PatchReader::add_removed(Offset from, Offset to) {
  if (from >= to) return;
  const auto last = ends_.find(last_removed_);
  if (last == ends_.end() || last->second != from) last_removed_.first = from;
  put(last_removed_, to);
}

void PatchReader::put(Key key, Offset to) {
  ends_[key] = to;
  changed_.push_back(key);
}

void Patches::look_at(const cluster::Cluster& cluster, NodeId broker, PartitionId id,
                      bool is_rewritten) {
  if (partitions.contains(id) && partitions[id].known_until != never) return;
  auto& [reader, places] = replicas_[{id, broker}];
  const log::StoredLog* stored = cluster.nodes.stored_log(broker, id);
  const bool starts_over =
      is_rewritten || stored == nullptr || stored->end_offset() < reader.read_up_to();
  if (starts_over) reader = {};
  std::vector<PatchReader::Key> changed;
  if (stored != nullptr) changed = reader.read_on(cluster, id, *stored);
  if (starts_over) {
    for (const auto& [key, place] : places) changed.push_back(key);
  }
  for (const PatchReader::Key& key : changed) {
    std::vector<Patch>& all = partitions[id].all;
    const auto end = reader.ends().find(key);
    const bool is_there = end != reader.ends().end();
    if (const auto place = places.find(key); place != places.end()) {
      Patch& shown = all[place->second];
      if (is_there && (!starts_over || shown.to == end->second)) {
        shown.to = end->second;
        continue;
      }
      shown.until = cluster.now();
      places.erase(place);
    }
    if (!is_there) continue;
    places[key] = all.size();
    all.push_back({broker, key.second, key.first, end->second, cluster.now()});
    ++size_;
  }
  keep_to_budget();
}

void Patches::keep_to_budget() {
  while (size_ > budget_) {
    Partition& most = std::ranges::max_element(partitions, {}, [](const auto& each) {
                        return each.second.all.size();
                      })->second;
    const std::size_t kept = most.all.size() / 2;
    most.known_until = most.all[kept].since;
    size_ -= most.all.size() - kept;
    most.all.resize(kept);
  }
}

}  // namespace highwater::replay
