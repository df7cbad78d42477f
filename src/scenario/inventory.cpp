#include "scenario/inventory.hpp"

#include <algorithm>
#include <set>

#include "kafka/config/keys.hpp"
#include "kafka/protocol/names.hpp"
#include "scenario/limits.hpp"
#include "scenario/settings.hpp"
#include "scenario/sites.hpp"

namespace highwater::scenario {
namespace {

using Mention = Inventory::Mention;

std::int32_t capped(std::int64_t partitions) {
  return static_cast<std::int32_t>(std::min(partitions, limits::partitions.most + 1));
}

// Any server may be the one whose file decides.
std::int32_t largest_value(const Cluster& cluster, std::span<const Server> added,
                           std::string_view key) {
  std::int64_t largest = server_number(cluster.config, key);
  for (const std::span<const Server> servers :
       {std::span{cluster.brokers}, std::span{cluster.controllers}, added}) {
    for (const Server& server : servers) {
      if (value_in(server.config, key))
        largest = std::max(largest, server_number(server.config, key));
    }
  }
  return capped(largest);
}

// Kafka creates it when a group first asks for its coordinator, which is taken to be long ago.
std::optional<Spread> established_offsets_topic(const Scenario& scenario, SiteId site) {
  const Cluster& cluster = scenario.at(site);
  const std::int64_t brokers = std::ssize(cluster.brokers);
  std::int64_t factor = server_number(cluster.config, keys::offsets_topic_replication_factor);
  if (!rules_of(scenario, site).offsets_need_replicas && brokers > 0)
    factor = std::min(factor, brokers);
  if (factor > brokers) return std::nullopt;
  return Spread{capped(server_number(cluster.config, keys::offsets_topic_num_partitions)),
                static_cast<std::int32_t>(factor)};
}

std::vector<Mention> mentions_in(const Action& action, std::int32_t default_size) {
  std::vector<Mention> mentions;
  std::visit(
      Overloaded{
          [&](const CreateTopic& create) {
            const TopicEntry& topic = create.topic;
            const std::int32_t size = topic.assignment ? capped(std::ssize(*topic.assignment))
                                                       : topic.partitions.value_or(default_size);
            for (std::string& name : topic.names()) mentions.push_back({std::move(name), size});
          },
          [&](const AddPartitions& add) { mentions.push_back({add.topic, add.partitions}); },
          [&](const Reassign& reassign) {
            for (const auto& move : reassign.moves()) mentions.push_back({move.topic});
          },
          // A client may then create it again, with the default size.
          [&](const DeleteTopic& deletion) { mentions.push_back({deletion.topic, default_size}); },
          [&](const DeleteRecords& deletion) { mentions.push_back({deletion.partition.topic}); },
          [&](const ResetOffsets& reset) { mentions.push_back({reset.topic}); },
          [&](const AlterConfig& alter) {
            if (alter.topic) mentions.push_back({*alter.topic});
          },
          [](const auto&) {},
      },
      action);
  return mentions;
}

// Fills an inventory in, one stage after another.
class Stocktaker {
 public:
  Stocktaker(const Scenario& scenario, Inventory& inventory)
      : scenario_(&scenario), inventory_(&inventory) {}

  void take() {
    add_groups();
    add_transactional_ids();
    for (const Step& step : scenario_->timeline) {
      if (const auto* added = std::get_if<AddBroker>(&step.action))
        inventory_->added_brokers.push_back(*added);
      if (const auto* added = std::get_if<AddController>(&step.action))
        inventory_->added_controllers.push_back(*added);
    }
    for (const SiteId site : scenario_->sites())
      default_sizes_.push_back(largest(site, keys::num_partitions));
    for (const Topic& topic : scenario_->topics) sizes_.emplace(topic.name, 0);
    add_offsets_topics();
    add_transaction_topics();
    add_established_mirrors();
    mention_first_topics();
    mention_clients_topics();
    add_real_names();
    for (const Step& step : scenario_->timeline) {
      if (is_full()) break;
      if (!brings_names(step)) continue;
      for (const Mention& each : mentions_in(step.action, default_size(site_of(*scenario_, step))))
        mention(each);
    }
  }

 private:
  [[nodiscard]] bool is_full() const {
    return std::ssize(inventory_->mentions) > 2 * limits::partitions.most;
  }
  [[nodiscard]] std::int32_t largest(SiteId site, std::string_view key) const {
    return largest_value(scenario_->at(site), inventory_->added_brokers, key);
  }
  [[nodiscard]] std::int32_t default_size(SiteId site) const { return default_sizes_[raw(site)]; }
  [[nodiscard]] std::string name_on(SiteId site, std::string_view name) const {
    return qualified(scenario_->at(site).name, name);
  }
  [[nodiscard]] bool has_groups(SiteId site) const {
    return std::ranges::any_of(inventory_->groups, [&](const std::string& group) {
      return site_of(*scenario_, group) == site;
    });
  }

  void add_groups() {
    std::set<std::string> seen;
    const auto add = [&](std::string group) {
      if (seen.insert(group).second) inventory_->groups.push_back(std::move(group));
    };
    for (const SiteId site : scenario_->sites()) {
      for (const Consumer& consumer : scenario_->consumers) {
        if (const auto group = group_of(consumer)) add(name_on(site, *group));
      }
    }
    for (const Flow& flow : inventory_->flows) add(flow.worker_group);
  }

  // Any client may fail over, so each cluster that has transactions coordinates those of all.
  void add_transactional_ids() {
    std::vector<std::string>& ids = inventory_->transactional_ids;
    const auto add = [&](std::string_view id) {
      if (!contains(ids, id)) ids.emplace_back(id);
    };
    const auto add_client = [&](const Client& client) {
      const auto id = transactional_id_of(client);
      if (id && rules_of(*scenario_, site_of(*scenario_, client)).transactions) add(*id);
    };
    std::ranges::for_each(scenario_->producers, add_client);
    std::ranges::for_each(scenario_->consumers, add_client);
    for (const SiteId site : scenario_->sites()) {
      if (!ids.empty() && rules_of(*scenario_, site).transactions) coordinating_.insert(site);
    }
    for (const Flow& flow : inventory_->flows) {
      std::ranges::for_each(flow.transactional_ids(), add);
      if (flow.settings.is_exactly_once) coordinating_.insert(flow.target);
    }
  }

  void add_transaction_topics() {
    for (const SiteId site : coordinating_) {
      const Cluster& cluster = scenario_->at(site);
      const std::int64_t factor =
          server_number(cluster.config, keys::transaction_state_log_replication_factor);
      if (factor > std::ssize(cluster.brokers)) continue;
      add_first(
          {name_on(site, transaction_topic_name),
           Spread{capped(server_number(cluster.config, keys::transaction_state_log_num_partitions)),
                  static_cast<std::int32_t>(factor)}});
    }
  }

  void add_first(Topic topic) {
    if (sizes_.emplace(topic.name, 0).second) inventory_->first_topics.push_back(std::move(topic));
  }

  void add_offsets_topics() {
    for (const SiteId site : scenario_->sites()) {
      if (!has_groups(site)) continue;
      if (const std::optional<Spread> spread = established_offsets_topic(*scenario_, site))
        add_first({name_on(site, offsets_topic_name), *spread});
    }
  }

  // A copy can be copied in its turn, so the list grows while it is read.
  void add_established_mirrors() {
    std::vector<Topic>& topics = inventory_->first_topics;
    for (const Flow& flow : inventory_->flows) {
      if (!flow.is_established) continue;
      for (const auto& [topic, factor] : flow.own_topics())
        add_first({topic, Spread{1, factor}, {{keys::cleanup_policy, "compact"}}});
    }
    for (std::size_t index = 0;
         index < topics.size() && std::ssize(topics) <= limits::partitions.most; ++index) {
      for (const Flow& flow : inventory_->flows) {
        const auto remote = flow.is_established ? flow.remote_of(topics[index].name) : std::nullopt;
        if (!remote) continue;
        add_first({*remote, Spread{topics[index].partition_count(), flow.remote_replication_factor},
                   flow.settings.remote_config(topics[index].config)});
      }
    }
  }

  // The first topics get the first ids, before any copy that is made later.
  void mention_first_topics() {
    for (const Topic& topic : inventory_->first_topics) {
      const bool is_declared = inventory_->mentions.size() < scenario_->topics.size();
      inventory_->mentions.push_back({topic.name, sizes_[topic.name] = topic.partition_count(),
                                      is_declared ? Mention::By::scenario : Mention::By::mirror});
    }
    for (const Topic& topic : inventory_->first_topics)
      mention_copies({topic.name, topic.partition_count()});
    for (const SiteId site : scenario_->sites()) {
      if (has_groups(site))
        mention_once(
            {name_on(site, offsets_topic_name), largest(site, keys::offsets_topic_num_partitions)});
    }
    for (const SiteId site : coordinating_)
      mention_once({name_on(site, transaction_topic_name),
                    largest(site, keys::transaction_state_log_num_partitions)});
    for (const Flow& flow : inventory_->flows) {
      for (const Flow::Own& own : flow.own_topics())
        mention_once({own.topic, 1, Mention::By::mirror});
    }
  }

  // Only a quorum that has lost its log lets a client create a topic that was there at first.
  void mention_clients_topics() {
    const auto add_topics = [&](const Client& client) {
      for (const std::string& name : client.topics)
        mention_once({name, default_size(site_of(*scenario_, client))});
    };
    std::ranges::for_each(scenario_->producers, add_topics);
    std::ranges::for_each(scenario_->consumers, add_topics);
    for (const Consumer& each : scenario_->consumers) {
      if (each.output) add_topics(producer_of(each));
    }
    if (!scenario_->names_clusters()) return;
    for (const SiteId site : scenario_->sites()) {
      const auto add_twins = [&](const Client& client) {
        for (const std::string& name : client.topics)
          mention_once(
              {name_on(site, bare_name(name)), default_size(site), Mention::By::fail_over});
      };
      std::ranges::for_each(scenario_->producers, add_twins);
    }
  }

  // They come after all that is simulated, so that one more moves no id. Their internal topics are
  // created when they first ask for a coordinator.
  void add_real_names() {
    if (!scenario_->recording && scenario_->real_clients.empty()) return;
    mention_once(
        {std::string{offsets_topic_name}, largest({}, keys::offsets_topic_num_partitions)});
    mention_once({std::string{transaction_topic_name},
                  largest({}, keys::transaction_state_log_num_partitions)});
    std::vector<std::string>& groups = inventory_->groups;
    if (const std::optional<Recording>& recording = scenario_->recording) {
      for (const auto& [name, partitions] : recording->topics) mention({name, partitions});
      std::ranges::copy(recording->groups, std::back_inserter(groups));
      std::ranges::copy(recording->transactional_ids,
                        std::back_inserter(inventory_->transactional_ids));
    }
    for (const RealClient& client : scenario_->real_clients) {
      if (client.group && !contains(groups, *client.group)) groups.push_back(*client.group);
    }
  }

  void mention_once(const Mention& first) {
    if (!sizes_.contains(first.topic)) mention(first);
  }

  void mention(const Mention& added) {
    std::int32_t& size = sizes_[added.topic];
    size = std::max(size, added.partitions);
    inventory_->mentions.push_back(added);
    mention_copies(added);
  }

  void mention_copies(const Mention& source) {
    for (Flow& flow : inventory_->flows) {
      const std::optional<std::string> remote = flow.remote_of(source.topic);
      if (!remote || is_full()) continue;
      if (copied_.emplace(flow.mirror, source.topic).second)
        flow.copies.push_back({source.topic, *remote});
      if (bare_name(*remote) != bare_name(source.topic))
        inventory_->renamed_from.emplace(bare_name(*remote), bare_name(source.topic));
      const auto known = sizes_.find(*remote);
      if (known != sizes_.end() && known->second >= source.partitions) continue;
      mention({*remote, source.partitions, std::max(source.by, Mention::By::mirror)});
    }
  }

  const Scenario* scenario_;
  Inventory* inventory_;
  std::vector<std::int32_t> default_sizes_;  // by site
  std::set<SiteId> coordinating_;            // transactions
  std::map<std::string, std::int32_t> sizes_;
  std::set<std::pair<std::size_t, std::string>> copied_;
};

}  // namespace

Inventory::Inventory(const Scenario& scenario)
    : first_topics(scenario.topics), flows(flows_of(scenario)) {
  Stocktaker{scenario, *this}.take();
}

TransactionalId Inventory::transactional_id(std::string_view name) const {
  return static_cast<TransactionalId>(std::ranges::find(transactional_ids, name) -
                                      transactional_ids.begin());
}

std::map<std::string, std::int32_t> Inventory::sizes() const {
  std::map<std::string, std::int32_t> largest;
  for (const Mention& each : mentions)
    largest[each.topic] = std::max(largest[each.topic], each.partitions);
  return largest;
}

bool Inventory::is_bookkeeping(const std::string& topic) const {
  return std::ranges::any_of(flows, [&](const Flow& flow) {
    return topic == flow.offsets.topic || topic == flow.offset_syncs.topic ||
           topic == flow.checkpoints.topic || flow.settings.policy.is_heartbeats(bare_name(topic));
  });
}

std::string_view Inventory::original_of(std::string_view topic) const {
  topic = bare_name(topic);
  for (auto source = renamed_from.find(topic); source != renamed_from.end();
       source = renamed_from.find(topic))
    topic = source->second;
  return topic;
}

std::vector<std::string> Inventory::kin_on(const std::string& cluster,
                                           const std::vector<std::string>& topics) const {
  std::set<std::string_view> originals;
  for (const std::string& topic : topics) originals.insert(original_of(topic));
  std::vector<std::string> kin;
  for (const auto& [topic, size] : sizes()) {
    if (size > 0 && cluster_in(topic) == cluster && originals.contains(original_of(topic)))
      kin.push_back(topic);
  }
  return kin;
}

bool brings_names(const Step& step) {
  return !mentions_in(step.action, 1).empty() || std::holds_alternative<AddBroker>(step.action) ||
         std::holds_alternative<AddController>(step.action) ||
         std::holds_alternative<RemoveController>(step.action);
}

}  // namespace highwater::scenario
