#include "explore/fuzz/representative.hpp"

#include <algorithm>
#include <set>

#include "explore/fuzz/stand_ins.hpp"
#include "kafka/config/keys.hpp"
#include "kafka/protocol/names.hpp"
#include "scenario/config_edits.hpp"
#include "scenario/releases.hpp"
#include "scenario/validate/validate.hpp"

namespace highwater::explore {
namespace {

using scenario::Scenario;

// Room for a few failovers at Kafka's default timeouts.
constexpr Duration representative_duration = 60s;
constexpr std::ptrdiff_t most_alike_clients = 2;
constexpr std::size_t least_brokers_kept = 5;

scenario::Topic one_partition_of(const Scenario& whole, const scenario::PartitionName& partition) {
  scenario::Topic topic = *std::ranges::find(whole.topics, partition.topic, &scenario::Topic::name);
  topic.layout = scenario::Assignment{
      std::get<scenario::Assignment>(topic.layout).at(static_cast<std::size_t>(partition.index))};
  topic.size = 0;
  return topic;
}

void lighten(scenario::Producer& producer) {
  producer.records_per_million_seconds = light_rate;
  producer.until.reset();
  producer.records.reset();
  producer.partition.reset();
}

void lighten(scenario::Consumer& /*consumer*/) {}

// Each works from the start, and finds the cluster by any broker.
template <class Client>
std::vector<Client> clients_of(const std::vector<Client>& clients, const std::string& topic) {
  std::vector<Client> kept;
  for (Client client : clients) {
    if (!contains(client.topics, topic)) continue;
    client.topics = {topic};
    client.from = {};
    client.bootstrap.clear();
    lighten(client);
    const auto is_alike = [&](Client other) {
      other.name = client.name;
      return other == client;
    };
    if (std::ranges::count_if(kept, is_alike) < most_alike_clients)
      kept.push_back(std::move(client));
  }
  return kept;
}

bool is_transactional(const scenario::Client& client) {
  return transactional_id_of(client).has_value();
}

void add_clients(Scenario& small, const Scenario& whole, const std::string& topic) {
  small.consumers = clients_of(readers_in(whole), topic);
  small.producers = clients_of(writers_in(whole), topic);
  if (small.producers.empty()) small.producers.emplace_back(default_writer(whole)).topics = {topic};
  const auto is_member = [](const scenario::Consumer& each) { return group_of(each).has_value(); };
  const auto add_internal = [&](std::string_view name) {
    if (std::ranges::count(whole.topics, name, &scenario::Topic::name) > 0)
      small.topics.push_back(one_partition_of(whole, {std::string{name}}));
  };
  if (std::ranges::any_of(small.consumers, is_member)) add_internal(offsets_topic_name);
  if (std::ranges::any_of(small.producers, is_transactional)) add_internal(transaction_topic_name);
}

// A coordinator writes only while somebody has transactions.
void add_transactions(Scenario& small) {
  small.topics.push_back({"fuzz-topic", small.topics.front().layout});
  scenario::Producer& writer = small.producers.emplace_back(default_writer(small));
  writer.topics = {"fuzz-topic"};
  writer.config = {{keys::transactional_id, "fuzz-transactions"}};
}

// A group commits for an empty topic too, which can lose nothing of its own.
// It is like the member with the shortest session, whose end makes a coordinator write.
void add_group(Scenario& small, const Scenario& whole) {
  small.topics.push_back({"fuzz-topic", small.topics.front().layout});
  scenario::Consumer& reader = small.consumers.emplace_back(default_reader(small));
  reader.topics = {"fuzz-topic"};
  const auto session_of = [&](const scenario::Consumer& each) {
    const GroupSettings group = settings_of(whole, each).group;
    return group.protocol == GroupProtocol::classic
               ? group.session_timeout
               : settings_of(whole, whole.cluster.brokers.front())
                     .coordinator.consumer_session_timeout;
  };
  for (const scenario::Consumer& member : readers_in(whole)) {
    if (!group_of(member) || member.library != Library::java ||
        session_of(member) >= session_of(reader))
      continue;
    reader.config = member.config;
    reader.version = member.version;
    scenario::erase_keys(reader.config, {{keys::enable_auto_commit, ""}});
  }
}

// Every rack keeps one, so that a remedy has somewhere to put a replica. So does every release,
// since the oldest decides the features, and with ZooKeeper any can be the controller's.
Scenario without_idle_brokers(Scenario small) {
  std::set<BrokerId> needed{small.cluster.first_active_controller()};
  for (const scenario::Topic& topic : small.topics) {
    for (const BrokerList& replicas : std::get<scenario::Assignment>(topic.layout))
      needed.insert(replicas.begin(), replicas.end());
  }
  std::set<std::optional<std::string>> racks;
  std::set<std::optional<Release>> releases;
  const auto is_unlike = [&](const scenario::Server& broker) {
    const bool has_new_rack = racks.insert(broker.rack).second;
    return releases.insert(broker.kafka).second || has_new_rack;
  };
  for (const scenario::Server& broker : small.cluster.brokers) {
    if (needed.contains(broker.id)) is_unlike(broker);
  }
  for (const scenario::Server& broker : small.cluster.brokers) {
    if (is_unlike(broker)) needed.insert(broker.id);
  }
  for (const scenario::Server& broker : small.cluster.brokers) {
    if (needed.size() < least_brokers_kept) needed.insert(broker.id);
  }
  std::erase_if(small.cluster.brokers,
                [&](const scenario::Server& each) { return !needed.contains(each.id); });
  return small;
}

// A rack that only a client stood in may be gone.
void add_links(Scenario& small, const Scenario& whole) {
  std::set<std::optional<std::string>> racks;
  const auto add_racks = [&](const auto& nodes) {
    for (const auto& node : nodes) racks.insert(node.rack);
  };
  add_racks(small.cluster.brokers);
  add_racks(small.cluster.dedicated());
  add_racks(small.producers);
  add_racks(small.consumers);
  for (const scenario::Link& link : whole.links) {
    if (std::ranges::all_of(link.between,
                            [&](const std::string& end) { return racks.contains(end); }))
      small.links.push_back(link);
  }
}

// It decides how long a move takes, and which offsets there are.
std::set<std::string> topics_whose_size_counts(const Scenario& scenario) {
  std::set<std::string> names;
  for (const scenario::Step& step : scenario.timeline) {
    std::visit(Overloaded{[&](const scenario::Reassign& reassign) {
                            for (const auto& move : reassign.moves()) names.insert(move.topic);
                          },
                          [&](const scenario::DeleteRecords& deletion) {
                            names.insert(deletion.partition.topic);
                          },
                          [&](const scenario::ResetOffsets& reset) { names.insert(reset.topic); },
                          [](const auto&) {}},
               step.action);
  }
  return names;
}

}  // namespace

Scenario representative_of(const Scenario& whole, const scenario::PartitionName& partition) {
  Scenario small{.name = whole.name,
                 .kafka = whole.kafka,
                 .without = whole.without,
                 .with = whole.with,
                 .seed = whole.seed,
                 .duration = representative_duration,
                 .cluster = whole.cluster,
                 .topics = {one_partition_of(whole, partition)}};
  // These bind only at the whole cluster's size and load.
  small.cluster.disk.capacity.reset();
  small.cluster.quotas.clear();
  // A timeline that changes the voters makes the quorum a dynamic one.
  if (first_features(whole)[Feature::kraft] > 0) small.cluster.features.kraft = 1;
  if (partition.topic == offsets_topic_name) {
    add_group(small, whole);
  } else if (partition.topic == transaction_topic_name) {
    add_transactions(small);
  } else {
    add_clients(small, whole, partition.topic);
  }
  add_links(small, whole);
  if (small.cluster.combined()) return small;  // the number of brokers decides who votes
  Scenario smaller = without_idle_brokers(small);
  return has_errors(validate(smaller)) ? small : smaller;
}

Scenario with_light_logs(Scenario scenario) {
  constexpr Bytes affordable = 1'000'000'000;
  Bytes total = 0;
  for (const scenario::Topic& topic : scenario.topics) total += std::min(topic.size, affordable);
  if (total < affordable) return scenario;
  const std::set<std::string> needed = topics_whose_size_counts(scenario);
  for (scenario::Topic& topic : scenario.topics) {
    if (!needed.contains(topic.name)) topic.size = 0;
  }
  return scenario;
}

std::string unused_name(const Scenario& scenario, std::string name) {
  const auto is_taken = [&](const scenario::Client& client) { return client.name == name; };
  while (std::ranges::any_of(scenario.producers, is_taken) ||
         std::ranges::any_of(scenario.consumers, is_taken) ||
         std::ranges::count(scenario.mirrors, name, &scenario::Mirror::name) > 0)
    name += "-2";
  return name;
}

scenario::Producer default_writer(const Scenario& scenario) {
  scenario::Producer writer;
  writer.name = unused_name(scenario, "fuzz-writer");
  writer.records_per_million_seconds = light_rate;
  return writer;
}

scenario::Consumer default_reader(const Scenario& scenario) {
  scenario::Consumer reader;
  reader.name = unused_name(scenario, "fuzz-reader");
  reader.config = {{keys::group_id, "fuzz-group"}};
  return reader;
}

}  // namespace highwater::explore
