#pragma once

#include <utility>

#include "kafka/protocol/zookeeper_messages.hpp"
#include "sim/fifo.hpp"

namespace highwater::zookeeper {

// What a ZooKeeper server keeps on disk. A default-constructed one is an empty disk.
//
// The epochs and what is committed count as durable at once, which is a state that a real disk
// could have reached too. Only a proposal can be lost, until its fsync is over.
struct EnsembleStore {
  QuorumEpoch accepted_epoch{};  // it has promised to follow no earlier leader
  QuorumEpoch current_epoch{};   // of the last leader whose history it has taken
  DataTree tree;
  sim::Fifo<SharedTransaction> proposals;  // logged, and not known to be committed
  Zxid synced;

  static EnsembleStore established(DataTree tree) {
    const Zxid last = tree.last;
    return {last.epoch, last.epoch, std::move(tree), {}, last};
  }

  [[nodiscard]] Zxid last() const { return proposals.empty() ? tree.last : proposals.back()->zxid; }

  // After a power cut.
  void drop_unsynced() {
    while (!proposals.empty() && proposals.back()->zxid > synced) proposals.pop_back();
  }
};

}  // namespace highwater::zookeeper
