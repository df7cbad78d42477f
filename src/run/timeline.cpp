#include "run/timeline.hpp"

#include <algorithm>

#include "run/actions.hpp"
#include "run/inspection.hpp"
#include "run/selection.hpp"

namespace highwater::cluster {

Timeline::Timeline(const std::vector<scenario::Step>& steps)
    : steps_(std::make_shared<const std::vector<scenario::Step>>(steps)) {
  for (StepId step = 0; step < steps.size(); ++step) enlist(step);
}

void Timeline::add(scenario::Step step) {
  HW_ASSERT(!abandoned_ &&
            (step.at || (!progress_.empty() && progress_.back().stage < Stage::done)));
  auto steps = std::make_shared<std::vector<scenario::Step>>(*steps_);
  steps->push_back(std::move(step));
  steps_ = std::move(steps);
  enlist(static_cast<StepId>(progress_.size()));
}

void Timeline::enlist(StepId step) {
  progress_.emplace_back();
  const std::optional<Duration>& at = steps()[step].at;
  if (at || step == 0) agenda_.insert({time_zero + at.value_or(Duration{}), Task::step, step});
}

void Timeline::play_next(Cluster& cluster) {
  const Appointment next = agenda_.extract(agenda_.begin()).value();
  if (next.task == Task::release) {
    release(cluster, next.step);
  } else if (next.task == Task::roll) {
    advance_roll(cluster, next.step);
  } else if (progress_[next.step].stage == Stage::idle) {
    arm(cluster, next.step);
  } else {
    play_step(cluster, next.step);
  }
}

void Timeline::arm(const Cluster& cluster, StepId step) {
  progress_[step].stage = Stage::armed;
  const std::optional<scenario::Condition>& when = steps()[step].when;
  if (!when) {
    make_due(cluster.now(), step);
  } else if (const auto* expectation = std::get_if<scenario::Expectation>(&*when)) {
    watches_[raw(Stir::event)].emplace(step, Watch{cluster.layout(), *expectation});
    ++watch_count_;
  } else {
    listeners_.insert(step);
  }
}

void Timeline::make_due(Instant now, StepId step) {
  progress_[step].stage = Stage::due;
  agenda_.insert({now + steps()[step].after.value_or(Duration{}), Task::step, step});
}

void Timeline::review_watches(const Cluster& cluster, Stir stir) {
  for (auto& watches : std::span{watches_}.first(raw(stir) + 1U)) {
    for (auto next = watches.begin(); next != watches.end();) {
      const auto watch = next++;
      const std::optional<Stir> needed = watch->second.waits_for(cluster);
      if (!needed) {
        make_due(cluster.now(), watch->first);
        watches.erase(watch);
        --watch_count_;
      } else if (auto& place = watches_[raw(*needed)]; &place != &watches) {
        place.insert(watches.extract(watch));
      }
    }
  }
}

void Timeline::note(const Cluster& cluster, const Observation& observation) {
  if (const auto* message = std::get_if<MessageSent>(&observation.fact)) {
    std::erase_if(listeners_, [&](StepId step) {
      const auto& wanted = std::get<scenario::Sent>(*steps()[step].when);
      const bool matches = (wanted.apis & only(message->api)) != 0 &&
                           contains(select_on_network(cluster, wanted.from), observation.node) &&
                           contains(select_on_network(cluster, wanted.to), message->to);
      if (matches) make_due(observation.at, step);
      return matches;
    });
  } else if (const auto* played = std::get_if<StepPlayed>(&observation.fact)) {
    progress_[played->step].played = *played;
  } else if (const auto* answer = std::get_if<AdminFinished>(&observation.fact)) {
    AdminResult& call = *std::ranges::find(admin_, answer->call, &AdminResult::step);
    call.finished_at = observation.at;
    call.answer = *answer;
    finish(observation.at, answer->call);
  }
}

void Timeline::play_step(Cluster& cluster, StepId step) {
  const scenario::Step& played = steps()[step];
  const Instant now = cluster.now();
  progress_[step].stage = Stage::played;
  if (const auto* expectation = std::get_if<scenario::Expectation>(&played.action)) {
    check(cluster, step, *expectation);
  } else if (std::holds_alternative<scenario::Describe>(played.action)) {
    snapshots_.push_back(std::make_shared<const ClusterStatus>(inspect(cluster)));
  } else {
    cluster.nodes.world().add_to_digest(played.action.index());
    Effect effect = play(cluster, step, played);
    if (!effect.matched) fail(now, step, MatchedNothing{});
    if (!effect.changed) idle_steps_.push_back({step, now});
    if (effect.matched && played.lasts) agenda_.insert({now + *played.lasts, Task::release, step});
    if (effect.awaits_answer) {
      admin_.push_back({.step = step, .at = now});
      if (effect.roll) {
        rolls_.emplace(step, std::move(*effect.roll));
        advance_roll(cluster, step);
      }
      return;
    }
  }
  finish(now, step);
}

void Timeline::check(const Cluster& cluster, StepId step,
                     const scenario::Expectation& expectation) {
  const std::vector<CheckedField> fields = Watch{cluster.layout(), expectation}.check(cluster);
  if (fields.empty()) fail(cluster.now(), step, MatchedNothing{});
  for (const CheckedField& field : fields) {
    expectations_.push_back({holds(field), cluster.now(), step, field});
  }
}

// The release is announced before what it causes, and then narrowed to the nodes that it freed.
void Timeline::release(Cluster& cluster, StepId step) {
  StepPlayed released = progress_[step].played;
  released.released = true;
  released.holds = false;
  std::vector<Observation>& observations = cluster.nodes.environment().observations;
  const std::ptrdiff_t place = std::ssize(observations);
  Context{cluster.nodes.environment(), cluster.layout().admin()}.observe(released);
  std::vector<NodeId> freed = cluster.faults.release(cluster.nodes, step, released.nodes);
  if (freed.empty()) {
    observations.erase(observations.begin() + place);
  } else {
    std::get<StepPlayed>(observations[place].fact).nodes = std::move(freed);
  }
}

void Timeline::advance_roll(Cluster& cluster, StepId step) {
  const std::optional<Instant> again = std::visit(
      [&](auto& script) {
        const std::optional<Instant> next = script.advance(cluster);
        std::ranges::find(admin_, step, &AdminResult::step)->waiting = script.waiting();
        return next;
      },
      rolls_.at(step));
  if (again) {
    agenda_.insert({*again, Task::roll, step});
  } else {
    rolls_.erase(step);
  }
}

void Timeline::finish(Instant now, StepId step) {
  progress_[step].stage = Stage::done;
  const StepId following = step + 1;
  if (!abandoned_ && following < steps().size() && !steps()[following].at) {
    agenda_.insert({now, Task::step, following});
  }
}

void Timeline::fail(Instant now, StepId step, decltype(ExpectationResult::what) why) {
  if (!steps()[step].optional) expectations_.push_back({false, now, step, std::move(why)});
}

void Timeline::abandon(Instant now) {
  for (StepId step = 0; step < progress_.size(); ++step) {
    if (progress_[step].stage < Stage::played) fail(now, step, NeverHappened{});
  }
  agenda_.clear();
  watches_ = {};
  watch_count_ = 0;
  listeners_.clear();
  rolls_.clear();
  abandoned_ = true;
}

void Timeline::report(Result& result) const {
  for (const auto& snapshot : snapshots_) result.snapshots.push_back(*snapshot);
  result.expectations = expectations_;
  result.admin = admin_;
  result.idle_steps = idle_steps_;
}

}  // namespace highwater::cluster
