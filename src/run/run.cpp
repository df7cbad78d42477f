#include "run/run.hpp"

#include <algorithm>

#include "run/conclusion.hpp"
#include "run/inspection.hpp"
#include "scenario/releases.hpp"

namespace highwater::cluster {
namespace {

constexpr std::uint64_t events_per_tick = 4096;

}  // namespace

Run::Run(scenario::Scenario scenario)
    : cluster_(std::make_shared<const Blueprint>(std::move(scenario))),
      timeline_(cluster_.nodes.blueprint().scenario.timeline),
      visits_(cluster_.nodes.blueprint()) {
  const Layout& layout = cluster_.layout();
  for (const SiteId site : layout.sites()) cluster_.nodes.start(layout.admin(site));
  for (const NodeId node : layout.nodes_of(NodeKind::producer)) cluster_.nodes.start(node);
  for (const NodeId node : layout.nodes_of(NodeKind::real)) cluster_.nodes.start(node);
  for (const NodeId node : layout.nodes_of(NodeKind::consumer)) {
    const Duration from =
        cluster_.nodes.blueprint().scenario.consumers[layout.node(node).index].from;
    cluster_.faults.supervisor().first_start_at(node, time_zero + from);
  }
  for (const NodeId node : layout.nodes_of(NodeKind::mirror)) {
    const auto starts = cluster_.nodes.blueprint().scenario.mirrors[layout.node(node).index].starts;
    cluster_.faults.supervisor().first_start_at(node, time_zero + starts.value_or(Duration{}));
  }
}

scenario::Scenario Run::scenario() const {
  scenario::Scenario whole = cluster_.nodes.blueprint().scenario;
  whole.timeline = timeline_.steps();
  return whole;
}

void Run::add_step(scenario::Step step) {
  HW_ASSERT(!step.at || time_zero + *step.at >= now());
  const bool may_bring_names = scenario::brings_names(step);
  timeline_.add(std::move(step));
  if (!may_bring_names) return;
  // Ids are handed out before a run, so one that needs more starts again. It takes the same course.
  scenario::Scenario whole = scenario();
  const scenario::Inventory needed{whole};
  const scenario::Inventory present{cluster_.nodes.blueprint().scenario};
  const auto has_same_quorum = [&](SiteId site) {
    return first_features(whole, site) == cluster_.layout().metadata(site)->features;
  };
  const bool is_same_start = std::ranges::all_of(whole.sites(), has_same_quorum);
  if (needed.sizes() == present.sizes() && needed.added_brokers == present.added_brokers &&
      needed.added_controllers == present.added_controllers && is_same_start)
    return;
  HW_ASSERT(!visits_.has_had_live_ones());
  Run again{std::move(whole)};
  again.run_until(now());
  // But a step that changes the voters makes the quorum a dynamic one from the start.
  HW_ASSERT(!is_same_start ||
            again.cluster_.nodes.world().digest() == cluster_.nodes.world().digest());
  *this = std::move(again);
}

void Run::widen(std::vector<scenario::RealClient> clients, scenario::Recording names) {
  scenario::Scenario wider = cluster_.nodes.blueprint().scenario;
  wider.real_clients = std::move(clients);
  wider.recording = std::move(names);
  cluster_.widen(std::make_shared<const Blueprint>(std::move(wider)));
}

// The first call, which must come before any visit, has them kept.
void Run::take_deliveries(std::vector<Delivery>& deliveries) {
  std::optional<std::vector<Delivery>>& kept = cluster_.nodes.environment().deliveries;
  deliveries.clear();
  deliveries.swap(kept ? *kept : kept.emplace());
}

Instant Run::next_time() {
  return std::min({cluster_.faults.supervisor().next_start(), timeline_.next_time(),
                   visits_.next_time(), cluster_.nodes.world().next_time()});
}

void Run::run_until(Instant until, Listener* listener) {
  HW_ASSERT(!settling_ && now() <= until &&
            until <= time_zero + cluster_.nodes.blueprint().scenario.duration);
  cluster_.nodes.world().advance_to(play_before(until, listener, listener != nullptr));
}

// Within one microsecond: processes that are due to start, then steps, then real clients' visits,
// then the world's events. Returns the time up to which it has played.
Instant Run::play_before(Instant until, Listener* listener, bool may_pause) {
  sim::World<Message>& world = cluster_.nodes.world();
  const bool wants_detail = listener != nullptr && listener->wants_detail();
  for (;;) {
    const Stir stir = hand_on_observations(listener);
    if (may_pause && listener->wants_pause()) until = std::min(until, now() + 1us);
    timeline_.check_watches(cluster_, stir);
    cluster_.nodes.environment().detailed = wants_detail || timeline_.is_listening();
    const Instant start = cluster_.faults.supervisor().next_start();
    const Instant outside = std::min({start, timeline_.next_time(), visits_.next_time()});
    const Instant inside = world.next_time();
    if (std::min(inside, outside) >= until) return until;
    if (inside < outside) {
      play_events(std::min(outside, until), listener);
      continue;
    }
    world.advance_to(outside);
    if (outside == start) {
      cluster_.faults.supervisor().start_next(cluster_.nodes);
    } else if (outside == timeline_.next_time()) {
      timeline_.play_next(cluster_);
    } else {
      visits_.play_next(cluster_.nodes);
    }
  }
}

// At least one. Until something is observed, only a watch or a listener's tick can change the plan.
void Run::play_events(Instant until, Listener* listener) {
  const sim::World<Message>& world = cluster_.nodes.world();
  const std::vector<Observation>& observations = cluster_.nodes.environment().observations;
  do {
    cluster_.nodes.step();
    if (listener != nullptr && world.event_count() % events_per_tick == 0) {
      listener->tick(cluster_);
      return;
    }
  } while (observations.empty() && !timeline_.watches_every_event() && world.next_time() < until);
}

Stir Run::hand_on_observations(Listener* listener) {
  std::vector<Observation>& observations = cluster_.nodes.environment().observations;
  Stir stir = observations.empty() ? Stir::event : Stir::observation;
  for (const Observation& observation : observations) {
    const bool is_news = !is_routine(observation.fact);
    if (is_news) stir = Stir::news;
    auto& [observer, audit] = cluster_.sites[raw(observation.site)];
    const observer::News news = observer.observe(observation, cluster_.nodes);
    audit.observe(observation, news, observer, cluster_.nodes);
    if (news.is_repeat) continue;
    if (cluster_.crossing) cluster_.crossing->observe(observation, cluster_.sites);
    if (is_news) take_note(observation);
    cluster_.event_log.note(observation, audit.groups(), cluster_.layout());
    if (news.replaced) note_replacement(observation);
    if (settling_) {
      settling_->note(observation, cluster_.layout());
    } else {
      note_outages(observation);
    }
    if (listener != nullptr) listener->hear(observation, cluster_);
  }
  observations.clear();
  return stir;
}

void Run::take_note(const Observation& observation) {
  cluster_.event_log.note(observation, cluster_.layout());
  timeline_.note(cluster_, observation);
  if (const auto* committed = std::get_if<MetadataCommitted>(&observation.fact)) {
    committed->entry.for_each<RemoveTopicRecord>([this](const RemoveTopicRecord& removed) {
      cluster_.nodes.set_deleted(removed.id, removed.topic->uuid);
    });
  }
  if (const auto* moved = std::get_if<FailedOver>(&observation.fact))
    cluster_.sites[raw(moved->from)].audit.note_departure(observation.node);
  if (const auto* ended = std::get_if<ProcessEnded>(&observation.fact))
    cluster_.faults.on_exit(cluster_.nodes, observation.node, ended->reason);
}

// A topic whose deletion has been lost with the metadata is there again.
void Run::note_replacement(const Observation& observation) {
  const observer::Observer& observer = cluster_.observer(observation.site);
  cluster_.event_log.note_replacement(observation, observer);
  observer.metadata().for_each_partition([&](PartitionId id, const PartitionState& state) {
    if (cluster_.nodes.is_deleted(id, state.uuid))
      cluster_.nodes.set_deleted(state.topic, static_cast<TopicUuid>(raw(state.uuid) - 1));
  });
}

// A step can bear on any cluster.
void Run::note_outages(const Observation& observation) {
  const bool is_step = std::holds_alternative<StepPlayed>(observation.fact);
  for (const SiteId site : cluster_.layout().sites()) {
    if (is_step || site == observation.site)
      cluster_.outages[raw(site)].note(observation, cluster_.nodes,
                                       cluster_.observer(site).metadata());
  }
}

void Run::settle(Listener* listener) {
  timeline_.abandon(now());
  visits_.abandon();
  settling_.emplace(cluster_);
  do {
    play_before(settling_->next_check(), listener);
    cluster_.nodes.world().advance_to(settling_->next_check());
  } while (!settling_->check(cluster_));
  hand_on_observations(listener);
}

// Too many settings can rule out every write to list them, so the cluster is simply tried. Real
// clients' visits stay, since they may be what made those settings.
bool Run::settles_without_timeline(Listener* listener) const {
  scenario::Scenario untroubled = cluster_.nodes.blueprint().scenario;

  // A client may know of no other broker than one that a step adds.
  std::erase_if(untroubled.timeline, [&](const scenario::Step& step) {
    const auto* added = std::get_if<scenario::AddBroker>(&step.action);
    const auto knows = [&](const scenario::Client& client) {
      return contains(client.bootstrap, added->id);
    };
    return added == nullptr || (std::ranges::none_of(untroubled.producers, knows) &&
                                std::ranges::none_of(untroubled.consumers, knows));
  });
  for (scenario::Step& step : untroubled.timeline)
    step = {.at = Duration{}, .action = step.action, .cluster = step.cluster};
  const Instant end = time_zero + untroubled.duration;
  Run trial{std::move(untroubled)};
  TickListener ticking{listener};
  trial.run_until(end, &ticking);
  trial.settle(&ticking);
  return trial.settling_->has_settled();
}

Result Run::so_far() const {
  Result result{.scenario = std::make_shared<const scenario::Scenario>(scenario()),
                .layout = cluster_.nodes.blueprint().layout,
                .status = inspect(cluster_),
                .happenings = cluster_.event_log.happenings()};
  for (const SiteStatus& site : result.status.sites) result.last_metadata.push_back(site.metadata);
  if (cluster_.crossing) result.fail_overs = cluster_.crossing->fail_overs().accounts();
  timeline_.report(result);
  return result;
}

Result Run::finish(Listener* listener) {
  const Instant end = time_zero + cluster_.nodes.blueprint().scenario.duration;
  HW_ASSERT(!settling_);
  cluster_.nodes.world().advance_to(play_before(end, listener));
  const std::optional<scenario::Recording>& recording =
      cluster_.nodes.blueprint().scenario.recording;
  const bool has_departed = recording && recording->digest != cluster_.nodes.world().digest();
  while (timeline_.next_time() == end) {
    timeline_.play_next(cluster_);
    play_before(end, listener);
  }
  Result result{.scenario = std::make_shared<const scenario::Scenario>(scenario()),
                .layout = cluster_.nodes.blueprint().layout,
                .status = inspect(cluster_)};

  settle(listener);
  audit::Unsettled unsettled = settling_->unsettled(cluster_);
  result.settled = settling_->has_settled();
  result.cut_short = settling_->was_cut_short();
  result.has_departed = has_departed;
  result.workable = result.settled || result.cut_short ||
                    (!timeline_.steps().empty() && settles_without_timeline(listener));
  const bool is_stall = !result.settled && !result.cut_short && result.workable;
  if (is_stall) {
    Readers::check_ownership(cluster_);
  } else {
    unsettled.stalls.clear();
  }
  conclude(cluster_, {unsettled, settling_->finished_routes()}, result);
  result.digest = cluster_.nodes.world().digest();
  result.events = cluster_.nodes.world().event_count();
  result.ended_at = now();
  result.happenings = cluster_.event_log.happenings();
  inspect_clients(cluster_, result.status);
  timeline_.report(result);
  judge_outcome(result);
  return result;
}

}  // namespace highwater::cluster
