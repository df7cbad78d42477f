// The clients that the files show, and a producer for the topics that none of them writes.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>

#include "kafka/config/keys.hpp"
#include "kafka/protocol/names.hpp"
#include "scenario/import/passages.hpp"
#include "scenario/import/stages.hpp"
#include "scenario/limits.hpp"
#include "scenario/settings.hpp"

namespace highwater::importer {
namespace {

constexpr std::int64_t least_rate = 100;
constexpr std::int64_t most_rate = 500;
// Enough for nearly every partition to get some. Records without keys go to one at a time.
constexpr std::int64_t keys_per_partition = 20;

// Brokers refuse a client's writes to these (Topic.isInternal).
constexpr auto internal_topics = std::to_array<std::string_view>(
    {offsets_topic_name, transaction_topic_name, "__share_group_state"});

// Kafka's and its vendors' own topics begin with an underscore.
std::vector<std::string> application_topics(const Draft& draft) {
  std::vector<std::string> own;
  std::vector<std::string> vendors;
  for (const scenario::Topic& topic : draft.scenario.topics) {
    const auto declared = draft.facts.declared_topics.find(topic.name);
    const bool is_private =
        declared != draft.facts.declared_topics.end() && declared->second.is_private;
    if (!is_private && !contains(internal_topics, topic.name))
      (topic.name.starts_with('_') ? vendors : own).push_back(topic.name);
  }
  return own.empty() ? vendors : own;
}

// A listed group is read by the file with its id, or else by a consumer with Kafka's defaults.
void merge_groups(ClusterFacts& facts) {
  for (const auto& [id, group] : facts.groups) {
    const auto is_member = [&, &wanted = id](const ClientFile& file) {
      return std::ranges::any_of(file.settings, [&](const Setting& each) {
        return each.value == wanted && mentions(lower_case(each.key), "group");
      });
    };
    auto file = std::ranges::find_if(facts.consumers, is_member);
    if (file == facts.consumers.end() && !id.empty())
      file = facts.consumers.insert(file, {{{}, {{keys::group_id, id}}}, ClientBuild{}, {}, id});
    if (file == facts.consumers.end()) continue;
    file->topics.assign(group.topics.begin(), group.topics.end());
    file->count = std::max(file->count, static_cast<std::int32_t>(group.members.size()));
  }
}

class ClientBuilder {
 public:
  ClientBuilder(Draft& draft, SettingsFilter& filter)
      : draft_(&draft), filter_(&filter), everyones_(application_topics(draft)) {
    for (const scenario::Topic& topic : draft.scenario.topics)
      sizes_[topic.name] = topic.partition_count();
  }

  void build() {
    const ClusterFacts& facts = draft_->facts;
    if (everyones_.empty() && !facts.is_only_target)
      draft_->remarks.warn({}, "no client is added, since there is no topic to write to");
    for (const ClientFile& file : facts.producers) add_producer(file, facts.producers.size());
    add_default_producer();
    for (const ClientFile& file : facts.consumers) add_consumers(file, facts.consumers.size());
    if (!facts.producers.empty())
      draft_->remarks.assumed(
          "each producer writes keyed records of 1KB, from 100 to 500 a second");
  }

 private:
  [[nodiscard]] std::function<bool(const std::string&)> is_unwritten() const {
    return [this](const std::string& topic) { return draft_->facts.unwritten.contains(topic); };
  }

  void add_producer(const ClientFile& file, std::size_t among) {
    scenario::Producer producer{client_of(Scope::producer, file, among)};
    if (file.topics.empty() && !std::ranges::all_of(producer.topics, is_unwritten()))
      std::erase_if(producer.topics, is_unwritten());
    if (producer.topics.empty()) return;
    std::int64_t partitions = 0;
    std::int64_t widest = 1;
    for (const std::string& topic : producer.topics) {
      partitions += sizes_.at(topic);
      widest = std::max(widest, sizes_.at(topic));
      written_.insert(topic);
    }
    const std::int64_t rate = std::clamp(partitions / 2, least_rate, most_rate);
    producer.records_per_million_seconds = rate * 1'000'000;
    producer.keys = widest * keys_per_partition;
    if (file.where.file.empty())
      draft_->remarks.assumed(
          fmt::format("a producer with Kafka's default settings writes {} records of 1KB a second, "
                      "spread over {} partition(s)",
                      rate, partitions));
    shorten(producer.topics);
    draft_->scenario.producers.push_back(std::move(producer));
  }

  void add_default_producer() {
    ClientFile file;
    std::ranges::copy_if(everyones_, std::back_inserter(file.topics),
                         [&](const std::string& topic) { return !written_.contains(topic); });
    std::erase_if(file.topics, is_unwritten());
    if (!file.topics.empty()) add_producer(file, draft_->facts.producers.size() + 1);
  }

  void add_consumers(const ClientFile& file, std::size_t among) {
    scenario::Consumer consumer{client_of(Scope::consumer, file, among)};
    if (consumer.topics.empty()) return;
    shorten(consumer.topics);
    if (group_of(consumer) && !scenario::value_in(consumer.config, keys::enable_auto_commit))
      consumer.commit = file.commit;
    std::vector<scenario::Consumer>& consumers = draft_->scenario.consumers;
    const bool is_static = scenario::value_in(consumer.config, keys::group_instance_id).has_value();
    const std::int32_t count = is_static ? 1 : file.count;
    for (std::int32_t member = 1;
         member <= count && std::ssize(consumers) <= scenario::limits::clients.most; ++member) {
      consumers.push_back(consumer);
      if (count > 1) consumers.back().name = unused(fmt::format("{}-{}", consumer.name, member));
    }
  }

  scenario::Client client_of(Scope scope, const ClientFile& file, std::size_t among) {
    const bool is_given = !file.where.file.empty();
    ClientBuild build = file.build.value_or(ClientBuild{});
    if (const auto& asked = draft_->facts.library;
        asked && asked->library == build.library && !build.version)
      build.version = asked->version;
    if (build.is_java() && build.version == name_of(draft_->scenario.kafka)) build.version.reset();
    scenario::Client client{.name = name_for(scope, file, among),
                            .topics = file.topics.empty() ? everyones_ : file.topics,
                            .config = filter_->config_from(scope, build, file.settings),
                            .library = build.library,
                            .version = build.version};
    std::erase_if(client.topics, [&](const std::string& topic) { return !sizes_.contains(topic); });
    if (is_given) remark_on(client, scope, file);
    return client;
  }

  void remark_on(const scenario::Client& client, Scope scope, const ClientFile& file) const {
    draft_->remarks.assumed(fmt::format(
        R"({} holds the settings of a {}, here named "{}"{}{})", file.where.file, name_of(scope),
        client.name, file.topics.empty() && everyones_.size() > 1 ? ", which uses every topic" : "",
        file.build || draft_->facts.library ? ""
                                            : ". It is Java's client; --library names another"));
    if (client.library != Library::java && !client.version)
      draft_->remarks.assumed(
          fmt::format("{0} is built on the latest {1}; --library {1}:VERSION names another",
                      client.name, name_of(client.library)));
  }

  std::string name_for(Scope scope, const ClientFile& file, std::size_t among) {
    const std::size_t number = ++counts_[scope];
    const auto selector = scenario::parse_selector(file.name).value;
    const bool is_usable = selector && selector->kind == scenario::Selector::Kind::client &&
                           !why_invalid_topic(file.name) && file.name.size() < 200;
    const std::string prefix = draft_->facts.alias.empty() ? "" : draft_->facts.alias + "-";
    if (is_usable) return unused(prefix + file.name);
    return unused(prefix + (among > 1 ? fmt::format("{}-{}", name_of(scope), number)
                                      : std::string{name_of(scope)}));
  }

  std::string unused(const std::string& wanted) {
    std::string name = wanted;
    for (int copy = 2; !names_.insert(name).second; ++copy)
      name = fmt::format("{}-{}", wanted, copy);
    return name;
  }

  // Among several clusters, "*" would take in the mirrors' topics.
  void shorten(std::vector<std::string>& topics) const {
    if (draft_->facts.alias.empty() && topics.size() > 1 &&
        topics.size() + sizes_.count(std::string{offsets_topic_name}) == sizes_.size() &&
        !contains(topics, offsets_topic_name))
      topics = {"*"};
  }

  Draft* draft_;
  SettingsFilter* filter_;
  std::vector<std::string> everyones_;
  std::map<std::string, std::int64_t> sizes_;
  std::set<std::string> written_;
  std::set<std::string> names_;
  std::map<Scope, std::size_t> counts_;
};

}  // namespace

void add_clients(Draft& draft, SettingsFilter& filter) {
  merge_groups(draft.facts);
  ClientBuilder{draft, filter}.build();
}

}  // namespace highwater::importer
