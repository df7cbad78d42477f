#include "scenario/import/file_reading.hpp"

#include <fmt/format.h>

#include "kafka/protocol/names.hpp"
#include "scenario/limits.hpp"

namespace highwater::importer {
namespace {

// Confluent Platform numbers its own way, and its patches are not Kafka's.
std::optional<Release> release_of_platform(std::int32_t major, std::int32_t minor) {
  switch (major) {
    case 3: return release_named(minor == 3 ? "0.11.0" : fmt::format("0.10.{}", minor));
    case 4: return release_named(fmt::format("1.{}", minor));
    case 5: return release_named(fmt::format("2.{}", minor));
    case 6: return release_named(fmt::format("2.{}", 6 + minor));
    default: return release_named(fmt::format("{}.{}", major - 4, minor));
  }
}

}  // namespace

std::optional<Release> release_in_tag(std::string_view tag, bool is_confluents) {
  is_confluents = is_confluents || tag.ends_with("-ccs") || tag.ends_with("-ce");
  for (const std::string_view scala : {"2.11-", "2.12-", "2.13-"}) {
    if (tag.starts_with(scala)) tag.remove_prefix(scala.size());
  }
  if (const std::size_t strimzis = tag.find("kafka-"); strimzis != std::string_view::npos)
    tag.remove_prefix(strimzis + 6);
  tag = tag.substr(0, tag.find_first_not_of("0123456789."));
  if (tag.ends_with('.')) tag.remove_suffix(1);
  const std::vector<std::int32_t> numbers = version_numbers(tag);
  if (numbers.size() < 2) return std::nullopt;
  if (is_confluents) return release_of_platform(numbers[0], numbers[1]);
  const std::optional<Release> exact = release_named(tag);
  return exact ? exact : release_named(tag.substr(0, tag.rfind('.')));
}

std::optional<std::int32_t> FileReading::count_in(Setting setting, std::int32_t least,
                                                  std::int64_t most) const {
  facts.unknowns.fill_in(setting);
  if (setting.value.empty()) return std::nullopt;
  note_default(setting, remarks);
  const std::optional<std::int32_t> count = plain_number<std::int32_t>(setting.value);
  if (count >= least && count <= most) return count;
  remarks.error(setting.where, has_placeholder(setting.value)
                                   ? demand_for(setting)
                                   : fmt::format("{} must be a whole number from {} to {}",
                                                 setting.key, least, most));
  return std::nullopt;
}

DeclaredTopic* FileReading::declare(TopicWords topic) const {
  facts.unknowns.fill_in(topic.name);
  if (why_invalid_topic(topic.name.value)) {
    remarks.error(topic.name.where, has_placeholder(topic.name.value)
                                        ? demand_for(topic.name)
                                        : topic.name.key + " must be a topic's name");
    return nullptr;
  }
  // -1 asks for the brokers' default.
  for (Setting* size : {&topic.partitions, &topic.replication_factor}) {
    if (size->value == "-1") size->value.clear();
  }
  facts.unknowns.fill_in(topic.partitions);
  if (has_placeholder(topic.partitions.value)) {
    remarks.warn(topic.partitions.where,
                 topic.partitions.key + " is left at its default: its value is a placeholder");
    topic.partitions.value.clear();
  }
  for (Setting& setting : topic.settings) setting.is_override = true;
  return &(facts.declared_topics[topic.name.value] = {
               topic.name.where, count_in(topic.partitions, 1, scenario::limits::partitions.most),
               count_in(topic.replication_factor, 1, scenario::limits::brokers.most),
               std::move(topic.settings)});
}

void FileReading::deploy(const Deployment& deployment) const {
  if (const std::optional<Deployment>& first = facts.deployment) {
    remarks.error(deployment.where,
                  fmt::format("this is a second cluster, after the one in {}; give one at a time",
                              first->where.file));
  } else if (deployment.brokers > scenario::limits::brokers.most) {
    remarks.error(deployment.where, "this " + scenario::limits::brokers.exceeded());
  } else {
    facts.deployment = deployment;
  }
}

// In the midst of an upgrade, the older one has the more ways to lose records.
void FileReading::state_release(const Setting& release) const {
  const std::optional<Setting>& earlier = facts.release;
  if (release.value.empty()) return;
  if (earlier && earlier->value != release.value) {
    remarks.warn(release.where,
                 fmt::format("this gives another release than {}, and the older is used",
                             earlier->where.file));
    if (version_numbers(earlier->value) < version_numbers(release.value)) return;
  }
  facts.release = release;
}

void FileReading::refuse(const Where& where, std::string_view why, std::string_view instead) const {
  remarks.error(where, fmt::format("{}; give {}", why, instead));
}

}  // namespace highwater::importer
