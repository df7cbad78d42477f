#include "explore/check/outage_advice.hpp"

#include <algorithm>

#include "explore/check/outage_trials.hpp"
#include "scenario/validate/validate.hpp"

namespace highwater::check {
namespace {

using scenario::Scenario;
using Changes = std::vector<MirrorChange>;

bool is_meant_for(MirrorRemedy remedy, const Harm& harm) {
  using enum FailOverHarm::Kind;
  const FailOverHarm::Kind kind = harm.fail_over->kind;
  if (remedy == MirrorRemedy::copy_topics) return kind == all_records;
  if (remedy == MirrorRemedy::larger_batches) return kind == old_records;
  return kind == skips || kind == goes_on ||
         (kind == starts_over && remedy == MirrorRemedy::sync_offsets);
}

class OutageAdviser {
 public:
  OutageAdviser(const Scenario& scenario, SiteId lost, const Gate& gate, OutageExaminer& examiner)
      : scenario_(&scenario), lost_(lost), gate_(&gate), examiner_(&examiner) {}

  std::vector<Cause> advise() {
    Changes chosen;
    for (const MirrorRemedy remedy : mirror_remedies) {
      Changes more = chosen;
      const MirrorChange& change = more.emplace_back(change_for(remedy, troubles_after(chosen)));
      if ((!change.topics.empty() || !change.groups.empty()) &&
          !has_errors(validate(changed_by(more))))
        chosen = std::move(more);
    }
    for (std::size_t index = chosen.size(); index-- > 0;) {
      Changes fewer = chosen;
      fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(index));
      if (score_of(fewer) <= score_of(chosen)) chosen = std::move(fewer);
    }
    return causes_for(chosen);
  }

 private:
  [[nodiscard]] Scenario changed_by(const Changes& changes) const {
    Scenario changed = *scenario_;
    for (const MirrorChange& change : changes) apply(change, changed);
    return changed;
  }

  // Those that could be mended, and are not accepted.
  Outage troubles_after(const Changes& changes) {
    Outage troubles = examiner_->examine(with_copies_placed(changed_by(changes)), lost_);
    for (auto* harms : {&troubles.topics, &troubles.groups}) {
      std::erase_if(*harms, [&](const auto& each) {
        return gravity_of(each.second) == 0 || gate_->accepts(Hazard::cluster_outage, each.first);
      });
    }
    return troubles;
  }

  // Less is better. A topic's records come before a group's place in them.
  std::pair<std::size_t, int> score_of(const Changes& changes) {
    const Outage troubles = troubles_after(changes);
    int gravity = 0;
    for (const auto& [name, harm] : troubles.groups) gravity += gravity_of(harm);
    return {troubles.topics.size(), gravity};
  }

  [[nodiscard]] MirrorChange change_for(MirrorRemedy remedy, const Outage& troubles) const {
    MirrorChange change{remedy, lost_};
    for (const auto& [name, harm] : troubles.topics) {
      if (is_meant_for(remedy, harm)) change.topics.insert(name);
    }
    for (const auto& [name, harm] : troubles.groups) {
      if (is_meant_for(remedy, harm)) change.groups.insert(name);
    }
    return change;
  }

  // The gravest of them is its example.
  [[nodiscard]] Cause cause_of(std::optional<MirrorRemedy> remedy, const Outage& troubles) const {
    Cause cause{.mirror_remedy = remedy, .site = lost_};
    Harm& example = cause.harms[Hazard::cluster_outage];
    const auto take = [&](const std::string& name, const Harm& harm) {
      if (example.fail_over && gravity_of(harm) <= gravity_of(example)) return;
      example = harm;
      example.topic = name;
    };
    for (const auto& [name, harm] : troubles.topics) {
      cause.partitions.push_back({name});
      take(name, harm);
    }
    for (const auto& [name, harm] : troubles.groups) {
      cause.groups.insert(name);
      take(name, harm);
    }
    return cause;
  }

  // Each change is put down for what the earlier ones leave, and is less grave in the end.
  std::vector<Cause> causes_for(const Changes& chosen) {
    const Outage left = troubles_after(chosen);
    std::vector<Cause> causes;
    Changes earlier;
    for (const MirrorChange& change : chosen) {
      Outage mended = troubles_after(earlier);
      for (const auto rows : {&Outage::topics, &Outage::groups}) {
        std::erase_if(mended.*rows, [&](const auto& each) {
          const auto still = (left.*rows).find(each.first);
          return !is_meant_for(change.remedy, each.second) ||
                 (still != (left.*rows).end() &&
                  gravity_of(still->second) >= gravity_of(each.second));
        });
      }
      if (Cause cause = cause_of(change.remedy, mended); cause.is_of_cluster_outage())
        causes.push_back(std::move(cause));
      earlier.push_back(change);
    }
    if (Cause cause = cause_of({}, left); cause.is_of_cluster_outage())
      causes.push_back(std::move(cause));
    return causes;
  }

  const Scenario* scenario_;
  SiteId lost_;
  const Gate* gate_;
  OutageExaminer* examiner_;
};

}  // namespace

std::vector<Cause> advise_on_outage(const Scenario& scenario, SiteId lost, const Gate& gate,
                                    OutageExaminer& examiner) {
  return OutageAdviser{scenario, lost, gate, examiner}.advise();
}

}  // namespace highwater::check
