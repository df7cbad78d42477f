#include "explore/fuzz/chain.hpp"

#include <algorithm>

namespace highwater::explore {
namespace {

std::vector<NodeId> replicas_of(const Occasion& occasion) {
  std::vector<NodeId> replicas;
  for (const BrokerId broker : occasion.cluster.partition(occasion.partition).replicas)
    replicas.push_back(occasion.cluster.layout().node_of(broker, occasion.partition));
  return replicas;
}

class ChainDrawer {
 public:
  ChainDrawer(const Occasion& occasion, NodeId victim, Duration session)
      : occasion_(&occasion),
        dice_(&occasion.dice),
        victim_(victim),
        session_(session),
        window_(whole(dice_->percent(35) ? dice_->between(session / 4, session * 2 / 3)
                                         : dice_->between(session, session * 3) + startup_time())) {
  }

  std::vector<Link> draw() && {
    if (dice_->percent(12)) {
      strand_victim();
      return std::move(links_);
    }
    if (dice_->percent(75)) blind_controller();
    if (dice_->percent(85)) restart_victim(dice_->any_scale(10us, window_ / 4));
    const std::optional<BrokerId> leader = cluster().partition(occasion_->partition).leader;
    if (!leader) return std::move(links_);
    const NodeId leading = cluster().layout().node_of(*leader, occasion_->partition);
    if (leading != victim_ && dice_->percent(60)) starve_victim(leading);
    if (dice_->percent(45)) depose(leading);
    return std::move(links_);
  }

 private:
  static Duration whole(Duration time) {
    return std::clamp<Duration>(std::chrono::floor<std::chrono::milliseconds>(time), 1ms, 1h);
  }
  [[nodiscard]] const cluster::Cluster& cluster() const { return occasion_->cluster; }
  [[nodiscard]] Duration startup_time() const {
    return occasion_->scenario().at(occasion_->site()).startup_time;
  }
  [[nodiscard]] scenario::Selectors named(NodeId node) const {
    return selectors_for(cluster().layout(), {node});
  }

  // What has just been sent is held up alone, so that all else goes on as if nothing were wrong.
  void blind_controller() {
    const std::optional<Cue>& cue = occasion_->cue;
    const bool proposes =
        cue && (cue->kind == Cue::Kind::isr_growing || cue->kind == Cue::Kind::isr_shrinking);
    const bool sends = cue && cue->kind == Cue::Kind::message;
    if ((proposes || sends) && cluster().layout().node(cue->node).has_name()) {
      const Api api =
          sends ? cue->api : in_mode_of(cluster(), occasion_->partition, Api::alter_partition);
      links_.push_back(
          {.at = Duration{},
           .action = scenario::Delay{named(cue->node), {scenario::Selector{}}, window_, only(api)},
           .lasts = window_});
    } else {
      links_.push_back({.at = Duration{},
                        .action = scenario::Pause{named(
                            cluster().event_log.active_controller(occasion_->site()))},
                        .lasts = window_});
    }
  }

  // Nothing is weaker than an only copy.
  void strand_victim() {
    std::vector<NodeId> others = replicas_of(*occasion_);
    std::erase(others, victim_);
    if (!others.empty())
      links_.push_back({.at = Duration{},
                        .action = scenario::Stop{selectors_for(cluster().layout(), others)},
                        .lasts = 2 * window_});
    restart_victim(dice_->below(window_));
  }

  void restart_victim(Duration at) {
    Link link{.at = at};
    if (cluster().nodes.is_down(victim_)) {
      link.action = scenario::Start{named(victim_)};
    } else {
      link.action = dice_->one_of<scenario::Action>(
          {scenario::PowerOff{named(victim_)}, scenario::PowerOff{named(victim_)},
           scenario::PowerOff{named(victim_)}, scenario::Crash{named(victim_)},
           scenario::Stop{named(victim_)}, scenario::Wipe{named(victim_)}});
      link.lasts = whole(dice_->percent(50) ? dice_->any_scale(1ms, session_)
                                            : dice_->between(session_, session_ * 3 / 2));
    }
    links_.push_back(std::move(link));
  }

  void starve_victim(NodeId leader) {
    const Duration lasts = whole(window_ + dice_->below(2 * session_));
    if (dice_->percent(50)) {
      links_.push_back({.at = Duration{},
                        .action = scenario::Cut{named(victim_), named(leader)},
                        .lasts = lasts});
    } else {
      links_.push_back(
          {.at = Duration{}, .action = scenario::Lag{named(victim_), lasts}, .lasts = lasts});
    }
  }

  void depose(NodeId leader) {
    const Duration at =
        dice_->percent(50) ? dice_->any_scale(10us, window_) : dice_->below(window_ * 5 / 4);
    links_.push_back({.at = at,
                      .action = dice_->one_of<scenario::Action>(
                          {scenario::Stop{named(leader)}, scenario::Isolate{named(leader)}}),
                      .lasts = whole(dice_->between(session_, 3 * session_))});
  }

  const Occasion* occasion_;
  Dice* dice_;
  NodeId victim_;
  Duration session_;
  Duration window_;  // for which the controller is behind
  std::vector<Link> links_;
};

}  // namespace

std::optional<NodeId> draw_weakest(const Occasion& occasion) {
  const cluster::Cluster& cluster = occasion.cluster;
  std::vector<NodeId> replicas = replicas_of(occasion);
  if (replicas.empty()) return std::nullopt;
  if (occasion.cue && occasion.dice.percent(80)) {
    const NodeId subject = occasion.cue->peer.value_or(occasion.cue->node);
    if (contains(replicas, subject)) return subject;
  }
  occasion.dice.shuffle(replicas);
  return std::ranges::min(replicas, {}, [&](NodeId node) {
    const log::StoredLog* stored = cluster.nodes.stored_log(node, occasion.partition);
    return stored != nullptr ? stored->end_offset() : Offset{};
  });
}

std::vector<Link> draw_chain(const Occasion& occasion, NodeId victim, Duration session) {
  return ChainDrawer{occasion, victim, session}.draw();
}

}  // namespace highwater::explore
