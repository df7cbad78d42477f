#include <fmt/format.h>

#include <algorithm>

#include "scenario/live/rdkafka/listings.hpp"

namespace highwater::live {
namespace {

// The member that has each partition, or "-".
using Owners = std::map<std::pair<std::string, std::int32_t>, std::string>;

std::span<rd_kafka_topic_partition_t> partitions_in(const rd_kafka_topic_partition_list_t* list) {
  if (list == nullptr) return {};
  return {list->elems, static_cast<std::size_t>(list->cnt)};
}

rd_kafka_resp_err_t code_of(const rd_kafka_error_t* error) {
  return error != nullptr ? rd_kafka_error_code(error) : RD_KAFKA_RESP_ERR_NO_ERROR;
}

std::set<std::string> group_ids(AdminClient& admin, Refusals& refusals) {
  const Answer answer = admin.ask(rd_kafka_ListConsumerGroups);
  std::set<std::string> ids;
  if (const rd_kafka_resp_err_t error = rd_kafka_event_error(answer.get())) {
    refusals.add("of every broker", error);
    return ids;
  }
  for (const rd_kafka_error_t* error :
       items_of(rd_kafka_ListConsumerGroups_result_errors, answer.get()))
    refusals.add("of some broker", code_of(error));
  for (const auto* listing : items_of(rd_kafka_ListConsumerGroups_result_valid, answer.get()))
    ids.insert(rd_kafka_ConsumerGroupListing_group_id(listing));
  return ids;
}

rd_kafka_resp_err_t add_committed(AdminClient& admin, const std::string& group, Owners& owners) {
  const Answer answer =
      admin.ask([&](rd_kafka_t* client, rd_kafka_AdminOptions_t* options, rd_kafka_queue_t* queue) {
        rd_kafka_ListConsumerGroupOffsets_t* all =
            rd_kafka_ListConsumerGroupOffsets_new(group.c_str(), nullptr);
        rd_kafka_ListConsumerGroupOffsets(client, &all, 1, options, queue);
        rd_kafka_ListConsumerGroupOffsets_destroy(all);
      });
  if (const rd_kafka_resp_err_t error = rd_kafka_event_error(answer.get())) return error;
  for (const rd_kafka_group_result_t* result :
       items_of(rd_kafka_ListConsumerGroupOffsets_result_groups, answer.get())) {
    if (const rd_kafka_resp_err_t error = code_of(rd_kafka_group_result_error(result)))
      return error;
    for (const rd_kafka_topic_partition_t& each :
         partitions_in(rd_kafka_group_result_partitions(result)))
      owners[{each.topic, each.partition}] = "-";
  }
  return RD_KAFKA_RESP_ERR_NO_ERROR;
}

// An older librdkafka sees no members in a group of KIP-848.
void add_members(AdminClient& admin, const std::string& group, Owners& owners) {
  const Answer answer =
      admin.ask([&](rd_kafka_t* client, rd_kafka_AdminOptions_t* options, rd_kafka_queue_t* queue) {
        const char* id = group.c_str();
        rd_kafka_DescribeConsumerGroups(client, &id, 1, options, queue);
      });
  if (rd_kafka_event_error(answer.get()) != RD_KAFKA_RESP_ERR_NO_ERROR) return;
  for (const auto* described :
       items_of(rd_kafka_DescribeConsumerGroups_result_groups, answer.get())) {
    for (std::size_t index = 0; index < rd_kafka_ConsumerGroupDescription_member_count(described);
         ++index) {
      const auto* assignment = rd_kafka_MemberDescription_assignment(
          rd_kafka_ConsumerGroupDescription_member(described, index));
      for (const rd_kafka_topic_partition_t& each :
           partitions_in(rd_kafka_MemberAssignment_partitions(assignment)))
        owners[{each.topic, each.partition}] = fmt::format("member-{}", index);
    }
  }
}

}  // namespace

std::string group_listing(AdminClient& admin, const std::set<std::string>& topics,
                          importer::Remarks& remarks) {
  Refusals refusals;
  std::string rows;
  for (const std::string& group : group_ids(admin, refusals)) {
    Owners owners;
    if (const rd_kafka_resp_err_t error = add_committed(admin, group, owners)) {
      refusals.add(group, error);
      continue;
    }
    add_members(admin, group, owners);
    // It must stand in one column, and pass for nothing else.
    std::string name = group;
    std::ranges::replace_if(
        name,
        [](char letter) {
          return static_cast<unsigned char>(letter) <= ' ' ||
                 contains(std::string_view{"=:#!{$%>"}, letter);
        },
        '_');
    for (const auto& [partition, owner] : owners) {
      if (topics.contains(partition.first))
        rows += fmt::format("{} {} {} {}\n", name, partition.first, partition.second, owner);
    }
  }
  refusals.report("groups", "so they are left out", remarks);
  return "GROUP TOPIC PARTITION CONSUMER-ID\n" + rows;
}

}  // namespace highwater::live
