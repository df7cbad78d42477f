#include "kafka/broker/server.hpp"

#include "kafka/broker/pushed_state.hpp"
#include "kafka/replication/history/history.hpp"

namespace highwater::broker {
namespace {

// Checksumming segments and rebuilding their indexes after an unclean stop.
constexpr sim::Bandwidth recovery_speed{500'000'000};

// A cold JVM is slow to start its managers too: this share of `startup_time` at most.
constexpr int launches_per_publishing = 8;
// And no two launches take equally long.
constexpr int launches_per_slack = 4;
constexpr std::uint64_t slack_sizes = 6;  // each half the one before, since most are nearly on time
// To stop all of a broker's threads.
constexpr Duration longest_closing = 600ms;
// For the shutdown hook of a server that has not started.
constexpr Duration longest_hook = 300ms;
// Until the JVM has started its shutdown hook. Servers that are stopped together go in any order.
constexpr Duration longest_signal_delay = 20ms;

// Before 3.2 a stop waited, in turn, for each reaper thread's poll to end: those of the purgatories
// while the broker still held its ZooKeeper session, and those of the quotas afterwards.
struct Reapers {
  int count = 0;
  Duration poll{};
};
constexpr Reapers purgatory_reapers{9, 200ms};
constexpr Reapers quota_reapers{4, 1s};

Duration time_to_stop(Context& context, Reapers reapers) {
  Duration total{};
  for (int stopped = 0; stopped < reapers.count; ++stopped) total += context.slack(reapers.poll);
  return total;
}

ServerSetup on_disk(ServerSetup setup, DiskId disk) {
  membership::MemberSetup& member = setup.member;
  member.disk = disk;
  if (member.broker) member.broker->directories = {disk, sim::first_volumes(setup.log_directories)};
  if (!member.rules.survives_directory_failure) setup.limits.vital = sim::every_volume;
  if (!member.rules.uses_zookeeper()) setup.limits.vital |= sim::only(member.metadata_volume());
  return setup;
}

}  // namespace

Server::Server(ServerSetup setup, ServerDisk disk)
    : setup_(on_disk(std::move(setup), disk.logs.disk)),
      directories_(setup_.member.broker.value_or(membership::BrokerIdentity{}).directories),
      member_(setup_.member, std::move(disk.control)),
      logs_(std::move(disk.logs)) {}

void Server::start(Context& context) const {
  const Duration most = setup_.startup_time / launches_per_slack;
  const Duration slack = context.slack(most / (1 << (context.whim() % slack_sizes)));
  context.set_timer(context.now() + setup_.startup_time + slack, phase_tag());
}

void Server::start_established(Context& context, std::shared_ptr<const MetadataImage> image) {
  member_.start_established(context, std::move(image));
  exchange_notices(context);
  if (setup_.member.broker) {
    open_logs(context, true);
    RequestPath::open(context);
  }
  phase_ = Phase::running;
}

// Kafka's shutdown does nothing for a server that has not finished starting. That goes on
// starting, and voting, until the shutdown hook is through.
void Server::stop(Context& context) {
  if (is_stopping()) return;
  if (is_starting()) {
    exit_after(context, phase_ == Phase::launching ? Duration{} : context.slack(longest_hook));
    return;
  }
  enter(context, Phase::signalled);
  context.set_timer(context.now() + context.random().below(longest_signal_delay), phase_tag());
}

void Server::shut_down(Context& context) {
  if (!broker_) {
    leave_quorum(context);
  } else if (!setup_.member.settings->controlled_shutdown) {
    flush_logs(context);
  } else {
    enter(context, Phase::controlled_shutdown);
    broker_->begin_controlled_shutdown();
    member_.begin_controlled_shutdown(context);
  }
}

void Server::handle(Context& context, const Input& input) {
  const Part part = part_of(owner_of(input.tag));
  if (input.cause == Cause::disk_failed) {
    on_disk_failure(context, input);
  } else if (owner_of(input.tag) == Owner::request_path && is_starting()) {
    backlog_.hold(context, input);
  } else if (part == Part::broker && is_serving()) {
    broker_->handle(context, input);
    if (broker_->has_controller_news())
      member_.set_controller(context, broker_->take_controller_news());
    if (broker_->has_directory_news()) [[unlikely]] {
      broker_->take_directory_news();
      member_.set_directories(context, broker_->replicas().setup().directories,
                              broker_->offline_replicas());
    }
  } else if (part == Part::control_plane) {
    member_.handle(context, input);
  } else if (input.tag == tag(Owner::server, Phase::exiting)) {
    context.exit(exit_reason_);
  } else if (input.tag == phase_tag()) {
    advance(context, input.cause);
  }
  if (has_notices() || phase_ == Phase::leaving_quorum) exchange_notices(context);
}

// If the broker lives on, whatever waited for the disk goes on too, and finds its replica offline.
void Server::on_disk_failure(Context& context, const Input& input) {
  if (owner_of(input.tag) == Owner::quorum && !setup_.member.rules.uses_zookeeper()) {
    member_.handle(context, input);
  } else if (part_of(owner_of(input.tag)) != Part::broker || !is_serving()) {
    context.exit(ExitReason::disk_failure);
  } else if (broker_->close_failed_directories(context)) {
    Input done = input;
    done.cause = Cause::disk_done;
    handle(context, done);
  }
}

// Loading a log rewrites files, and retention first runs half a minute later. So a directory that
// is full fails again before anything in it can be deleted. Returns whether the server can go on.
bool Server::open_directories(Context& context) {
  if (!setup_.member.rules.uses_zookeeper()) context.may_write(setup_.member.metadata_volume());
  const Directories all = directories_;
  all.for_each_online([&](Volume volume) { context.may_write(volume); });
  directories_.online &= ~context.failed_volumes();
  if ((context.failed_volumes() & setup_.limits.vital) != 0 ||
      (setup_.member.broker && directories_.online == 0))
    return false;
  if (directories_ == all) return true;
  std::vector<PartitionId> offline;
  Directories{.online = all.online & ~directories_.online}.for_each_online([&](Volume volume) {
    DirectoryFailed failure{volume, context.ran_out_of_room()};
    for (const auto& [id, stored] : logs_.logs) {
      if (stored.volume == volume) failure.partitions.push_back(id);
    }
    offline.insert(offline.end(), failure.partitions.begin(), failure.partitions.end());
    context.observe(std::move(failure));
  });
  logs_.clean_shutdown_marker.reset();  // each directory has its own, and all must agree
  member_.set_directories(context, directories_, std::move(offline));
  return true;
}

VolumeSet Server::offline_directories() const {
  if (!setup_.member.broker) return 0;
  return sim::first_volumes(setup_.log_directories) &
         ~(broker_ ? broker_->replicas().setup().directories : directories_).online;
}

void Server::enter(Context& context, Phase phase) {
  phase_ = phase;
  if (!setup_.member.broker) return;
  switch (phase) {
    case Phase::awaiting_metadata:
      context.observe(BrokerPhaseChanged{BrokerPhase::starting});
      break;
    case Phase::recovering: context.observe(BrokerPhaseChanged{BrokerPhase::recovering}); break;
    case Phase::running: context.observe(BrokerPhaseChanged{BrokerPhase::running}); break;
    case Phase::controlled_shutdown:
      context.observe(BrokerPhaseChanged{BrokerPhase::controlled_shutdown});
      break;
    case Phase::flushing: context.observe(BrokerPhaseChanged{BrokerPhase::flushing}); break;
    default: break;
  }
}

// A timer or a disk operation of the present phase is over.
void Server::advance(Context& context, Cause cause) {
  switch (phase_) {
    case Phase::launching:
      if (!setup_.knows_its_protocol) {
        context.exit(ExitReason::unknown_protocol);
      } else if (cause == Cause::timer) {
        context.fsync_small_file(phase_tag());  // the directory's lock: a failed disk ends it here
      } else if (open_directories(context)) {
        join_quorum(context);
      } else {
        context.exit(ExitReason::disk_failure);
      }
      break;
    case Phase::recovering:
      if (--waits_ > 0) break;
      open_logs(context, false);
      if (setup_.member.rules.uses_zookeeper()) open_port_early(context);
      enter(context, Phase::publishing);
      context.set_timer(
          context.now() +
              context.random().between(Duration{}, setup_.startup_time / launches_per_publishing),
          phase_tag());
      break;
    case Phase::publishing:
      enter(context, Phase::awaiting_unfence);
      ask_to_unfence_if_ready(context);
      break;
    case Phase::signalled: shut_down(context); break;
    case Phase::flushing:
      if (--waits_ == 0) write_marker(context);
      break;
    case Phase::marking:
      if (may_mark_every_directory(context))
        logs_.clean_shutdown_marker = broker_->replicas().setup().epoch;
      leave_quorum(context);
      break;
    default: HW_UNREACHABLE();
  }
}

void Server::exchange_notices(Context& context) {
  while (has_notices()) {
    for (membership::Notice& notice : std::exchange(member_.notices(), {}))
      take_notice(context, notice);
    // Logs are recovered once there is any metadata to give them their configs. Before 3.5 a KRaft
    // broker first had to register, and to catch up with its registration.
    const bool may_publish = (caught_up_ || setup_.member.rules.publishes_unregistered) &&
                             setup_.member.supports.includes(metadata_.features);
    if (phase_ == Phase::awaiting_metadata && has_configs_ && may_publish) recover_logs(context);
    if (!broker_) continue;
    broker_->finish_delta(context);
    for (ControllerCall& call : std::exchange(broker_->controller_calls(), {})) {
      if (is_serving()) member_.send_to_controller(context, std::move(call.request), call.token);
    }
  }
  if (phase_ == Phase::leaving_quorum && member_.has_shut_down()) finish(context);
}

void Server::take_notice(Context& context, membership::Notice& notice) {
  if (!setup_.member.broker || phase_ >= Phase::flushing) return;
  std::visit(Overloaded{
                 [&](const membership::EntryCommitted& committed) {
                   if (broker_) {
                     broker_->apply(committed.entry);
                   } else {
                     metadata_.apply(committed.entry);
                     has_configs_ = true;
                   }
                 },
                 [&](const membership::SnapshotLoaded& snapshot) {
                   if (broker_) {
                     broker_->replace_metadata(context, *snapshot.image);
                   } else {
                     metadata_ = *snapshot.image;
                     has_configs_ = metadata_.end_offset > MetadataOffset{};
                   }
                 },
                 [&](membership::Registered registered) {
                   if (broker_) broker_->set_epoch(registered.epoch);
                 },
                 [&](const membership::ConfigsRead& configs) { take_configs(context, configs); },
                 [&](membership::StartFailed failed) { give_up_starting(context, failed.reason); },
                 [&](membership::CaughtUp) {
                   caught_up_ = true;
                   ask_to_unfence_if_ready(context);
                 },
                 [&](membership::Unfenced) {
                   enter(context, Phase::running);
                   if (setup_.member.rules.opens_port_when_ready) RequestPath::open(context);
                   for (const Input& each : backlog_.release(context))
                     broker_->handle(context, each);
                 },
                 [&](membership::MayShutDown) { flush_logs(context); },
                 [&](membership::ControllerReplied& reply) {
                   broker_->handle_controller_reply(context, reply.token,
                                                    std::move(reply.response));
                 },
             },
             notice);
}

// In ZooKeeper mode they are all that a broker needs before it registers.
void Server::take_configs(Context& context, const membership::ConfigsRead& configs) {
  has_configs_ = caught_up_ = true;
  if (broker_) {
    broker_->set_configs(context, configs);
  } else {
    apply_configs(configs, context.names(), metadata_);
  }
}

void Server::join_quorum(Context& context) {
  enter(context, setup_.member.broker ? Phase::awaiting_metadata : Phase::running);
  if (setup_.member.broker && !setup_.member.rules.uses_zookeeper()) open_port_early(context);
  member_.start(context, logs_.clean_shutdown_marker);
}

// Before 3.5 SocketServer bound its port as it was built: under KRaft before the broker had
// registered, and in ZooKeeper mode once the logs were loaded.
void Server::open_port_early(Context& context) const {
  if (!setup_.member.rules.opens_port_when_ready) RequestPath::open(context);
}

// Without the marker, every segment from the recovery point on is read and checked. The marker
// goes now, so that it cannot vouch for a later crash.
void Server::recover_logs(Context& context) {
  enter(context, Phase::recovering);
  Bytes bytes = 0;
  Bytes cold_bytes = 0;
  if (!std::exchange(logs_.clean_shutdown_marker, std::nullopt)) {
    for (const auto& [partition, stored] : logs_.logs) {
      const Bytes from = log::Log::recovery_position(stored);
      bytes += stored.end_position() - from;
      cold_bytes += context.cold_bytes(stored.file, from, stored.end_position() - from);
    }
  }
  waits_ = cold_bytes > 0 ? 2 : 1;
  context.set_timer(context.now() + recovery_speed.time_for(bytes), phase_tag());
  if (cold_bytes > 0) context.read_cold(cold_bytes, phase_tag());
}

void Server::open_logs(Context& context, bool established) {
  const Rules& release_rules = setup_.release_rules ? *setup_.release_rules : setup_.member.rules;
  const BrokerSetup setup{
      .id = setup_.member.broker->id,
      .epoch = member_.broker_epoch().value_or(no_broker_epoch),
      .directories = directories_,
      .settings = setup_.member.settings,
      .service_times = setup_.service_times,
      .rules = setup_.member.rules,
      .algorithms = replication::history::algorithms_for(setup_.member.rules, release_rules),
      .skips_idle_fetches = setup_.skips_idle_fetches,
      .established = established,
      .release_rules = release_rules,
      .volumes = setup_.log_directories,
      .supports = setup_.member.supports,
      .sends = setup_.member.sends};
  broker_.emplace(context, setup, std::exchange(metadata_, {}),
                  std::exchange(logs_, {.disk = logs_.disk}), setup_.limits);
}

void Server::ask_to_unfence_if_ready(Context& context) {
  if (caught_up_ && phase_ == Phase::awaiting_unfence) member_.set_ready(context);
}

// A failed start-up shuts down whatever it has built. The marker then holds no broker epoch.
void Server::give_up_starting(Context& context, ExitReason reason) {
  exit_reason_ = reason;
  if (broker_) {
    flush_logs(context);
  } else {
    context.exit(exit_reason_);
  }
}

void Server::flush_logs(Context& context) {
  enter(context, Phase::flushing);
  member_.stop_broker(context);
  waits_ = broker_->close(context, phase_tag()) + 1;
  context.fsync_small_file(phase_tag());  // the checkpoints, behind every earlier flush
  const Duration closing = setup_.member.rules.wakes_reapers
                               ? context.slack(longest_closing)
                               : time_to_stop(context, purgatory_reapers);
  if (closing > Duration{}) {
    ++waits_;
    context.set_timer(context.now() + closing, phase_tag());
  }
}

void Server::write_marker(Context& context) {
  broker_->write_final_checkpoints();
  enter(context, Phase::marking);
  context.fsync_small_file(phase_tag());
}

// An error of the raft thread does not count: KafkaMetadataLog has its own LogDirFailureChannel.
bool Server::may_mark_every_directory(Context& context) const {
  bool may = offline_directories() == 0;
  directories_.for_each_online([&](Volume volume) { may &= context.may_write(volume); });
  return may;
}

void Server::leave_quorum(Context& context) {
  enter(context, Phase::leaving_quorum);
  member_.begin_shutdown(context);
}

void Server::finish(Context& context) {
  const bool lingers = broker_ && !setup_.member.rules.wakes_reapers;
  enter(context, Phase::exiting);
  exit_after(context, lingers ? time_to_stop(context, quota_reapers) : Duration{});
}

void Server::exit_after(Context& context, Duration wait) {
  if (wait > Duration{}) {
    context.set_timer(context.now() + wait, tag(Owner::server, Phase::exiting));
  } else {
    context.exit(exit_reason_);
  }
}

const log::StoredLog* Server::stored_log(PartitionId partition) const {
  if (!broker_) return logs_.find(partition);
  const std::optional<Slot> slot = broker_->replicas().slot_of(partition);
  const Partition* held = slot ? &broker_->replicas().partitions()[*slot] : nullptr;
  return held != nullptr && !held->is_removed() ? &held->log.stored() : nullptr;
}

ServerDisk Server::release_disk() && {
  if (broker_) logs_.logs = std::move(*broker_).release_logs().logs;
  return {std::move(logs_), std::move(member_).release_store()};
}

}  // namespace highwater::broker
