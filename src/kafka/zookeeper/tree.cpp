#include "kafka/zookeeper/tree.hpp"

#include <utility>

namespace highwater::zookeeper {
namespace {

ZkResult read_one(const DataTree& tree, const ZkOperation& operation) {
  ZkResult result;
  if (operation.kind == ZkOperation::Kind::list) {
    const Folder folder = operation.path.folder;
    for (auto node = tree.nodes.lower_bound({folder, -1});
         node != tree.nodes.end() && node->first.folder == folder; ++node)
      result.nodes.emplace_back(*node);
  } else if (const Znode* node = find(tree, operation.path)) {
    result.nodes.emplace_back(operation.path, *node);
  } else {
    result.error = ZkError::no_node;
  }
  return result;
}

ZkError obstacle_to(const DataTree& tree, const ZkOperation& operation) {
  using enum ZkOperation::Kind;
  const Znode* node = find(tree, operation.path);
  switch (operation.kind) {
    case create:
    case create_ephemeral: return node != nullptr ? ZkError::node_exists : ZkError::none;
    case set:
    case remove:
      if (node == nullptr) return ZkError::no_node;
      return operation.version.value_or(node->version) == node->version ? ZkError::none
                                                                        : ZkError::bad_version;
    default: return ZkError::none;
  }
}

// What fails every operation of the call.
ZkError obstacle_to(const DataTree& tree, const ZkCall& call) {
  if (!call.atomic) return ZkError::none;
  for (const ZkOperation& operation : call.operations) {
    if (const ZkError error = obstacle_to(tree, operation); error != ZkError::none) return error;
  }
  return ZkError::none;
}

class Writer {
 public:
  Writer(DataTree& tree, const Transaction& transaction)
      : tree_(&tree), transaction_(&transaction) {}

  Outcome take_outcome() && { return std::move(outcome_); }

  void operator()(const Transaction::OpenSession& open) {
    if (open.is_new || is_own_session(transaction_->attempt))
      tree_->sessions[transaction_->session] = {open.timeout, transaction_->attempt};
  }

  void operator()(const Transaction::CloseSession& /*close*/) {
    tree_->sessions.erase(transaction_->session);
    std::vector<ZkPath> owned;
    for (const auto& [path, node] : tree_->nodes) {
      if (node.owner == transaction_->session) owned.push_back(path);
    }
    for (const ZkPath& path : owned) change(path, std::nullopt);
  }

  void operator()(const ZkCall& call) {
    if (!is_own_session(transaction_->attempt)) return;
    const ZkError of_all = obstacle_to(*tree_, call);
    for (const ZkOperation& operation : call.operations) {
      const ZkError error = of_all != ZkError::none ? of_all : obstacle_to(*tree_, operation);
      if (error == ZkError::none && operation.writes()) write(operation);
      outcome_.results.push_back({error, read_one(*tree_, operation).nodes});
    }
  }

 private:
  // A straggler from an abandoned connection must not overtake what the client has sent since.
  bool is_own_session(std::int64_t attempt) {
    const auto session = tree_->sessions.find(transaction_->session);
    if (session == tree_->sessions.end()) {
      outcome_.session_error = ZkError::session_expired;
    } else if (attempt < session->second.attempt) {
      outcome_.session_error = ZkError::session_moved;
    }
    return outcome_.session_error == ZkError::none;
  }

  void write(const ZkOperation& operation) {
    using enum ZkOperation::Kind;
    const std::int64_t count = transaction_->zxid.count;
    ZkPath path = operation.path;
    if (operation.kind == create_sequential) path.name = count;
    if (operation.kind == remove) {
      change(path, std::nullopt);
    } else if (const Znode* node = find(*tree_, path)) {
      change(path, Znode{operation.data, node->version + 1, node->created, node->owner});
    } else {
      const auto owner =
          operation.kind == create_ephemeral ? std::optional{transaction_->session} : std::nullopt;
      change(path, Znode{operation.data, 0, count, owner});
    }
  }

  void change(const ZkPath& path, const std::optional<Znode>& after) {
    const Znode* before = find(*tree_, path);
    outcome_.changes.push_back(
        {path, before != nullptr ? std::optional{*before} : std::nullopt, after});
    if (after) {
      tree_->nodes[path] = *after;
    } else {
      tree_->nodes.erase(path);
    }
    tree_->changed.at(raw(path.folder)) = transaction_->zxid;
  }

  DataTree* tree_;
  const Transaction* transaction_;
  Outcome outcome_;
};

}  // namespace

const Znode* find(const DataTree& tree, const ZkPath& path) {
  const auto node = tree.nodes.find(path);
  return node == tree.nodes.end() ? nullptr : &node->second;
}

ZkResults read(const DataTree& tree, const ZkCall& call) {
  ZkResults results;
  for (const ZkOperation& operation : call.operations) results.push_back(read_one(tree, operation));
  return results;
}

Outcome apply(DataTree& tree, const Transaction& transaction) {
  Writer writer{tree, transaction};
  std::visit(writer, transaction.content);
  tree.last = transaction.zxid;
  return std::move(writer).take_outcome();
}

}  // namespace highwater::zookeeper
