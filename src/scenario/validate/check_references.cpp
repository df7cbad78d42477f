// What the parts of a scenario must be to each other, and the limits on their sums.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "kafka/protocol/names.hpp"
#include "scenario/json/checks.hpp"
#include "scenario/settings.hpp"
#include "scenario/sites.hpp"
#include "scenario/validate/directory.hpp"
#include "scenario/validate/passes.hpp"

namespace highwater::scenario {
namespace {

// A sum that is refused where it first passes its limit.
class Total {
 public:
  explicit Total(const Limit& limit) : limit_(limit) {}

  void add(std::int64_t amount, const Place& place) {
    if (sum_ > limit_.most) return;
    sum_ += std::clamp<std::int64_t>(amount, 0, limit_.most + 1);
    if (sum_ > limit_.most) place.exceeds(limit_);
  }

 private:
  Limit limit_;
  std::int64_t sum_ = 0;
};

void check_unique_ids(const std::vector<Server>& servers, const Place& place) {
  std::set<BrokerId> ids;
  for (std::size_t index = 0; index < servers.size(); ++index) {
    if (ids.insert(servers[index].id).second) continue;
    (place / index / "id").error(fmt::format("the id {} is given twice", raw(servers[index].id)));
  }
}

void check_topic_name(const std::string& name, const Place& place) {
  if (name == "__cluster_metadata") place.error("that name is reserved for the metadata log");
  if (std::ssize(name) > limits::name_bytes.most) place.exceeds(limits::name_bytes);
  if (const std::optional<std::string> why = why_invalid_topic(name)) place.error(*why);
}

std::int64_t records_offered(const Producer& producer, Duration duration) {
  constexpr std::int64_t microseconds_per_million_seconds = 1'000'000'000'000;
  const Duration end = std::min(producer.until.value_or(duration), duration);
  if (producer.records_per_million_seconds <= 0 || producer.from < 0s || end <= producer.from)
    return 0;
  return std::min(producer.records.value_or(unlimited),
                  scale_up(producer.records_per_million_seconds, (end - producer.from).count(),
                           microseconds_per_million_seconds));
}

class ReferenceChecker {
 public:
  ReferenceChecker(const Scenario& scenario, const Scenario& whole, const Gaps& gaps,
                   const Place& root)
      : scenario_(&scenario),
        whole_(&whole),
        gaps_(gaps),
        directory_(scenario, whole, gaps),
        root_(root),
        duration_known_(!(root / "duration").is_faulty()) {}

  void check_all() {
    check_release(*scenario_, root_);
    check_cluster(scenario_->cluster, root_ / "cluster");
    check_control_settings(*scenario_, root_);
    check_each("topics", scenario_->topics, &ReferenceChecker::check_topic);
    check_each("producers", scenario_->producers, &ReferenceChecker::check_producer);
    check_each("consumers", scenario_->consumers, &ReferenceChecker::check_consumer);
    check_each("timeline", scenario_->timeline, &ReferenceChecker::check_step);
    check_groups(*scenario_, root_);
    check_transactions(*scenario_, *whole_, root_);
    check_operations(*scenario_, directory_, root_);
    check_life_cycle(*scenario_, directory_, root_);
  }

 private:
  void check_each(std::string_view name, const auto& items, auto check) {
    for (std::size_t index = 0; index < items.size() && !root_.gave_up(); ++index) {
      (this->*check)(items[index], root_ / name / index);
    }
  }

  void check_cluster(const Cluster& cluster, const Place& place) const {
    check_unique_ids(cluster.brokers, place / "brokers");
    check_unique_ids(cluster.dedicated(), place / dedicated_name(cluster.mode));
    if (cluster.active_controller) {
      directory_.check_controller(*cluster.active_controller, place / "active_controller");
    }
  }

  void check_topic(const Topic& topic, const Place& place) {
    check_topic_name(topic.name, place / "name");
    const std::string unified = unified_topic_name(topic.name);
    if (const auto [other, is_new] = topic_names_.emplace(unified, topic.name); !is_new) {
      (place / "name")
          .error(other->second == topic.name
                     ? fmt::format("there are two topics named {}", in_quotes(topic.name))
                     : fmt::format("{} collides with the topic {}", in_quotes(topic.name),
                                   in_quotes(other->second)));
    }
    std::visit([&](const auto& layout) { this->check_layout(layout, place); }, topic.layout);
  }

  void check_layout(const Spread& spread, const Place& place) {
    const Place factor = place / "replication_factor";
    const std::int64_t brokers = std::ssize(scenario_->cluster.brokers);
    if (!gaps_.brokers && spread.replication_factor > brokers) {
      factor.error(fmt::format(
          fmt::runtime(scenario_->cluster.uses_zookeeper()
                           ? "Replication factor: {0} larger than available brokers: {1}."
                           : "Unable to replicate the partition {0} time(s): The target "
                             "replication factor of {0} "
                             "cannot be reached because only {1} broker(s) are registered."),
          spread.replication_factor, brokers));
    }
    partitions_.add(spread.partitions, place / "partitions");
    replicas_.add(std::int64_t{spread.partitions} * spread.replication_factor, factor);
  }

  void check_layout(const Assignment& assignment, const Place& place) {
    const Place list = place / "assignment";
    partitions_.add(std::ssize(assignment), list);
    for (std::size_t index = 0; index < assignment.size(); ++index) {
      replicas_.add(std::ssize(assignment[index]), list);
      check_broker_list(assignment[index], list / index);
      for (const Server& added : directory_.inventory().added_brokers) {
        const bool is_new =
            std::ranges::count(scenario_->cluster.brokers, added.id, &Server::id) == 0;
        if (is_new && contains(assignment[index], added.id))
          (list / index).error(fmt::format("broker {} is not there at time 0", raw(added.id)));
      }
    }
  }

  void check_broker_list(const auto& ids, const Place& place) const {
    std::set<BrokerId> seen;
    for (std::size_t index = 0; index < ids.size() && !place.gave_up(); ++index) {
      const BrokerId id = ids[index];
      if (directory_.lacks_broker(raw(id))) directory_.check_broker(raw(id), place / index);
      if (!seen.insert(id).second) {
        (place / index).error(fmt::format("includes the broker {} more than once", raw(id)));
      }
    }
  }

  void check_client(const Client& client, const Place& place) {
    check_client_name(*whole_, client.name, place / "name");
    if (!client_names_.insert(client.name).second) {
      (place / "name").error("there are two clients named " + in_quotes(client.name));
    }
    const Place topics = place / "topic";
    clients_.add(1, place);
    std::set<std::string_view> seen;
    for (const std::string& name : client.topics) {
      if (!seen.insert(name).second) topics.error(in_quotes(name) + " is given twice");
      directory_.check_client_topic(name, topics);
      client_partitions_.add(directory_.size_of(name), topics);
    }
    check_broker_list(client.bootstrap, place / "bootstrap");
    if (client.has_wrong_password && !scenario_->cluster.sasl)
      (place / "wrong_password").error(R"(needs a cluster with "sasl")");
    if (duration_known_ && client.from > scenario_->duration) {
      (place / "from").warn("the run ends before this client begins");
    }
  }

  void check_consumer(const Consumer& consumer, const Place& place) {
    check_client(consumer, place);
    if (!consumer.output) return;
    directory_.check_client_topic(*consumer.output, place / "output");
    // One that is read from a file has been given one.
    if (!group_of(consumer)) (place / "config").error("a processor needs a group.id");
  }

  void check_producer(const Producer& producer, const Place& place) {
    check_client(producer, place);
    if (producer.until && *producer.until < producer.from)
      (place / "until").error(R"(is before "from")");
    if (producer.keys && producer.partition) {
      (place / "partition").error(R"(give either "keys" or "partition")");
    }
    for (const std::string& topic : producer.topics) {
      if (producer.partition)
        directory_.check_partition({topic, *producer.partition}, place / "partition");
    }
    if (duration_known_)
      records_.add(records_offered(producer, scenario_->duration), place / "rate");
  }

  void check_step(const Step& step, const Place& place) {
    // A served run can be ended before its timeline has.
    if (duration_known_ && !scenario_->recording && step.at && *step.at > scenario_->duration) {
      (place / "at")
          .error(fmt::format("{} is beyond the duration of {}",
                             quantity_text(Unit::time, step.at->count()),
                             quantity_text(Unit::time, scenario_->duration.count())));
    }
    if (step.when) {
      std::visit([&](const auto& when) { this->check_names(when, place / "when"); }, *step.when);
    }
    const bool expects = std::holds_alternative<Expectation>(step.action);
    std::visit(
        [&](const auto& action) { this->check_names(action, expects ? place / "expect" : place); },
        step.action);
  }

  template <class T>
  void check_names(const T& value, const Place& place) const {
    properties(Form<T>{},
               [&]<class Kind>(Label label, auto member, const Kind& kind, std::string_view) {
                 if constexpr (std::is_same_v<Kind, kind::List<kind::Node>>) {
                   this->check_selectors(value.*member, kind.item, place / label.name);
                 } else if constexpr (std::is_same_v<Kind, kind::Partition>) {
                   const std::optional<PartitionName> partition = value.*member;
                   if (partition) directory_.check_partition(*partition, place / label.name);
                 }
               });
  }

  void check_selectors(const Selectors& selectors, kind::Node node, const Place& place) const {
    for (std::size_t index = 0; index < selectors.size() && !place.gave_up(); ++index) {
      directory_.check_selector(selectors[index], node, place / index);
    }
  }

  // Its partition is for Kafka to refuse.
  static void check_names(const Reassign& /*reassign*/, const Place& /*place*/) {}

  void check_names(const Produce& produce, const Place& place) {
    directory_.check_producer(produce.producer, place / "producer");
    records_.add(produce.count, place / "count");
  }

  void check_names(const Expectation& expectation, const Place& place) {
    directory_.check_subject(expectation.subject,
                             place / subject_names.at(expectation.subject.index()));
    for (const Check& check : expectation.checks) check_names_in(check, place_of(check, place));
  }

  void check_names_in(const Check& check, const Place& place) const {
    const FieldInfo& field = info_of(check.field);
    if (field.keys == FieldInfo::Keys::brokers && check.key) {
      const std::int64_t id = parse_quantity(Unit::count, *check.key).value.value_or(0);
      if (std::to_string(id) != *check.key)
        place.error(in_quotes(*check.key) + " is not a broker id");
      directory_.check_broker(id, place);
    }
    const auto* const range = std::get_if<InRange>(&check.matcher);
    if (field.shape == FieldInfo::Shape::broker && range != nullptr && range->min &&
        range->min == range->max) {
      if (*range->min == -1) place.error("write null for no leader");
      directory_.check_broker(*range->min, place);
    }
    std::visit(Overloaded{[&](const OneOf<IsSet, IsList, Contains> auto& matcher) {
                            this->check_items(matcher.items, place);
                          },
                          [](const OneOf<IsNull, InRange, IsText, HasSize> auto&) {}},
               check.matcher);
  }

  void check_items(const std::vector<Item>& items, const Place& place) const {
    for (const Item& item : items) {
      if (const auto* const id = std::get_if<BrokerId>(&item)) {
        directory_.check_broker(raw(*id), place);
      } else {
        directory_.check_partition(std::get<std::string>(item), place);
      }
    }
  }

  const Scenario* scenario_;
  const Scenario* whole_;
  Gaps gaps_;
  Directory directory_;
  Place root_;
  bool duration_known_;
  std::map<std::string, std::string_view> topic_names_;  // by their unified spelling
  std::set<std::string_view> client_names_;
  Total partitions_{limits::partitions};
  Total replicas_{limits::replicas};
  Total clients_{limits::clients};
  Total client_partitions_{limits::client_partitions};
  Total records_{limits::records};
};

// What mirrors and moved producers can bring is there for its clients and steps to name.
void add_foreign_topics(Scenario& alone, const std::string& cluster, const Inventory& inventory) {
  std::set<std::string> seen;
  for (const Topic& topic : alone.topics) seen.insert(topic.name);
  const std::map<std::string, std::int32_t> sizes = inventory.sizes();
  const bool has_own_group = std::ranges::any_of(
      alone.consumers, [](const Consumer& each) { return group_of(each).has_value(); });
  for (const Inventory::Mention& each : inventory.mentions) {
    const std::string name{bare_name(each.topic)};
    const bool is_foreign =
        name == offsets_topic_name ? !has_own_group : each.by != Inventory::Mention::By::scenario;
    if (is_foreign && cluster_in(each.topic) == cluster && sizes.at(each.topic) > 0 &&
        seen.insert(name).second)
      alone.topics.push_back({name, Spread{sizes.at(each.topic)}});
  }
}

}  // namespace

void check_client_name(const Scenario& scenario, const std::string& name, const Place& place) {
  const std::optional<Selector> selector = parse_selector(name).value;
  if (name.find_first_of("()*?") != std::string::npos) {
    place.error("a client's name cannot hold (, ), * or ?");
  } else if (!selector || selector->kind != Selector::Kind::client ||
             (scenario.names_clusters() && parse_selector_in_cluster(name))) {
    place.error(in_quotes(name) + " is a selector, so it cannot name a client");
  } else if (std::ssize(name) > limits::name_bytes.most) {
    place.exceeds(limits::name_bytes);
  }
}

void check_references(const Scenario& scenario, const Gaps& gaps, Problems& problems) {
  const Place root{problems};
  const Inventory inventory{scenario};
  check_across_clusters(scenario, inventory, gaps, root);
  check_challenge(scenario, root);
  check_real_clients(scenario, inventory, root);
  if (!scenario.names_clusters()) {
    ReferenceChecker(scenario, scenario, gaps, root).check_all();
    return;
  }
  for (const SiteId site : scenario.sites()) {
    SiteAlone alone = site_alone(scenario, site);
    add_foreign_topics(alone.scenario, scenario.at(site).name, inventory);
    problems.focus({{raw(site), std::move(alone.sources)}});
    ReferenceChecker(alone.scenario, scenario, gaps, root).check_all();
    problems.focus(std::nullopt);
  }
}

}  // namespace highwater::scenario
