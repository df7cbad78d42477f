#pragma once

#include <memory>
#include <vector>

#include "kafka/protocol/batch.hpp"

namespace highwater::log {

struct StoredBatch {
  Batch batch;
  Bytes position = 0;  // in the log's file

  [[nodiscard]] Bytes end_position() const { return position + batch.bytes; }
  bool operator==(const StoredBatch&) const = default;
};

// Batches in offset order. Full chunks never change, so a partition's replicas and the forks of a
// simulation share them.
class BatchList {
 public:
  [[nodiscard]] bool empty() const { return size() == 0; }
  [[nodiscard]] std::size_t size() const { return size_; }

  const StoredBatch& operator[](std::size_t index) const {
    index += dropped_;
    if (index >= sealed_size()) return tail_[index - sealed_size()];
    return (*sealed_[index / chunk_size])[index % chunk_size];
  }
  [[nodiscard]] const StoredBatch& front() const { return (*this)[0]; }
  [[nodiscard]] const StoredBatch& back() const {
    return tail_.empty() ? sealed_.back()->back() : tail_.back();
  }

  // The first batch that ends after `offset`, or size() if there is none.
  [[nodiscard]] std::size_t find(Offset offset) const;

  // The first of that producer's markers from the index on, if there is one.
  [[nodiscard]] const Batch* next_marker(ProducerId producer, std::size_t from) const;

  void push_back(const StoredBatch& batch);
  void keep_first(std::size_t count);
  void drop_first(std::size_t count);

 private:
  using Chunk = std::vector<StoredBatch>;
  static constexpr std::size_t chunk_size = 8;  // each list has up to one to itself

  static std::shared_ptr<const Chunk> shared_copy_of(const Chunk& full);
  [[nodiscard]] std::size_t sealed_size() const { return sealed_.size() * chunk_size; }

  std::vector<std::shared_ptr<const Chunk>> sealed_;
  Chunk tail_;
  std::size_t size_ = 0;
  std::size_t dropped_ = 0;  // from the front, where whole chunks of them are null
};

}  // namespace highwater::log
