#include "kafka/controller/placement.hpp"

#include <map>
#include <set>

#include "tests/support/catch.hpp"

namespace highwater::controller::test {
namespace {

// Broker N is in the Nth of these racks, counting from 0.
std::vector<BrokerRegistration> brokers_in(std::initializer_list<std::uint32_t> racks) {
  std::vector<BrokerRegistration> brokers;
  for (const std::uint32_t rack : racks) {
    const auto id = static_cast<BrokerId>(brokers.size());
    brokers.push_back({.id = id, .rack = RackId{rack}, .fenced = false});
  }
  return brokers;
}

std::map<BrokerId, int> leaderships(const std::vector<BrokerList>& assignment) {
  std::map<BrokerId, int> counts;
  for (const BrokerList& replicas : assignment) ++counts[replicas.front()];
  return counts;
}

std::string refusal(const std::vector<BrokerRegistration>& brokers, std::int32_t factor) {
  return why_not_placeable(brokers, factor).value_or("");
}

}  // namespace

TEST_CASE("A partition's replicas are all in different racks, even if the racks are uneven") {
  sim::Random random{GENERATE(range<std::uint64_t>(0, 10))};
  const auto brokers = brokers_in({0, 0, 0, 0, 1, 1, 2});
  for (const BrokerList& replicas : place_replicas(brokers, {30, 3}, {}, random)) {
    std::set<std::optional<RackId>> racks;
    for (const BrokerId replica : replicas) racks.insert(brokers[raw(replica)].rack);
    CHECK(racks.size() == 3);
  }
}

TEST_CASE("Without racks, every broker leads equally often") {
  sim::Random random{GENERATE(range<std::uint64_t>(0, 10))};
  auto brokers = brokers_in({0, 0, 0, 0});
  for (BrokerRegistration& broker : brokers) broker.rack.reset();
  const auto counts = leaderships(place_replicas(brokers, {20, 2}, {}, random));
  CHECK(counts.size() == 4);
  for (const auto& [broker, count] : counts) CHECK(count == 5);
}

TEST_CASE("A fenced broker holds replicas but never leads, and one shutting down holds none") {
  sim::Random random{GENERATE(range<std::uint64_t>(0, 10))};
  auto brokers = brokers_in({0, 1, 1, 2, 2});
  brokers[0].fenced = true;
  brokers[4].in_controlled_shutdown = true;
  for (const BrokerList& replicas : place_replicas(brokers, {12, 4}, {}, random)) {
    CHECK(replicas.front() != BrokerId{0});
    CHECK(std::set(replicas.begin(), replicas.end()) ==
          std::set{BrokerId{0}, BrokerId{1}, BrokerId{2}, BrokerId{3}});
  }
}

TEST_CASE("In ZooKeeper mode, replicas go round the racks and every broker leads equally often") {
  sim::Random random{GENERATE(range<std::uint64_t>(0, 10))};
  const auto brokers = brokers_in({0, 0, 1, 1, 2, 2});
  const auto assignment = place_replicas(brokers, {12, 3}, {.mode = Mode::zookeeper}, random);
  for (const BrokerList& replicas : assignment) {
    std::set<std::optional<RackId>> racks;
    for (const BrokerId replica : replicas) racks.insert(brokers[raw(replica)].rack);
    CHECK(racks.size() == 3);
  }
  for (const auto& [broker, count] : leaderships(assignment)) CHECK(count == 2);
}

TEST_CASE("Placement starts at a random broker") {
  const auto brokers = brokers_in({0, 0, 1, 1});
  std::vector<BrokerList> firsts;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    sim::Random random{seed};
    firsts.push_back(place_replicas(brokers, {1, 1}, {}, random).front());
  }
  CHECK(leaderships(firsts).size() == 4);
}

TEST_CASE("An impossible replication factor is refused with the reason") {
  auto brokers = brokers_in({0, 0, 0});
  brokers[0].fenced = true;
  CHECK_FALSE(why_not_placeable(brokers, 3));
  CHECK(refusal(brokers, 0).ends_with("must be positive."));
  CHECK(refusal(brokers, 4).ends_with("only 3 broker(s) are registered."));
  brokers[1].fenced = brokers[2].fenced = true;
  CHECK(refusal(brokers, 1).ends_with("All brokers are currently fenced."));
}

}  // namespace highwater::controller::test
