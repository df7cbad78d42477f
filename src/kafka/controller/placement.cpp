#include "kafka/controller/placement.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "sim/assert.hpp"

namespace highwater::controller {
namespace {

bool is_usable(const BrokerRegistration& broker) {
  return broker.fenced || !broker.in_controlled_shutdown;
}

// Deals each of its brokers at most once per round. Every round that draws on it starts one further
// along than the last.
class Rotation {
 public:
  void add(BrokerId broker) { brokers_.push_back(broker); }

  void start(sim::Random& random) {
    if (brokers_.empty()) return;
    std::ranges::sort(brokers_);
    first_ = random.index_in(brokers_);
  }

  void shuffle(sim::Random& random) { random.shuffle(brokers_); }

  std::optional<BrokerId> deal(std::int64_t round) {
    if (brokers_.empty()) return std::nullopt;
    if (round != round_) {
      round_ = round;
      dealt_ = 0;
      ++first_;
    }
    if (dealt_ == brokers_.size()) return std::nullopt;
    return brokers_[(first_ + dealt_++) % brokers_.size()];
  }

 private:
  std::vector<BrokerId> brokers_;
  std::size_t first_ = 0;
  std::size_t dealt_ = 0;
  std::int64_t round_ = 0;
};

struct Rack {
  Rotation unfenced;
  Rotation fenced;

  std::optional<BrokerId> deal(std::int64_t round) {
    if (const auto broker = unfenced.deal(round)) return broker;
    return fenced.deal(round);
  }
};

class RackList {
 public:
  RackList(std::span<const BrokerRegistration> brokers, sim::Random& random)
      : unfenced_count_(std::ranges::count_if(brokers, &BrokerRegistration::is_active)) {
    std::map<std::optional<RackId>, Rack> by_name;
    for (const BrokerRegistration& broker : brokers) {
      if (!is_usable(broker)) continue;
      Rack& rack = by_name[broker.rack];
      (broker.fenced ? rack.fenced : rack.unfenced).add(broker.id);
    }
    for (auto& [name, rack] : by_name) {
      rack.fenced.start(random);
      rack.unfenced.start(random);
      racks_.push_back(std::move(rack));
    }
    first_rack_ = random.index_in(racks_);
  }

  BrokerList place(std::int32_t replication_factor, sim::Random& random) {
    // Without this, the same few brokers would always share their partitions.
    if (placed_since_shuffle_ == unfenced_count_ && unfenced_count_ > 1) shuffle(random);

    BrokerList replicas;
    std::size_t leader_turn = 0;
    for (;; ++leader_turn) {
      if (const auto leader = rack_at(leader_turn).unfenced.deal(round_)) {
        replicas.push_back(*leader);
        break;
      }
    }
    for (std::size_t turn = 0; std::ssize(replicas) < replication_factor; ++turn) {
      if (turn == leader_turn) continue;
      if (const auto follower = rack_at(turn).deal(round_)) replicas.push_back(*follower);
    }
    ++round_;
    ++placed_since_shuffle_;
    ++first_rack_;
    return replicas;
  }

 private:
  Rack& rack_at(std::size_t turn) { return racks_[(first_rack_ + turn) % racks_.size()]; }

  void shuffle(sim::Random& random) {
    random.shuffle(racks_);
    for (Rack& rack : racks_) {
      rack.fenced.shuffle(random);
      rack.unfenced.shuffle(random);
    }
    placed_since_shuffle_ = 0;
  }

  std::vector<Rack> racks_;
  std::int64_t unfenced_count_;
  std::size_t first_rack_ = 0;
  std::int64_t round_ = 0;
  std::int64_t placed_since_shuffle_ = 0;
};

std::vector<BrokerRegistration> live_brokers(std::span<const BrokerRegistration> brokers,
                                             const Rules& rules) {
  std::vector<BrokerRegistration> alive;
  for (BrokerRegistration broker : brokers) {
    if (!rules.places_by_rack) broker.rack.reset();
    if (!broker.fenced) alive.push_back(broker);
  }
  return alive;
}

}  // namespace

std::optional<std::string> why_not_placeable(std::span<const BrokerRegistration> brokers,
                                             std::int32_t replication_factor, Mode mode) {
  const std::string factor = std::to_string(replication_factor);
  if (mode == Mode::zookeeper) {
    const auto alive = std::ranges::count(brokers, false, &BrokerRegistration::fenced);
    if (0 < replication_factor && replication_factor <= alive) return std::nullopt;
    return "Replication factor: " + factor +
           " larger than available brokers: " + std::to_string(alive) + ".";
  }
  if (replication_factor <= 0) return "The replication factor must be positive.";
  if (std::ranges::none_of(brokers, &BrokerRegistration::is_active)) {
    return "All brokers are currently fenced.";
  }
  const auto usable = std::ranges::count_if(brokers, is_usable);
  if (replication_factor <= usable) return std::nullopt;
  return "The target replication factor of " + factor + " cannot be reached because only " +
         std::to_string(usable) + " broker(s) are registered.";
}

std::vector<BrokerList> place_replicas(std::span<const BrokerRegistration> brokers,
                                       const Placement& wanted, const Rules& rules,
                                       sim::Random& random) {
  HW_ASSERT(wanted.partitions >= 0 &&
            !why_not_placeable(brokers, wanted.replication_factor, rules.mode));
  if (rules.uses_zookeeper())
    return place_round_robin(live_brokers(brokers, rules), wanted, random);
  RackList racks{brokers, random};
  std::vector<BrokerList> assignment(static_cast<std::size_t>(wanted.partitions));
  for (BrokerList& replicas : assignment) replicas = racks.place(wanted.replication_factor, random);
  return assignment;
}

}  // namespace highwater::controller
