#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "kafka/kraft/member.hpp"

namespace highwater::kraft::test {

inline constexpr BrokerId b1{1};
inline constexpr BrokerId b2{2};
inline constexpr BrokerId b3{3};

// Kafka 4.4's defaults, but for a min ISR of 2.
[[nodiscard]] ServerSettings default_settings();

struct RigSpec {
  std::uint64_t seed = 1;
  int voters = 3;
  bool combined = false;  // the first brokers are the voters
  int partitions = 1;     // each on brokers 1, 2 and 3, in that order
  ServerSettings settings = default_settings();
  sim::NetworkSpec network;
  sim::DiskSpec disk;
};

// A healthy cluster of voters, the last of them leading, and three brokers that have metadata and a
// lifecycle but no logs. It checks the quorum's safety as it runs. A copy is a fork.
class Rig {
 public:
  struct Server {
    std::optional<BrokerId> broker;
    std::optional<Member> member;  // while its process runs
    MetadataStore store;           // while it does not
    std::optional<BrokerEpoch> marker;
    std::optional<ExitReason> exit;  // of its last process, if that ended by itself

    // What its present process has been told or has said.
    MetadataImage image;
    int snapshots_loaded = 0;
    bool caught_up = false;
    bool unfenced = false;
    bool stopping = false;
    std::vector<ControllerReplied> replies;
    QuorumRoleChanged standing;
    MetadataOffset committed_end;
  };

  explicit Rig(const RigSpec& spec = {});

  [[nodiscard]] const std::vector<NodeId>& voters() const { return voters_; }
  [[nodiscard]] std::vector<NodeId> nodes() const;
  [[nodiscard]] NodeId node_of(BrokerId broker) const {
    return environment_.sites[0].addresses.at(broker);
  }
  [[nodiscard]] const Server& operator[](NodeId node) const { return servers_[raw(node)]; }
  [[nodiscard]] const Server& operator[](BrokerId broker) const { return (*this)[node_of(broker)]; }
  [[nodiscard]] Instant now() const { return environment_.world.now(); }
  [[nodiscard]] const sim::Machines& world() const { return environment_.world; }

  // The controller that was activated last, and all that has been committed.
  [[nodiscard]] NodeId active() const { return active_; }
  [[nodiscard]] QuorumEpoch active_epoch() const { return active_epoch_; }
  [[nodiscard]] const MetadataImage& committed() const { return committed_; }
  [[nodiscard]] const PartitionState& partition() const { return *committed_.partitions[0]; }
  [[nodiscard]] const BrokerRegistration& registration(BrokerId broker) const {
    return committed_.brokers.at(broker);
  }
  // Two leaders in an epoch, or two different entries committed at an offset.
  [[nodiscard]] const std::vector<std::string>& violations() const { return violations_; }

  void run_for(Duration time);
  // How long it took, or `forever` if the limit came first.
  Duration run_until(const std::function<bool()>& condition, Duration limit = 60s);

  void start(NodeId node);
  void stop(NodeId node);
  void crash(NodeId node);
  void power_off(NodeId node, Bytes spared = 0);
  void wipe(NodeId node);
  void pause(NodeId node, bool paused);
  void slow_disk(NodeId node, Duration by);
  void fail_disk(NodeId node, bool failed);
  void add_fault(const sim::LinkFault& fault);
  void cut(NodeId one, NodeId other) { add_fault({.from = {one}, .to = {other}}); }
  void isolate(NodeId node);
  void heal_network();

  void send(BrokerId broker, Message request);
  // Has the leader of partition 0 propose this ISR, as its own metadata shows the partition.
  void propose(BrokerId leader, const BrokerList& isr);

 private:
  [[nodiscard]] MemberSetup setup_of(NodeId node);
  void act(NodeId node, const std::function<void(Member&, Context&)>& action);
  static void on_notice(Server& server, Member& member, Context& context, const Notice& notice);
  void end_process(NodeId node);
  void audit(const Observation& observation);
  void audit_commit(const MetadataEntry& entry);

  Environment environment_;
  std::shared_ptr<const ServerSettings> settings_;
  std::vector<NodeId> voters_;
  std::vector<Server> servers_;
  std::vector<sim::FaultId> faults_;
  std::uint64_t incarnations_ = 0;

  NodeId active_{};
  QuorumEpoch active_epoch_{};
  MetadataImage committed_;
  std::map<MetadataOffset, MetadataEntry> entries_;
  std::map<QuorumEpoch, NodeId> leaders_;
  std::vector<std::string> violations_;
};

}  // namespace highwater::kraft::test
