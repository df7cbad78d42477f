#include "explore/check/outage.hpp"

#include <algorithm>

#include "explore/check/examiner.hpp"
#include "explore/check/outage_trials.hpp"
#include "explore/parallel.hpp"
#include "run/simulation.hpp"
#include "scenario/inventory.hpp"
#include "scenario/settings.hpp"
#include "scenario/sites.hpp"

namespace highwater::check {
namespace {

using scenario::Scenario;
using FailOverKind = FailOverHarm::Kind;

// How many records each partition has taken.
std::map<PartitionId, std::int64_t> log_lengths(const cluster::ClusterStatus& status) {
  std::map<PartitionId, std::int64_t> lengths;
  for (const cluster::PartitionStatus& partition : status.partitions) {
    std::int64_t& length = lengths[partition.id];
    for (const auto& [broker, end] : partition.log_ends) length = std::max(length, end - Offset{});
  }
  return lengths;
}

// One trial, and what it shows.
class OutageRun {
 public:
  OutageRun(const OutageTrial& trial, SiteId lost, Duration max_lag,
            const explore::ShouldStop& should_stop)
      : trial_(&trial), lost_(lost), inventory_(trial.scenario) {
    Scenario played = trial.scenario;
    played.experiment.longest_settling = 5min;
    explore::Stoppable listener{should_stop};
    cluster::Simulation simulation{std::move(played)};
    simulation.run_until(time_zero + trial.at - max_lag, &listener);
    old_lengths_ = log_lengths(simulation.so_far().status);
    simulation.run_until(time_zero + trial.at, &listener);
    lengths_ = log_lengths(simulation.so_far().status);
    result_ = simulation.finish(&listener);
  }

  [[nodiscard]] Outage judge() const {
    Outage outage;
    if (!trial_->is_for_groups) judge_topics(outage);
    for (const audit::FailOverAccount& move : result_.fail_overs) {
      const cluster::NodeInfo& client = result_.layout->node(move.clients.front());
      if (client.kind == cluster::NodeKind::consumer) {
        const std::string group = qualified_group_of(played().consumers[client.index]);
        outage.groups[group] = harm_to_group(group, move);
      } else if (!trial_->is_for_groups) {
        note_recovery(played().producers[client.index], move, outage);
      }
    }
    return outage;
  }

 private:
  [[nodiscard]] const Scenario& played() const { return trial_->scenario; }
  [[nodiscard]] const std::string& destination() const { return played().at(trial_->to).name; }

  [[nodiscard]] Harm harm_of(Outcome outcome, FailOverKind kind) const {
    return {.outcome = outcome,
            .witness = result_.scenario,
            .cluster = played().at(lost_).name,
            .fail_over = FailOverHarm{.kind = kind, .to = destination()}};
  }

  [[nodiscard]] bool is_copied(const std::string& topic) const {
    return std::ranges::any_of(inventory_.flows, [&](const scenario::Flow& each) {
      return each.target == trial_->to && each.remote_of(topic);
    });
  }

  [[nodiscard]] std::string topic_of(PartitionId partition) const {
    return scenario::parse_partition(result_.layout->name_of(partition)).value().topic;
  }

  void note_rates(Outage& outage) const {
    std::map<std::string, std::int64_t> written;
    for (const auto& [partition, length] : lengths_) written[topic_of(partition)] += length;
    for (auto& [topic, harm] : outage.topics)
      harm.fail_over->rate = (written[topic] * 1s + trial_->at / 2) / trial_->at;
  }

  // What is left behind is the end of a log. So some of it is old if it is more than came lately.
  void judge_topics(Outage& outage) const {
    for (const std::string& topic : topics_at_stake(played(), lost_)) {
      Harm& harm = outage.topics[topic] =
          harm_of(Outcome::loss,
                  is_copied(topic) ? FailOverKind::latest_records : FailOverKind::all_records);
      harm.fail_over->recovery = Duration{};
    }
    note_rates(outage);
    for (const audit::Finding& finding : result_.findings) {
      if (finding.kind != FindingKind::left_behind) continue;
      const PartitionId partition = finding.partition.value();
      const auto entry = outage.topics.find(topic_of(partition));
      if (entry == outage.topics.end()) continue;
      FailOverHarm& harm = *entry->second.fail_over;
      harm.left_behind += finding.count;
      if (harm.kind == FailOverKind::all_records) continue;
      outage.left_behind += finding.count;
      if (finding.count > lengths_.at(partition) - old_lengths_.at(partition))
        harm.kind = FailOverKind::old_records;
    }
  }

  // A producer of many topics gets through on one, though another may not be there.
  void note_recovery(const scenario::Producer& producer, const audit::FailOverAccount& move,
                     Outage& outage) const {
    const Scenario there = servers_of(played(), trial_->to);
    const bool creates = settings_of(there, there.cluster.brokers.front()).auto_create_topics;
    for (const std::string& topic : producer.topics) {
      const std::string twin = scenario::qualified(destination(), scenario::bare_name(topic));
      const bool is_there =
          creates || std::ranges::count(played().topics, twin, &scenario::Topic::name) > 0;
      std::optional<Duration>& recovery = outage.topics.at(topic).fail_over->recovery;
      recovery =
          recovery && move.recovery && is_there ? std::max(recovery, move.recovery) : std::nullopt;
    }
  }

  [[nodiscard]] bool finds_its_topics(const std::string& group) const {
    std::set<std::string_view> there;
    for (const scenario::Flow& flow : inventory_.flows) {
      for (const auto& [source, remote] : flow.copies) {
        if (flow.target == trial_->to) there.insert(inventory_.original_of(remote));
        if (flow.source == trial_->to && flow.target == lost_) there.insert(remote);
      }
    }
    const auto is_there = [&](const std::string& topic) {
      return there.contains(topic) || there.contains(inventory_.original_of(topic));
    };
    return std::ranges::all_of(played().consumers, [&](const scenario::Consumer& each) {
      return qualified_group_of(each) != group || std::ranges::all_of(each.topics, is_there);
    });
  }

  // At full load a group can skip only since the logs are new, or wait long for its next record.
  // There, only what it reads again counts, and what a wrong translation makes it skip.
  [[nodiscard]] Harm harm_to_group(const std::string& group,
                                   const audit::FailOverAccount& move) const {
    const bool is_misled = std::ranges::any_of(result_.findings, [&](const audit::Finding& each) {
      return each.kind == FindingKind::translation_skip &&
             scenario::bare_name(result_.layout->name_of(each.group.value())) ==
                 scenario::bare_name(group);
    });
    const bool is_synced = syncs_offsets(played(), group, trial_->to);
    Harm harm = harm_of(Outcome::ok, FailOverKind::goes_on);
    if (!finds_its_topics(group)) {
      harm = harm_of(Outcome::unavailable, FailOverKind::nothing_to_read);
    } else if (move.skipped > 0 && (trial_->is_for_groups || is_misled || !is_synced)) {
      harm = harm_of(Outcome::loss, FailOverKind::skips);
      harm.fail_over->skipped = move.skipped;
    } else if (trial_->is_for_groups && !move.recovery) {
      harm.outcome = Outcome::unavailable;
    } else if (move.reread > 0 && !is_synced) {
      harm.fail_over->kind = FailOverKind::starts_over;
    }
    harm.fail_over->reread = trial_->is_for_groups ? 0 : move.reread;
    harm.fail_over->recovery = trial_->is_for_groups ? move.recovery : Duration{};
    if (harm.fail_over->kind == FailOverKind::nothing_to_read) harm.fail_over->recovery.reset();
    return harm;
  }

  const OutageTrial* trial_;
  SiteId lost_;
  scenario::Inventory inventory_;
  std::map<PartitionId, std::int64_t> old_lengths_;  // max_lag before the outage
  std::map<PartitionId, std::int64_t> lengths_;
  cluster::Result result_;
};

// The run that harms it most is its witness.
Harm worst_of_both(const Harm& one, const Harm& other) {
  const auto rank = [](const Harm& harm) {
    const FailOverHarm& seen = *harm.fail_over;
    return std::tuple{harm.outcome, seen.kind, seen.left_behind, seen.skipped, seen.reread};
  };
  Harm worst = rank(other) > rank(one) ? other : one;
  const FailOverHarm& first = *one.fail_over;
  const FailOverHarm& second = *other.fail_over;
  FailOverHarm& most = *worst.fail_over;
  most.left_behind = std::max(first.left_behind, second.left_behind);
  most.rate = std::max(first.rate, second.rate);
  most.reread = std::max(first.reread, second.reread);
  most.recovery =
      first.recovery && second.recovery ? std::max(first.recovery, second.recovery) : std::nullopt;
  worst.stall = most.recovery.value_or(Duration{});
  return worst;
}

// A group would rather skip some records than find no topic.
Harm best_of_both(const Harm& one, const Harm& other) {
  const auto rank = [](const Harm& harm) {
    return std::pair{harm.fail_over->kind, !harm.fail_over->recovery};
  };
  return rank(other) < rank(one) ? other : one;
}

void merge_into(Outage& all, const Outage& more, Harm (*choose)(const Harm&, const Harm&)) {
  for (const auto rows : {&Outage::topics, &Outage::groups}) {
    for (const auto& [name, harm] : more.*rows) {
      const auto [known, is_new] = (all.*rows).try_emplace(name, harm);
      if (!is_new) known->second = choose(known->second, harm);
    }
  }
  all.left_behind = std::max(all.left_behind, more.left_behind);
}

}  // namespace

int gravity_of(const Harm& harm) {
  if (harm.is_only_lag()) return 0;
  if (harm.outcome == Outcome::loss) return 2;
  return harm.outcome == Outcome::unavailable || harm.fail_over->kind == FailOverKind::starts_over
             ? 1
             : 0;
}

void add_outage(const Outage& outage, Matrix& matrix) {
  const auto add = [](const std::map<std::string, Harm>& harms, std::vector<Row>& rows) {
    for (Row& row : rows) {
      const auto found = harms.find(row.name);
      if (found == harms.end()) continue;
      Harm& harm = row.harms[Hazard::cluster_outage] = found->second;
      if (harm.outcome == Outcome::ok) harm.witness = nullptr;
      row.untried.erase(Hazard::cluster_outage);
    }
  };
  add(outage.topics, matrix.topics);
  add(outage.groups, matrix.groups);
  matrix.left_behind = std::max(matrix.left_behind, outage.left_behind);
}

const Outage& OutageExaminer::examine(const Scenario& scenario, SiteId lost) {
  for (const Done& each : done_) {
    if (each.lost == lost && each.scenario == scenario) return each.outage;
  }
  const std::vector<OutageTrial> trials = outage_trials(scenario, lost, max_lag_);
  std::vector<Outage> seen(trials.size());
  const auto play = [&](std::size_t index, const explore::ShouldStop& should_stop) {
    try {
      seen[index] = OutageRun{trials[index], lost, max_lag_, should_stop}.judge();
    } catch (const std::logic_error& bug) {
      throw TrialBug{bug, trials[index].scenario};
    }
    ++runs_;
  };
  explore::in_parallel(trials.size(), jobs_, play, [&](std::size_t) { wait_(); });
  Outage best;
  for (const SiteId to : destinations_of(scenario, lost)) {
    Outage worst;
    for (std::size_t index = 0; index < trials.size(); ++index) {
      if (trials[index].to == to) merge_into(worst, seen[index], worst_of_both);
    }
    merge_into(best, worst, best_of_both);
  }
  done_.push_back({scenario, lost, std::move(best)});
  return done_.back().outage;
}

}  // namespace highwater::check
