// Reads and writes of a server's DataTree. ZooKeeper's leader settles a write's outcome before it
// proposes it. Here each server does so as it commits, in the same order and to the same effect.
#pragma once

#include <optional>
#include <vector>

#include "kafka/protocol/zookeeper_messages.hpp"

namespace highwater::zookeeper {

struct ZnodeChange {
  ZkPath path;
  std::optional<Znode> before;
  std::optional<Znode> after;
};

struct Outcome {
  ZkError session_error = ZkError::none;  // if there is one, nothing else has happened
  ZkResults results;
  std::vector<ZnodeChange> changes;
};

[[nodiscard]] const Znode* find(const DataTree& tree, const ZkPath& path);
// Lists the folder, and asks to be told of its next change.
[[nodiscard]] inline ZkOperation watched_list(Folder folder) {
  return {.kind = ZkOperation::Kind::list, .path = {folder}, .watch = true};
}

// The call must not write.
[[nodiscard]] ZkResults read(const DataTree& tree, const ZkCall& call);
Outcome apply(DataTree& tree, const Transaction& transaction);

}  // namespace highwater::zookeeper
