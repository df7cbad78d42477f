#pragma once

#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "apps/mirror/mirror_app.hpp"
#include "base/boxed.hpp"
#include "run/blueprint.hpp"
#include "run/refits.hpp"
#include "run/relay.hpp"

namespace highwater::cluster {

// The machines of all clusters, and the processes on them. It does what it is told to each; whether
// a node ought to be running is for Faults to say.
class Nodes final : public observer::StoredFiles {
 public:
  // The servers are running. No client is.
  explicit Nodes(std::shared_ptr<const Blueprint> blueprint);

  // It has the same nodes and names, and more.
  void widen(std::shared_ptr<const Blueprint> blueprint);

  [[nodiscard]] const Blueprint& blueprint() const { return *blueprint_; }
  [[nodiscard]] const Layout& layout() const { return *blueprint_->layout; }
  Environment& environment() { return environment_; }
  sim::World<Message>& world() { return environment_.world; }
  [[nodiscard]] const sim::World<Message>& world() const { return environment_.world; }
  [[nodiscard]] Instant now() const { return world().now(); }
  // Which cluster it is on now, and what it is told there.
  [[nodiscard]] SiteId site_of(NodeId node) const { return world().site_of(node); }
  [[nodiscard]] const NodeSetup& setup_of(NodeId node) const {
    if (const NodeSetup* refitted = refits_.present(node)) return *refitted;
    return hosts_[raw(node)].has_moved ? blueprint_->moved_setups.at({node, site_of(node)})
                                       : blueprint_->setups[raw(node)];
  }
  [[nodiscard]] std::optional<GroupId> group_of(NodeId consumer) const;
  [[nodiscard]] Release release_of(NodeId server) const {
    return refits_.release_of(*blueprint_, server);
  }
  Refits& refits() { return refits_; }
  [[nodiscard]] bool has_several_releases() const {
    return !refits_.empty() || blueprint_->has_own_releases;
  }
  [[nodiscard]] const Refits& refits() const { return refits_; }

  // Plays the world's next event.
  void step();

  // Runs `action(process, context)` on a node whose process is a `Process`, unless it is down.
  template <class Process, class Action>
  bool tell(NodeId node, Action action) {
    auto* process = hosts_[raw(node)].process.template get_if<Process>();
    if (process == nullptr) return false;
    Context context{environment_, node};
    action(*process, context);
    honour_exit(node);
    return true;
  }

  // Null if the node is down, or is not a `Process`.
  template <class Process>
  [[nodiscard]] const Process* find(NodeId node) const {
    return hosts_[raw(node)].process.template get_if<Process>();
  }
  [[nodiscard]] bool is_down(NodeId node) const { return find<Down>(node) != nullptr; }
  [[nodiscard]] bool is_stopping(NodeId node) const;
  [[nodiscard]] bool is_starting(NodeId node) const;
  // Up, and past its start-up.
  [[nodiscard]] bool is_running(NodeId node) const;
  [[nodiscard]] bool has_active_controller(SiteId site) const;
  // A server that a step has yet to add.
  [[nodiscard]] bool is_absent(NodeId node) const {
    return layout().node(node).added && is_down(node) && !last_exit(node);
  }
  // Why its last process ended. None if it has not had one.
  [[nodiscard]] std::optional<ExitReason> last_exit(NodeId node) const {
    return hosts_[raw(node)].last_exit;
  }

  // Each of these needs a node that is down, or that is not, as common sense says.
  void start(NodeId node, bool by_supervisor = false);
  void stop(NodeId node);
  void kill(NodeId node) { end_process(node, ExitReason::killed); }
  // For a client that is down. At home it has its rack again.
  void move(NodeId node, SiteId site);
  // These two work in any state.
  void power_off(NodeId node, const scenario::Lose& lose);
  void wipe(NodeId node, bool for_good = false);
  [[nodiscard]] bool is_discarded(NodeId node) const { return hosts_[raw(node)].is_discarded; }

  // From now on the files of that topic, and of earlier ones of its name, are no partition's.
  void set_deleted(TopicId topic, TopicUuid through) { deleted_[topic] = through; }
  [[nodiscard]] bool has_deletions() const { return !deleted_.empty(); }
  [[nodiscard]] bool is_deleted(PartitionId partition, TopicUuid topic) const override;
  [[nodiscard]] const log::StoredLog* deleted_log(NodeId broker,
                                                  PartitionId partition) const override;

  [[nodiscard]] const log::StoredLog* stored_log(NodeId broker,
                                                 PartitionId partition) const override;
  [[nodiscard]] bool is_on_disk(NodeId broker, PartitionId partition, Offset offset) const override;
  [[nodiscard]] const GroupWrite& payload_of(const Batch& batch) const override {
    return environment_.group_writes.in(batch);
  }
  [[nodiscard]] RecordKeys keys_in(PartitionId partition) const override {
    return environment_.keys_in(partition, layout().site_of(partition));
  }
  // Null unless the broker is running, and has it.
  [[nodiscard]] const log::Log* open_log(NodeId broker, PartitionId partition) const;
  [[nodiscard]] MetadataOffset metadata_end(NodeId server) const override;
  [[nodiscard]] MetadataImage metadata_in_tree(NodeId server) const override;

 private:
  // What is left of a node between two processes.
  struct Down {
    broker::ServerDisk disk;
    apps::ProducerProgress progress;
    mirror::MirrorProgress mirror_progress;
  };
  struct Host {
    BoxedVariant<Down, broker::Server, apps::ProducerApp, apps::ConsumerApp, client::Admin,
                 mirror::MirrorApp, Relay>
        process;
    std::optional<ExitReason> last_exit;
    bool asked_to_stop = false;
    bool has_moved = false;
    bool is_discarded = false;
  };

  void lay_network();
  void add_machine(const NodeInfo& node);
  void establish_server(NodeId node, broker::ServerDisk disk);
  std::map<NodeId, log::LogDirectory> lay_logs(SiteId site);
  [[nodiscard]] broker::ServerSetup completed(broker::ServerSetup setup, NodeId node,
                                              IncarnationId incarnation) const;
  [[nodiscard]] const log::StoredLog* any_log(NodeId broker, PartitionId partition) const;
  Down& down(NodeId node);
  void honour_exit(NodeId node);
  void end_process(NodeId node, ExitReason reason);
  Down& cut_power(NodeId node, const scenario::Lose& lose, PowerLost lost);
  void report_cut(NodeId node, PartitionId partition, LogCut::Cause cause,
                  const log::StoredLog& stored, std::vector<Batch> removed);

  std::shared_ptr<const Blueprint> blueprint_;
  Environment environment_;
  std::vector<Host> hosts_;
  Refits refits_;
  boost::container::flat_map<TopicId, TopicUuid> deleted_;
};

}  // namespace highwater::cluster
