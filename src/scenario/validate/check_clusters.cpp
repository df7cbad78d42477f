// What lies between clusters: their names, links, mirrors and fail-overs.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "kafka/config/keys.hpp"
#include "kafka/protocol/names.hpp"
#include "scenario/inventory.hpp"
#include "scenario/json/name_index.hpp"
#include "scenario/settings.hpp"
#include "scenario/sites.hpp"
#include "scenario/step_names.hpp"
#include "scenario/validate/passes.hpp"

namespace highwater::scenario {
namespace {

std::string time_text(Duration time) {
  return quantity_text(Unit::time, time.count());
}

class ClusterChecker {
 public:
  ClusterChecker(const Scenario& scenario, const Inventory& inventory, const Gaps& gaps, Place root)
      : scenario_(&scenario), inventory_(&inventory), gaps_(gaps), root_(std::move(root)) {}

  void check_all() {
    if (scenario_->names_clusters()) check_names();
    for (std::size_t index = 0; index < scenario_->links.size(); ++index)
      check_link(scenario_->links[index], root_ / "links" / index / "between");
    for (std::size_t index = 0; index < scenario_->mirrors.size(); ++index)
      check_mirror(scenario_->mirrors[index], root_ / "mirrors" / index);
    for (const Flow& flow : inventory_->flows) check_flow(flow, root_ / "mirrors" / flow.mirror);
    for (std::size_t index = 0; index < scenario_->timeline.size() && !root_.gave_up(); ++index)
      check_step(scenario_->timeline[index], root_ / "timeline" / index);
  }

 private:
  void check_names() {
    constexpr std::string_view legal =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
    for (const SiteId site : scenario_->sites()) {
      const std::string& name = scenario_->at(site).name;
      const Place place = root_ / "clusters" / raw(site) / "name";
      if (name.find_first_not_of(legal) != std::string::npos)
        place.error("a cluster's name becomes part of topic names: use letters, digits, - and _");
      if (scenario_->site_named(name) != site)
        place.error("there are two clusters named " + in_quotes(name));
    }
    const auto claim_each = [&](const auto& clients, std::string_view list) {
      for (std::size_t index = 0; index < clients.size(); ++index)
        claim(clients[index].name, root_ / list / index / "name");
    };
    claim_each(scenario_->producers, "producers");
    claim_each(scenario_->consumers, "consumers");
  }

  void claim(const std::string& name, const Place& place) {
    if (!client_names_.insert(name).second)
      place.error("there are two clients named " + in_quotes(name));
  }

  [[nodiscard]] std::vector<std::string> link_ends() const {
    std::set<std::string> ends;
    const auto add_racks = [&](const std::string& cluster, const auto& nodes) {
      for (const auto& node : nodes) {
        if (node.rack) ends.insert(qualified(cluster, *node.rack));
      }
    };
    for (const SiteId site : scenario_->sites()) {
      const Cluster& cluster = scenario_->at(site);
      if (!cluster.name.empty()) ends.insert(cluster.name);
      add_racks(cluster.name, cluster.brokers);
      add_racks(cluster.name, cluster.dedicated());
    }
    const auto add_client = [&](const Client& client) {
      add_racks(client.cluster.value_or(""), std::span{&client, 1});
    };
    std::ranges::for_each(scenario_->producers, add_client);
    std::ranges::for_each(scenario_->consumers, add_client);
    return {ends.begin(), ends.end()};
  }

  void check_link(const Link& link, const Place& place) {
    if (link.between.size() != 2) {
      place.error("a link has two ends");
      return;
    }
    const NameIndex ends{scenario_->names_clusters() ? "cluster or rack" : "rack", link_ends()};
    for (std::size_t end = 0; end < 2 && !gaps_.brokers; ++end) {
      if (!ends.find(link.between[end])) ends.report_unknown(link.between[end], place / end);
    }
    const auto [one, other] = std::minmax(link.between[0], link.between[1]);
    if (one == other || (scenario_->names_clusters() && cluster_in(other) == one))
      place.error("a link's ends must be apart");
    if (!pairs_.emplace(one, other).second) place.error("there are two links between these");
  }

  void check_mirror(const Mirror& mirror, const Place& place) {
    check_client_name(*scenario_, mirror.name, place / "name");
    claim(mirror.name, place / "name");
    const bool has_source = expect_cluster(*scenario_, mirror.from, place / "from");
    if (!expect_cluster(*scenario_, mirror.to, place / "to") || !has_source) return;
    if (mirror.beside) expect_cluster(*scenario_, *mirror.beside, place / "beside");
    if (mirror.from == mirror.to) (place / "to").error("a mirror cannot copy a cluster to itself");
    if (!directions_.emplace(mirror.from, mirror.to).second) {
      (place / "to")
          .error(fmt::format("there are two mirrors from {} to {}, which would share one "
                             "worker group; give one all the topics",
                             mirror.from, mirror.to));
    }
    if (mirror.starts > scenario_->duration) (place / "starts").error("is beyond the duration");
  }

  void check_flow(const Flow& flow, const Place& place) const {
    if (!flow.kafka.reaches("2.4")) {
      (place / "kafka")
          .error(fmt::format(
              R"(MirrorMaker 2 came with Kafka 2.4, and this is {}; give the mirror a "kafka" of its own)",
              highwater::name_of(flow.kafka)));
      return;
    }
    for (const SiteId site : {flow.source, flow.target}) {
      if (!scenario_->release_of(site).reaches("0.11.0"))
        place.not_simulated("mirroring a cluster older than 0.11");
    }
    const Config& config = scenario_->mirrors[flow.mirror].config;
    for (const ConfigProblem& problem : check_mirror_config(flow.kafka, config))
      (place / "config" / problem.key).report(severity_of(problem.weight), problem.cause);
    check_age(flow, place);
    check_replication(flow, place);
    check_copies(flow, place / "config");
  }

  // What older releases did, and the simulated mirror does not.
  void check_age(const Flow& flow, const Place& place) const {
    const auto unless_from = [&](Version release, bool matters, std::string_view difference) {
      if (matters && !flow.kafka.reaches(release))
        place.report(Severity::caveat,
                     fmt::format("before {} MirrorMaker {}, which is not simulated", release.text,
                                 difference));
    };
    const bool syncs = flow.settings.every.sync_group_offsets < forever;
    const bool has_return = std::ranges::any_of(inventory_->flows, [&](const Flow& other) {
      return other.source == flow.target && other.target == flow.source;
    });
    unless_from("3.0.1", true, "stores no position while it is backlogged, and so duplicates more");
    unless_from("3.3", syncs && has_return,
                "commits a copy's offsets on the original as they are, so a fail-back can skip");
    unless_from("3.5.2", syncs && flow.kafka.reaches("3.4.1"),
                "keeps fewer offset syncs, so a group that lags reads more again");
  }

  void check_replication(const Flow& flow, const Place& place) const {
    const Cluster& target = scenario_->at(flow.target);
    const std::int64_t brokers = std::ssize(target.brokers);
    const MirrorSettings& settings = flow.settings;
    if (settings.replication_factor > brokers) {
      (place / "config" / "replication.factor")
          .report(Severity::caveat,
                  fmt::format("replication.factor is {}, so MirrorMaker could create no topic on "
                              "{}, which has {} broker(s). Here it makes do with those",
                              settings.replication_factor, flow.to, brokers));
    }
    if (settings.offsets_replication_factor > flow.offsets.replication_factor ||
        settings.checkpoints_replication_factor > flow.checkpoints.replication_factor ||
        settings.offset_syncs_replication_factor > flow.offset_syncs.replication_factor)
      place.warn(
          "MirrorMaker's own topics ask for more replicas than there are brokers, so it "
          "would not start. Here they make do with those");
    const auto need_topic = [&](std::string_view topic, std::string_view key,
                                std::string_view use) {
      if (server_number(target.config, key) <= brokers ||
          std::ranges::count(scenario_->topics, qualified(flow.to, topic), &Topic::name) > 0)
        return;
      (place / "to")
          .error(
              fmt::format("{} on {}, which can have none: set {} there to at most its {} broker(s)",
                          use, flow.to, key, brokers));
    };
    need_topic(offsets_topic_name, keys::offsets_topic_replication_factor,
               "a mirror's worker joins a group");
    if (settings.is_exactly_once)
      need_topic(transaction_topic_name, keys::transaction_state_log_replication_factor,
                 "a mirror's tasks write in transactions");
  }

  void check_copies(const Flow& flow, const Place& config) const {
    const auto is_users = [&](const Flow::Copy& copy) {
      return !inventory_->is_bookkeeping(copy.source);
    };
    if (!gaps_.topics && std::ranges::none_of(flow.copies, is_users)) {
      (config / "topics")
          .report(Severity::caveat,
                  fmt::format("{} copies no topic of {}; its `topics` are regular expressions",
                              scenario_->mirrors[flow.mirror].name, flow.from));
    }
    for (const Flow::Copy& copy : flow.copies) {
      if (!comes_back(copy.source)) continue;
      (config / "replication.policy.class")
          .report(Severity::caveat,
                  fmt::format("IdentityReplicationPolicy cannot see a loop, so the records of {} "
                              "are copied round and round for ever",
                              bare_name(copy.source)));
      return;
    }
  }

  [[nodiscard]] bool comes_back(const std::string& topic) const {
    std::set<std::string> seen;
    for (std::vector<std::string> open{topic}; !open.empty();) {
      const std::string here = std::move(open.back());
      open.pop_back();
      for (const Flow& flow : inventory_->flows) {
        const auto remote = flow.settings.policy.keeps_names ? flow.remote_of(here) : std::nullopt;
        if (remote && seen.insert(*remote).second) open.push_back(*remote);
      }
    }
    return seen.contains(topic);
  }

  void check_step(Step step, const Place& place) {
    if (step.cluster) expect_cluster(*scenario_, *step.cluster, place / "cluster");
    for_each_name(step, Overloaded{[&](const Selector& selector, std::string_view field) {
                                     if (selector.kind == Selector::Kind::site)
                                       expect_cluster(*scenario_, selector.cluster, place / field);
                                   },
                                   [&](TopicMention topic, std::string_view field) {
                                     check_glob(topic.name, place / field);
                                   }});
    const auto* move = std::get_if<FailOver>(&step.action);
    if (move == nullptr || !expect_cluster(*scenario_, move->to, place / "to")) return;
    for (const Selector& selector : move->nodes) check_moved(selector, step, place / "nodes");
  }

  // One that names its cluster is left to that cluster.
  void check_glob(const std::string& pattern, const Place& place) const {
    if (!scenario_->names_clusters() || gaps_.topics || scenario_->site_named(cluster_in(pattern)))
      return;
    const auto matches = [&](const Inventory::Mention& each) {
      for (std::int32_t index = 0; index < each.partitions; ++index) {
        if (partition_matches(pattern, to_text(PartitionName{each.topic, index}))) return true;
      }
      return false;
    };
    if (std::ranges::none_of(inventory_->mentions, matches))
      place.error(in_quotes(pattern) + " matches no partition");
  }

  void check_moved(const Selector& selector, const Step& step, const Place& place) const {
    using enum Selector::Kind;
    if (!contains(std::array{client, clients, site, rack, down, all}, selector.kind)) {
      place.error(in_quotes(to_text(selector)) + " is no client, and only clients fail over");
      return;
    }
    const auto is_moved = [&](const Client& each) {
      return selector.kind != client || each.name == selector.name;
    };
    if (selector.kind == client && !gaps_.clients &&
        std::ranges::none_of(scenario_->producers, is_moved) &&
        std::ranges::none_of(scenario_->consumers, is_moved))
      place.error("there is no producer or consumer " + in_quotes(selector.name));
    const std::string& to = std::get<FailOver>(step.action).to;
    for (const Producer& producer : scenario_->producers) {
      if (is_moved(producer)) check_moved_producer(producer, to, place);
    }
    for (const Consumer& consumer : scenario_->consumers) {
      if (is_moved(consumer) && step.at) check_moved_consumer(consumer, to, *step.at, place);
    }
  }

  void check_moved_producer(const Producer& producer, const std::string& to,
                            const Place& place) const {
    std::vector<std::string> undeclared;
    for (const std::string& topic : producer.topics) {
      std::string twin = qualified(to, bare_name(topic));
      const auto is_provided = [&](const Inventory::Mention& each) {
        return each.topic == twin && each.by != Inventory::Mention::By::fail_over;
      };
      if (std::ranges::none_of(inventory_->mentions, is_provided))
        undeclared.push_back(std::move(twin));
    }
    if (undeclared.empty()) return;
    const std::size_t more = undeclared.size() - 1;
    place.warn(fmt::format(
        "{} is not declared, so after the fail-over it is left to automatic creation, with the "
        "brokers' defaults{}",
        in_quotes(undeclared.front()), more > 0 ? fmt::format("; likewise {} more", more) : ""));
  }

  // The logs and the groups are new at time 0, where a real mirror would have older checkpoints.
  void check_moved_consumer(const Consumer& consumer, const std::string& to, Duration at,
                            const Place& place) const {
    for (const Flow& flow : inventory_->flows) {
      const MirrorIntervals& every = flow.settings.every;
      if (!group_of(consumer) || flow.from != consumer.cluster || flow.to != to ||
          std::max(every.emit_checkpoints, every.sync_group_offsets) >= forever ||
          at > every.emit_checkpoints + every.sync_group_offsets)
        continue;
      place.report(Severity::caveat,
                   fmt::format("the groups are new at time 0, and {} can take {} to give {} their "
                               "first offsets. Fail over later than that to see a group that has "
                               "long been running",
                               scenario_->mirrors[flow.mirror].name,
                               time_text(every.emit_checkpoints + every.sync_group_offsets), to));
    }
  }

  const Scenario* scenario_;
  const Inventory* inventory_;
  Gaps gaps_;
  Place root_;
  std::set<std::string> client_names_;
  std::set<std::pair<std::string, std::string>> pairs_;
  std::set<std::pair<std::string, std::string>> directions_;
};

}  // namespace

void check_across_clusters(const Scenario& scenario, const Inventory& inventory, const Gaps& gaps,
                           const Place& root) {
  ClusterChecker{scenario, inventory, gaps, root}.check_all();
}

}  // namespace highwater::scenario
