// kafka-topics.sh
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "present/report/phrases.hpp"
#include "present/report/text.hpp"
#include "run/cluster.hpp"
#include "teach/shell/console.hpp"
#include "teach/shell/kafka_tools.hpp"
#include "teach/shell/tool_options.hpp"

namespace highwater::shell {
namespace {

std::string topic_error(std::string_view message) {
  return fmt::format("Error while executing topic command : {}\n", report::printable(message));
}

// "1:2:3,2:3:1"
scenario::Json assignment_json(std::string_view text, std::size_t skipped) {
  scenario::Json partitions = scenario::Json::array();
  for (const std::string_view partition : split(text, ", ")) {
    scenario::Json& replicas = partitions.items.emplace_back(scenario::Json::array());
    for (const std::string_view broker : split(partition, ":"))
      replicas.items.push_back(scenario::Json::string(broker));
  }
  partitions.items.erase(partitions.items.begin(),
                         partitions.items.begin() + static_cast<std::ptrdiff_t>(std::min(
                                                        skipped, partitions.items.size())));
  return partitions;
}

class TopicsTool {
 public:
  explicit TopicsTool(const ToolCall& call)
      : call_(&call),
        options_(call.options,
                 "create alter delete describe list if-not-exists if-exists exclude-internal "
                 "under-replicated-partitions unavailable-partitions under-min-isr-partitions "
                 "at-min-isr-partitions",
                 "topic partitions replication-factor replica-assignment config") {}

  std::string run() {
    const std::string_view action = options_.one_of("create alter delete describe list");
    if (action == "create") return create();
    if (action == "delete")
      options_.refuse_with(action,
                           "partitions replication-factor replica-assignment config if-not-exists "
                           "under-replicated-partitions unavailable-partitions "
                           "under-min-isr-partitions at-min-isr-partitions");
    if (action != "list" && options_.has("topic") && find_topic() == nullptr) {
      if (options_.has("if-exists")) return "";
      return topic_error(
          fmt::format("Topic '{}' does not exist as expected", options_.required("topic")));
    }
    if (action == "alter") return alter();
    if (action == "delete") return remove(options_.required("topic"));
    return action == "list" ? list() : describe();
  }

 private:
  using Json = scenario::Json;

  [[nodiscard]] const cluster::Cluster& cluster() const { return call_->cluster(); }
  [[nodiscard]] const Topic* find_topic() const {
    return call_->topic_named(options_.required("topic"));
  }

  [[nodiscard]] bool is_wanted(const std::string& topic) const {
    if (options_.has("exclude-internal") && is_internal_topic(topic)) return false;
    return !options_.has("topic") || topic == options_.required("topic");
  }

  void copy_option(std::string_view option, Json& json, std::string_view field) const {
    if (options_.has(option)) json.set(field, Json::string(options_.required(option)));
  }

  std::string submit(Json step, std::string_view action, const std::string& success) {
    const AdminAnswer answer = ask_cluster(*call_, action, std::move(step));
    if (answer.ok()) return answer.warnings + success;
    const bool is_meant =
        answer.finished.error == Error::topic_already_exists && options_.has("if-not-exists");
    return answer.warnings + (is_meant ? "" : topic_error(answer.problem()));
  }

  std::string create() {
    const std::string name = options_.required("topic");
    Json topic = Json::object();
    topic.set("name", Json::string(name));
    copy_option("partitions", topic, "partitions");
    copy_option("replication-factor", topic, "replication_factor");
    if (options_.has("replica-assignment"))
      topic.set("assignment", assignment_json(options_.required("replica-assignment"), 0));
    Json& config = topic.set("config", Json::object());
    for (const std::string& entry : options_.all("config")) put_setting(config, entry);
    Json step = Json::object();
    step.set("topic", std::move(topic));
    return submit(std::move(step), "create_topic",
                  fmt::format("Created topic {}.\n", report::printable(name)));
  }

  // Its --replica-assignment lists the old partitions too.
  std::string alter() {
    if (options_.has("config"))
      throw Refusal("--alter changes only the partitions; use kafka-configs.sh");
    if (options_.has("replication-factor"))
      throw Refusal(
          "--alter cannot change the replication factor; use kafka-reassign-partitions.sh");
    Json step = Json::object();
    step.set("topic", Json::string(options_.required("topic")));
    step.set("partitions", Json::string(options_.required("partitions")));
    if (options_.has("replica-assignment")) {
      step.set("assignment", assignment_json(options_.required("replica-assignment"),
                                             find_topic()->partitions.size()));
    }
    return submit(std::move(step), "add_partitions", "");
  }

  std::string remove(const std::string& name) {
    stop_console_producers(call_->session, name);
    return submit(json_with({{"topic", name}}), "delete_topic", "");
  }

  [[nodiscard]] std::string list() const {
    std::set<std::string> names;
    for (const auto& topic : call_->metadata().topics) {
      if (topic && is_wanted(topic->name)) names.insert(topic->name);
    }
    std::string text;
    for (const std::string& name : names) text += name + "\n";
    return text;
  }

  // None unless an option asks for partitions in trouble.
  [[nodiscard]] std::optional<bool> is_in_trouble(PartitionId id) const {
    const PartitionState& state = cluster().partition(id);
    const std::int64_t spare = std::ssize(state.isr) - cluster().observer_of(id).min_isr(id);
    const auto troubles = std::to_array<Named<bool>>({
        {"under-replicated-partitions",
         state.isr.size() + state.adding.size() < state.replicas.size()},
        {"unavailable-partitions", !state.leader},
        {"under-min-isr-partitions", !state.leader || spare < 0},
        {"at-min-isr-partitions", spare == 0},
    });
    std::optional<bool> found;
    for (const auto& [option, holds] : troubles) {
      if (options_.has(option)) found = found.value_or(false) || holds;
    }
    return found;
  }

  [[nodiscard]] std::string describe() const {
    cluster::Result so_far = call_->session.simulation().so_far();
    bool filters = false;
    std::erase_if(so_far.status.partitions, [&](const cluster::PartitionStatus& each) {
      const std::optional<bool> troubled = is_in_trouble(each.id);
      filters = troubled.has_value();
      return !is_wanted(call_->name_of(each.id).topic) || troubled == false;
    });
    const std::string text = report::describe_topics(so_far, so_far.status, call_->site);
    std::string kept;
    for (const std::string_view line : split(text, "\n")) {
      if (!filters || line.starts_with('\t')) kept += fmt::format("{}\n", line);
    }
    return kept;
  }

  const ToolCall* call_;
  ToolOptions options_;
};

}  // namespace

std::string run_topics_tool(const ToolCall& call) {
  return TopicsTool{call}.run();
}

}  // namespace highwater::shell
