#pragma once

#include <memory>
#include <optional>

#include "kafka/broker/broker.hpp"
#include "kafka/broker/control_plane.hpp"
#include "kafka/broker/listen_backlog.hpp"

namespace highwater::broker {

// All that a server leaves for its next process.
struct ServerDisk {
  log::LogDirectory logs;
  ControlStore control;
};

struct ServerSetup {
  membership::MemberSetup member;
  ServiceTimes service_times;
  Duration startup_time{};
  bool skips_idle_fetches = true;
  std::int32_t log_directories = 1;
  std::optional<Rules> release_rules;  // if inter.broker.protocol.version holds some back
  bool knows_its_protocol = true;
  BrokerLimits limits;
};

// One server process, from launch to exit: a broker, a KRaft controller or ZooKeeper server, or
// both.
//
//   launching -> awaiting_metadata -> recovering -> publishing -> awaiting_unfence -> running
//   running -> signalled -> controlled_shutdown -> flushing -> marking -> leaving_quorum -> exiting
//
// Under KRaft a broker registers meanwhile, and from 3.5 waits for that only to be unfenced. It may
// therefore follow its leaders for some time as a process that the controller still refuses. In
// ZooKeeper mode it registers last, and has no role until a controller gives it one. A server that
// is no broker goes from launching to running, and from there to leaving_quorum.
class Server {
 public:
  Server(ServerSetup setup, ServerDisk disk);

  void start(Context& context) const;
  // At time 0, as if it had long been running.
  void start_established(Context& context, std::shared_ptr<const MetadataImage> image);
  // SIGTERM. It ends in Context::exit.
  void stop(Context& context);
  void handle(Context& context, const Input& input);
  void lift_quotas() {
    if (broker_) broker_->lift_quotas();
  }

  [[nodiscard]] bool is_starting() const { return phase_ < Phase::running; }
  [[nodiscard]] bool is_stopping() const { return phase_ > Phase::running; }
  // Its logs are open. It follows its leaders from then on, and takes requests once it has started.
  [[nodiscard]] bool is_serving() const { return broker_ && phase_ < Phase::flushing; }
  [[nodiscard]] bool is_active_controller() const { return member_.is_active_controller(); }
  // If the process has outlived that thread.
  [[nodiscard]] std::optional<ExitReason> raft_thread_death() const {
    return setup_.member.rules.uses_zookeeper() ? std::nullopt
                                                : member_.quorum_replica().cause_of_death();
  }
  [[nodiscard]] const ControlPlane& control() const { return member_; }
  [[nodiscard]] const ServerSetup& setup() const { return setup_; }
  [[nodiscard]] DiskId disk() const { return logs_.disk; }
  // The log directories that it has closed, or never opened.
  [[nodiscard]] VolumeSet offline_directories() const;
  // Null until its logs are loaded.
  [[nodiscard]] const Broker* broker() const { return broker_ ? &*broker_ : nullptr; }
  // Null if the partition has no files here.
  [[nodiscard]] const log::StoredLog* stored_log(PartitionId partition) const;

  ServerDisk release_disk() &&;

 private:
  enum class Phase : std::uint8_t {
    launching,
    awaiting_metadata,
    recovering,
    publishing,
    awaiting_unfence,
    running,
    signalled,
    controlled_shutdown,
    flushing,
    marking,
    leaving_quorum,
    exiting,
  };

  void enter(Context& context, Phase phase);
  [[nodiscard]] Tag phase_tag() const { return tag(Owner::server, phase_); }
  void advance(Context& context, Cause cause);
  void on_disk_failure(Context& context, const Input& input);
  bool open_directories(Context& context);
  bool has_notices() {
    return !member_.notices().empty() || (broker_ && !broker_->controller_calls().empty());
  }
  void exchange_notices(Context& context);
  void take_notice(Context& context, membership::Notice& notice);

  void take_configs(Context& context, const membership::ConfigsRead& configs);
  void join_quorum(Context& context);
  void open_port_early(Context& context) const;
  void recover_logs(Context& context);
  void open_logs(Context& context, bool established);
  void ask_to_unfence_if_ready(Context& context);
  void give_up_starting(Context& context, ExitReason reason);
  void shut_down(Context& context);
  void flush_logs(Context& context);
  void write_marker(Context& context);
  bool may_mark_every_directory(Context& context) const;
  void leave_quorum(Context& context);
  void finish(Context& context);
  void exit_after(Context& context, Duration wait);

  ServerSetup setup_;
  Phase phase_ = Phase::launching;
  int waits_ = 0;  // timers and disk operations that the present phase still needs
  bool has_configs_ = false;
  bool caught_up_ = false;
  Directories directories_;                       // those that were online when it started
  ExitReason exit_reason_ = ExitReason::stopped;  // once it has shut down
  ControlPlane member_;
  // The broker takes these two when it opens its logs. The marker stays here.
  log::LogDirectory logs_;
  MetadataImage metadata_;
  std::optional<Broker> broker_;
  ListenBacklog backlog_;
};

}  // namespace highwater::broker
