#include "apps/mirror/mirror_app.hpp"

namespace highwater::mirror {

MirrorApp::Connectors::Connectors(const Turn& turn, bool is_established)
    : source(turn, is_established),
      heartbeats(turn.context, turn.settings().every.emit_heartbeats, is_established) {
  if (turn.settings().every.emit_checkpoints < forever) checkpoints.emplace(turn, is_established);
}

MirrorApp::MirrorApp(std::shared_ptr<const MirrorSetup> setup, MirrorProgress progress)
    : setup_(std::move(setup)),
      progress_(std::move(progress)),
      worker_{lane_of(Role::worker, setup_->target.site),
              client::Consumer{{setup_, &setup_->worker}}},
      source_writer_(*setup_, setup_->source, Role::source_writer, progress_.written),
      target_writer_(*setup_, setup_->target, Role::target_writer, progress_.written) {}

Turn MirrorApp::turn_of(Context& context) {
  return {context, *setup_, clock_, source_writer_, target_writer_, progress_.written};
}

void MirrorApp::start(Context& context) {
  if (setup_->is_established && !progress_.has_run) {
    const Turn turn = turn_of(context);
    tasks_.assign(*connectors_.emplace(turn, true).source.partitions());
    tasks_.start_established(turn);
  } else {
    started_at_ = context.now() + setup_->startup_time;
  }
  run(context);
}

void MirrorApp::handle(Context& context, const Input& input) {
  clock_.handle(context, input);
  worker_.handle(context, input);
  if (!is_retired_) {
    source_writer_.handle(context, input);
    target_writer_.handle(context, input);
    tasks_.handle(context, input);
  }
  if (connectors_) connectors_->source.handle(context, input);
  if (connectors_ && connectors_->checkpoints) connectors_->checkpoints->handle(context, input);
  run(context);
}

void MirrorApp::close(Context& context) {
  is_closing_ = true;
  if (context.now() < started_at_) context.exit(ExitReason::stopped);
  stop_connectors(context);
  run(context);
}

void MirrorApp::run(Context& context) {
  const Turn turn = turn_of(context);
  if (!turn.has_come(started_at_)) return;
  run_worker(turn);
  for (bool has_news = !is_retired_; has_news;) {
    if (connectors_) run_connectors(turn);
    tasks_.run(turn);
    has_news = source_writer_.run(context, progress_.written);
    has_news |= target_writer_.run(context, progress_.written);
  }
  if (!is_closing_ || !tasks_.are_stopped()) return;
  Context member = context.on(worker_.lane);
  do {
    if (worker_.client.close(member)) context.exit(ExitReason::stopped);
  } while (worker_.client.run_in_background(member));
}

// WorkerCoordinator.poll. A worker that cannot tell whether it still is a member gives up its
// tasks, since another may have been given them.
void MirrorApp::run_worker(const Turn& turn) {
  Context member = turn.context.on(worker_.lane);
  client::Consumer& worker = worker_.client;
  sim::Fifo<RecordsConsumed> none;
  do {
    if (!is_closing_) worker.poll(member, none);
  } while (worker.run_in_background(member));

  if (worker.has_coordinator()) {
    coordinator_missed_since_.reset();
    if (worker.is_stable() && !connectors_ && !is_closing_ && !is_retired_)
      connectors_.emplace(turn, false);
    return;
  }
  if (!coordinator_missed_since_) coordinator_missed_since_ = member.now();
  if (connectors_ &&
      turn.has_come(*coordinator_missed_since_ + turn.settings().worker_heartbeat_interval)) {
    member.observe(MirrorEvent{MirrorEvent::Kind::tasks_revoked});
    stop_connectors(turn.context);
  }
}

// MirrorMaker's own topics exist once the source connector has had its first round.
void MirrorApp::run_connectors(const Turn& turn) {
  connectors_->source.run(turn);
  const std::optional<std::vector<CopiedPartition>>& partitions = connectors_->source.partitions();
  if (!partitions) return;
  has_started_tasks_ = true;
  tasks_.assign(*partitions);
  if (connectors_->checkpoints) connectors_->checkpoints->run(turn);
  if (!emits_heartbeats_ || !connectors_->heartbeats.is_due(turn.context, clock_)) return;
  for (const OwnTopic& topic : setup_->heartbeats) turn.writer_of(topic).append(topic);
}

void MirrorApp::stop_connectors(Context& context) {
  tasks_.assign({});
  if (!connectors_) return;
  connectors_->source.hang_up(context);
  if (connectors_->checkpoints) connectors_->checkpoints->hang_up(context);
  connectors_.reset();
}

void MirrorApp::abandon(Context& context) {
  tasks_.abandon(context);
  source_writer_.abandon(context);
  target_writer_.abandon(context);
}

void MirrorApp::retire(Context& context) {
  is_retired_ = true;
  stop_connectors(context);
  abandon(context);
}

bool MirrorApp::has_passed_over(PartitionId source) const {
  return connectors_ && connectors_->source.partitions() &&
         std::ranges::count(*connectors_->source.partitions(), source, &CopiedPartition::source) ==
             0;
}

}  // namespace highwater::mirror
