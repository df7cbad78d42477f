#include "explore/fuzz/branch.hpp"

#include <algorithm>

namespace highwater::explore {
namespace {

constexpr std::int64_t most_faults_before_a_fork = 12;

}  // namespace

Branch::Branch(scenario::Scenario start, Dice dice, FaultKinds kinds, const Allowance& allowance,
               const ShouldStop& should_stop)
    : Stoppable(should_stop),
      simulation_(std::move(start)),
      dice_(dice),
      allowance_(allowance),
      generator_(dice_, simulation_.cluster(), kinds, allowance),
      end_(time_zero + simulation_.cluster().nodes.blueprint().scenario.duration),
      faults_left_(dice_.between(3, 9)) {}

void Branch::diverge(Dice dice, FaultKinds kinds) {
  dice_ = dice;
  if (dice_.percent(50))
    generator_ = FaultGenerator{dice_, simulation_.cluster(), kinds, allowance_};
  faults_left_ = dice_.between(1, 5);
  struck_ = std::exchange(turn_, std::nullopt);
  is_fork_ = true;
  situations_.take();
}

void Branch::add_only(const std::vector<scenario::Step>& steps) {
  for (const scenario::Step& step : steps) simulation_.add_step(step);
  faults_left_ = 0;
}

bool Branch::can_fork() const {
  const Duration left = end_ - simulation_.now();
  return faults_added_ > 0 && faults_added_ <= most_faults_before_a_fork &&
         left > end_.time_since_epoch() / 5;
}

void Branch::aim_at_transactions(Aim& aim) {
  aim.cue = dice_.percent(20) ? Cue::Kind::transaction : Cue::Kind::message;
  aim.api = dice_.one_of({Api::produce, Api::produce, Api::produce, Api::end_txn, Api::end_txn,
                          Api::end_txn, Api::write_txn_markers, Api::add_partitions_to_txn,
                          Api::txn_offset_commit});
}

Branch::Aim Branch::draw_aim() {
  using Kind = Aim::Kind;
  const Instant now = simulation_.now();
  const Duration share = (end_ - now) / (faults_left_ + 1);
  const Duration gap =
      faults_added_ > 0 && dice_.percent(35) ? dice_.any_scale(1us, share) : dice_.below(2 * share);
  Aim aim{.kind = dice_.one_of({Kind::time, Kind::traffic, Kind::turn, Kind::turn}),
          .from = now + gap};
  const bool is_at_transactions =
      simulation_.cluster().layout().has_transactions() && dice_.percent(50);
  if (is_at_transactions || (aim.kind == Kind::turn && faults_added_ == 0))
    aim.kind = Kind::traffic;
  switch (aim.kind) {
    case Kind::time: aim.deadline = aim.from; break;
    case Kind::traffic:
      aim.deadline = aim.from + share / 2;
      aim.cue = dice_.one_of(
          {Cue::Kind::append, Cue::Kind::commit, Cue::Kind::acknowledgement, Cue::Kind::message});
      aim.api = dice_.one_of(
          {Api::produce, Api::replica_fetch, Api::broker_heartbeat, Api::quorum_fetch});
      if (is_at_transactions) aim_at_transactions(aim);
      break;
    case Kind::turn:
      aim.from = now;
      aim.deadline = now + std::min(2 * generator_.reaction_time(), 2 * share);
      // Some turns come in dozens, and would otherwise draw every fault from the rare ones.
      if (dice_.percent(35)) {
        using enum Cue::Kind;
        aim.cue = dice_.one_of({election, registration, fencing, isr_shrinking, isr_growing,
                                isr_growing, truncation, failover});
        aim.deadline = now + std::min(6 * generator_.reaction_time(), (end_ - now) / 2);
        break;
      }
      if (dice_.percent(30))
        aim.api = dice_.one_of({Api::alter_partition, Api::vote, Api::broker_registration});
      if (!simulation_.cluster().layout().names()->groups.empty() && dice_.percent(20))
        aim.api = dice_.one_of({Api::join_group, Api::sync_group, Api::offset_fetch});
      break;
  }
  if (aim.api) aim.api = in_mode_of(simulation_.cluster(), generator_.focus(), *aim.api);
  return aim;
}

bool Branch::wants_detail() const {
  return aim_ && aim_->api && simulation_.now() >= aim_->from;
}

bool Branch::fits(const Cue& cue) {
  if (!aim_ || struck_ || simulation_.now() < aim_->from) return false;
  const bool is_aimed_message = cue.kind == Cue::Kind::message && cue.api == aim_->api;
  if (aim_->kind == Aim::Kind::turn && aim_->cue) return cue.kind == aim_->cue;
  if (aim_->kind == Aim::Kind::turn)
    return (cue.is_turn() || is_aimed_message) && dice_.percent(is_aimed_message ? 60 : 25);
  return aim_->kind == Aim::Kind::traffic && cue.kind == aim_->cue &&
         (cue.kind != Cue::Kind::message || is_aimed_message);
}

void Branch::hear(const Observation& observation, const cluster::Cluster& cluster) {
  situations_.note(observation, cluster);
  if (observation.at == time_zero || observation.at >= end_) return;
  const std::optional<Cue> cue = cue_in(observation, cluster);
  if (!cue) return;
  if (cue->is_turn() && !turn_) turn_ = cue;
  if (fits(*cue)) struck_ = cue;
}

Instant Branch::next_stop() const {
  if (!aim_) return end_;
  return std::min(simulation_.now() < aim_->from ? aim_->from : aim_->deadline, end_);
}

void Branch::strike(Tally& tally) {
  const std::optional<Cue> cue = std::exchange(struck_, std::nullopt);
  aim_.reset();
  --faults_left_;
  for (scenario::Step& step : generator_.draw(dice_, simulation_.cluster(), cue)) {
    step.at = std::min(simulation_.now() + *step.at, end_).time_since_epoch();
    ++tally.faults.at(raw(*kind_of(step.action)));
    ++faults_added_;
    simulation_.add_step(std::move(step));
  }
}

cluster::Result Branch::play(const AtTurn& at_turn, Tally& tally) {
  const Instant began = simulation_.now();
  const cluster::Cluster& cluster = simulation_.cluster();
  const std::uint64_t earlier_events = cluster.nodes.world().event_count();
  const std::int64_t earlier_acks = cluster.totals().acked;
  while (simulation_.now() < end_) {
    if (struck_ || (aim_ && simulation_.now() >= aim_->deadline)) strike(tally);
    if (faults_left_ > 0 && !aim_) aim_ = draw_aim();
    simulation_.run_until(next_stop(), this);
    if (turn_)
      at_turn(*this,
              protocol_state(*turn_, cluster, turn_->partition.value_or(generator_.focus())));
    turn_.reset();
  }
  aim_.reset();
  cluster::Result result = simulation_.finish(this);

  ++tally.runs;
  tally.forked += static_cast<int>(is_fork_);
  tally.within_budget += static_cast<int>(result.within_budget);
  tally.violations += static_cast<int>(result.verdict == Verdict::violation);
  tally.unworkable += static_cast<int>(!result.workable);
  tally.cut_short += static_cast<int>(result.cut_short);
  tally.events += static_cast<std::int64_t>(result.events - earlier_events);
  tally.simulated_ms += (result.ended_at - began) / 1ms;
  tally.acked += result.records.acked - earlier_acks;
  const Situations reached = situations_.take();
  for (std::size_t index = 0; index < reached.size(); ++index)
    tally.situations.at(index) += static_cast<int>(reached[index]);
  return result;
}

}  // namespace highwater::explore
