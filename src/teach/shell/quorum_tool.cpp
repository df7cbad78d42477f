// kafka-metadata-quorum.sh
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "present/report/phrases.hpp"
#include "run/cluster.hpp"
#include "sim/random.hpp"
#include "teach/shell/kafka_tools.hpp"
#include "teach/shell/tool_files.hpp"
#include "teach/shell/tool_options.hpp"

namespace highwater::shell {
namespace {

const kraft::Replica* quorum_replica_on(const cluster::Cluster& cluster, NodeId node) {
  const auto* server = cluster.nodes.find<broker::Server>(node);
  return server != nullptr ? &server->control().quorum_replica() : nullptr;
}

std::optional<NodeId> quorum_leader(const cluster::Cluster& cluster, SiteId site) {
  const NodeId node = cluster.event_log.active_controller(site);
  const kraft::Replica* replica = quorum_replica_on(cluster, node);
  const bool leads = replica != nullptr && replica->has_committed_as_leader() &&
                     !replica->cause_of_death() && !cluster.nodes.world().is_paused(node);
  return leads ? std::optional{node} : std::nullopt;
}

std::int64_t metadata_end_on(const cluster::Cluster& cluster, NodeId node) {
  const kraft::Replica* replica = quorum_replica_on(cluster, node);
  return (replica != nullptr ? replica->log().end().offset : cluster.nodes.metadata_end(node))
      .value;
}

// A server with one disk. A voter that has been wiped is two of these: the old disk still has the
// vote, and the new one observes.
struct QuorumMember {
  NodeId node{};
  DiskId disk{};
  bool votes = false;
};

std::optional<DiskId> disk_in_use(const cluster::Cluster& cluster, NodeId node) {
  const auto* server = cluster.nodes.find<broker::Server>(node);
  return server != nullptr ? std::optional{server->disk()} : std::nullopt;
}

std::vector<QuorumMember> voters_of(const ToolCall& call) {
  std::vector<QuorumMember> voters;
  if (const auto& logged = call.metadata().voters) {
    for (const ControllerIdentity& each : *logged) voters.push_back({each.node, each.disk, true});
    return voters;
  }
  for (const NodeId node : call.cluster().layout().voters(call.site))
    voters.push_back({node, disk_in_use(call.cluster(), node).value_or(DiskId{}), true});
  return voters;
}

// The voters come first.
std::vector<QuorumMember> members_of(const ToolCall& call) {
  const cluster::Cluster& cluster = call.cluster();
  std::vector<QuorumMember> members = voters_of(call);
  for (const NodeId node : cluster.layout().nodes_of(cluster::NodeKind::server)) {
    const std::optional<DiskId> disk = disk_in_use(cluster, node);
    const auto is_it = [&](const QuorumMember& each) {
      return each.node == node && each.disk == disk;
    };
    if (disk && cluster.layout().node(node).site == call.site &&
        std::ranges::none_of(members, is_it))
      members.push_back({node, *disk});
  }
  return members;
}

std::int32_t id_of(const ToolCall& call, const QuorumMember& member) {
  const cluster::NodeInfo& node = call.cluster().layout().node(member.node);
  return raw(node.controller ? *node.controller : node.broker.value());
}

// Made up, in the form of Kafka's: 128 bits in base 64, of which the last digit has only two.
std::string directory_text(const QuorumMember& member) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
  constexpr std::size_t whole_digits = 21;
  sim::Random random{sim::fold(sim::scramble(raw(member.node)), raw(member.disk))};
  std::string text;
  while (text.size() < whole_digits) text += digits[random.next() % digits.size()];
  return text + 'Q';
}

std::string endpoint_text(std::int32_t controller) {
  return fmt::format("CONTROLLER://controller-{}:9093", controller);
}

class QuorumView {
 public:
  QuorumView(const ToolCall& call, NodeId leader)
      : call_(&call), leader_(leader), members_(members_of(call)) {}

  [[nodiscard]] std::string status() const {
    const kraft::Replica& replica = *quorum_replica_on(call_->cluster(), leader_);
    std::int64_t most_lag = 0;
    for (const QuorumMember& each : members_) {
      if (each.votes) most_lag = std::max(most_lag, lag_of(each));
    }
    return fmt::format(
        "LeaderId:               {}\n"
        "LeaderEpoch:            {}\n"
        "HighWatermark:          {}\n"
        "MaxFollowerLag:         {}\n"
        "CurrentVoters:          {}\n"
        "CurrentObservers:       {}\n",
        id_of(*call_, {leader_}), raw(replica.standing().epoch), replica.committed_end()->value,
        most_lag, list(true), list(false));
  }

  [[nodiscard]] std::string replication() const {
    report::Rows rows{{"NodeId", "DirectoryId", "LogEndOffset", "Lag", "Status"}};
    for (const QuorumMember& each : members_) {
      const char* role = each.node == leader_ ? "Leader" : "Follower";
      rows.push_back({std::to_string(id_of(*call_, each)), directory_text(each),
                      std::to_string(end_of(each)), std::to_string(lag_of(each)),
                      each.votes ? role : "Observer"});
    }
    for (std::vector<std::string>& row : rows) {
      if (!is_dynamic()) row.erase(row.begin() + 1);
    }
    return report::table_text(rows, rows.front().size());
  }

 private:
  [[nodiscard]] bool is_dynamic() const { return call_->metadata().voters != nullptr; }

  // Kafka has -1 for an offset that it does not know.
  [[nodiscard]] std::int64_t end_of(const QuorumMember& member) const {
    const bool is_gone =
        disk_in_use(call_->cluster(), member.node).value_or(member.disk) != member.disk;
    return is_gone ? -1 : metadata_end_on(call_->cluster(), member.node);
  }
  [[nodiscard]] std::int64_t lag_of(const QuorumMember& member) const {
    return std::max<std::int64_t>(metadata_end_on(call_->cluster(), leader_) - end_of(member), 0);
  }

  [[nodiscard]] std::string entry(const QuorumMember& member) const {
    const std::int32_t id = id_of(*call_, member);
    if (!is_dynamic()) return std::to_string(id);
    return fmt::format(
        R"({{"id": {}, "directoryId": "{}"{}}})", id, directory_text(member),
        member.votes ? fmt::format(R"(, "endpoints": ["{}"])", endpoint_text(id)) : "");
  }

  [[nodiscard]] std::string list(bool of_voters) const {
    std::vector<std::string> entries;
    for (const QuorumMember& each : members_) {
      if (each.votes == of_voters) entries.push_back(entry(each));
    }
    return fmt::format("[{}]", fmt::join(entries, is_dynamic() ? ", " : ","));
  }

  const ToolCall* call_;
  NodeId leader_;
  std::vector<QuorumMember> members_;
};

std::string describe_quorum(const ToolCall& call, Words words) {
  const ToolOptions options{words, "status replication human-readable", "bootstrap-controller"};
  const bool wants_status = options.one_of("status replication") == "status";
  const std::optional<NodeId> leader = quorum_leader(call.cluster(), call.site);
  if (!leader) return "Error: the quorum has no leader that could answer.\n";
  const QuorumView view{call, *leader};
  return wants_status ? view.status() : view.replication();
}

std::optional<std::string> directory_of_voter(const ToolCall& call, std::int32_t id) {
  for (const QuorumMember& voter : voters_of(call)) {
    if (id_of(call, voter) == id) return directory_text(voter);
  }
  return std::nullopt;
}

// As in a properties file, the last line with that key counts.
std::string_view property_in(std::string_view file, std::string_view key) {
  std::string_view value;
  for (const std::string_view line : split(file, "\r\n")) {
    const std::size_t equals = line.find_first_of("=:");
    if (equals != std::string_view::npos && trimmed(line.substr(0, equals)) == key)
      value = trimmed(line.substr(equals + 1));
  }
  return value;
}

std::string add_voter(const ToolCall& call, Words words) {
  const ToolOptions options{words, "", "bootstrap-controller"};
  if (!options.has("command-config"))
    throw Refusal("--command-config is missing: a file with the controller's node.id");
  const std::string file = call.read_file(options.required("command-config"));
  const std::string_view written = property_in(file, "node.id");
  if (written.empty())
    return "node.id not found in configuration file. Is this a valid controller configuration "
           "file?\n";
  const std::int32_t id = raw(broker_in(written));
  const AdminAnswer answer = ask_cluster(call, "add_controller", json_with({{"id", written}}));
  if (!answer.ok()) return fmt::format("{}Error: {}\n", answer.warnings, answer.problem());
  return fmt::format("{}Added controller {} with directory id {} and endpoints: {}\n",
                     answer.warnings, id, directory_of_voter(call, id).value_or("-"),
                     endpoint_text(id));
}

std::string remove_voter(const ToolCall& call, Words words) {
  const ToolOptions options{words, "",
                            "bootstrap-controller controller-id controller-directory-id"};
  const std::string written = options.required("controller-id");
  const std::int32_t id = raw(broker_in(written));
  const std::optional<std::string> directory = directory_of_voter(call, id);
  if (directory && options.has("controller-directory-id") &&
      options.required("controller-directory-id") != *directory)
    throw Refusal(fmt::format("the directory id of voter {} is {}", id, *directory));
  const AdminAnswer answer = ask_cluster(call, "remove_controller", json_with({{"id", written}}));
  if (!answer.ok()) return fmt::format("{}Error: {}\n", answer.warnings, answer.problem());
  return fmt::format("{}Removed KRaft controller {} with directory id {}\n", answer.warnings, id,
                     directory.value_or("-"));
}

}  // namespace

std::string run_quorum_tool(const ToolCall& call) {
  const Subcommand command =
      subcommand_in(call.options, "describe add-controller remove-controller",
                    {{"-i", "--controller-id"}, {"-d", "--controller-directory-id"}});
  if (call.entry().uses_zookeeper())
    throw Refusal("a cluster with ZooKeeper has no metadata quorum");
  if (command.name == "describe") return describe_quorum(call, command.options);
  return command.name == "add-controller" ? add_voter(call, command.options)
                                          : remove_voter(call, command.options);
}

}  // namespace highwater::shell
