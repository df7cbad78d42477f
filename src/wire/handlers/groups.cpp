// What kafka-consumer-groups.sh asks.
#include "wire/handlers/handlers.hpp"

namespace highwater::wire {
namespace {

constexpr const char* member_host = "/127.0.0.1";

// Null unless it is of that protocol.
template <class Kept>
const Kept* record_of(const DescribeGroupsResponse& group) {
  return group.contents ? std::get_if<Kept>(&group.contents->record) : nullptr;
}

Text protocol_type_of(const GroupWords& words, const DescribeGroupsResponse& group) {
  if (const auto* classic = record_of<ClassicGroupRecord>(group))
    return words.protocol_of(classic->assignor).type;
  return record_of<ConsumerGroupRecord>(group) != nullptr ? "consumer" : "";
}

// Only a stable group shows what its members have said.
void describe_classic(Exchange& exchange, const DescribeGroupsResponse& reply,
                      DescribeGroups::Group& group) {
  ServedCluster& cluster = exchange.cluster;
  group.error = reply.error;
  if (reply.error != Error::none) return;
  if (!reply.contents || record_of<ConsumerGroupRecord>(reply) != nullptr) {
    group.state = "Dead";
    if (exchange.since(6))
      refuse(group, Error::group_id_not_found,
             "Group " + group.id + (reply.contents ? " is not a classic group." : " not found."));
    return;
  }
  group.state = reply.state;
  group.protocol_type = protocol_type_of(cluster.words, reply);
  const auto* record = record_of<ClassicGroupRecord>(reply);
  if (record == nullptr) return;
  for (const ClassicGroupRecord::Member& member : record->members) {
    const Subscriber& own = member.subscriber;
    group.members.push_back({cluster.words.text_of(own.id), cluster.words.text_of(own.instance),
                             cluster.words.client_id_of(own.id), member_host});
    if (group.state != "Stable") continue;
    group.protocol = cluster.words.protocol_of(record->assignor).name;
    group.members.back().metadata = metadata_of(cluster, own, record->assignor);
    group.members.back().assignment = assignment_of(cluster, member.assignment, member.as_written);
  }
}

ConsumerGroupDescribe::Share share_of(const ServedCluster& cluster,
                                      const PartitionSet& partitions) {
  ConsumerGroupDescribe::Share share;
  for (auto& [topic, indexes] : by_topic(cluster, partitions))
    share.topics.push_back({topic.id, topic.name, std::move(indexes)});
  return share;
}

ConsumerGroupDescribe::Member describe_member(ServedCluster& cluster, GroupId group,
                                              const ConsumerGroupRecord::Member& member) {
  PartitionSet assigned;
  for (const auto& [id, since] : member.assigned) assigned.insert(id);
  const GroupWords::Standing& standing = cluster.words.standing_of(group, member.id);
  ConsumerGroupDescribe::Member described{.id = cluster.words.text_of(member.id),
                                          .instance = cluster.words.text_of(member.instance),
                                          .rack = standing.rack,
                                          .epoch = member.epoch,
                                          .client_id = cluster.words.client_id_of(member.id),
                                          .host = member_host,
                                          .regex = standing.pattern,
                                          .assignment = share_of(cluster, assigned),
                                          .target = share_of(cluster, member.target)};
  for (const TopicId topic : member.topics) {
    const Text& name = cluster.roster.names().of(topic).name;
    if (standing.pattern.empty() || contains(standing.topics, name))
      described.topics.push_back(name);
  }
  return described;
}

void describe_modern(ServedCluster& cluster, const DescribeGroupsResponse& reply,
                     ConsumerGroupDescribe::Group& group) {
  group.error = reply.error;
  if (reply.error != Error::none) return;
  const auto* record = record_of<ConsumerGroupRecord>(reply);
  if (record == nullptr) {
    refuse(group, Error::group_id_not_found,
           "Group " + group.id + (reply.contents ? " is not a consumer group." : " not found."));
    return;
  }
  const auto votes = [&](Assignor assignor) {
    return std::ranges::count(record->members, std::optional{assignor},
                              &ConsumerGroupRecord::Member::assignor);
  };
  group = {.id = group.id,
           .state = Text{reply.state},
           .epoch = record->epoch,
           .assignment_epoch = record->assignment_epoch,
           .assignor = votes(Assignor::range) > votes(Assignor::uniform) ? "range" : "uniform"};
  for (const auto& member : record->members)
    group.members.push_back(describe_member(cluster, cluster.roster.group(group.id), *member));
}

bool passes(const std::vector<Text>& filter, const Text& word) {
  return filter.empty() || std::ranges::any_of(filter, [&](const Text& each) {
           return equal_ignoring_case(trimmed(each), word);
         });
}

}  // namespace

void serve(Served<ListGroups>& exchange) {
  exchange.ask(ListGroupsRequest{}, [&](const ListGroupsResponse& reply) {
    exchange.response.error = reply.error;
    for (const auto& [id, described] : reply.groups) {
      ListGroups::Group group{
          exchange.cluster.roster.names().of(id),
          protocol_type_of(exchange.cluster.words, described), Text{described.state},
          record_of<ConsumerGroupRecord>(described) != nullptr ? "consumer" : "classic"};
      if (passes(exchange.request.states, group.state) &&
          passes(exchange.request.types, group.type))
        exchange.response.groups.push_back(std::move(group));
    }
  });
}

void serve(Served<DescribeGroups>& exchange) {
  for (const Text& id : exchange.request.groups) exchange.response.groups.push_back({.id = id});
  for (DescribeGroups::Group& group : exchange.response.groups)
    exchange.ask(
        DescribeGroupsRequest{credentials_of(exchange, group.id)},
        [&](const DescribeGroupsResponse& reply) { describe_classic(exchange, reply, group); });
}

void serve(Served<ConsumerGroupDescribe>& exchange) {
  for (const Text& id : exchange.request.groups) exchange.response.groups.push_back({.id = id});
  for (ConsumerGroupDescribe::Group& group : exchange.response.groups) {
    if (group.id.empty()) {
      group.error = Error::invalid_group_id;
      continue;
    }
    exchange.ask(DescribeGroupsRequest{credentials_of(exchange, group.id)},
                 [&](const DescribeGroupsResponse& reply) {
                   describe_modern(exchange.cluster, reply, group);
                 });
  }
}

void serve(Served<DeleteGroups>& exchange) {
  for (const Text& id : exchange.request.groups) exchange.response.groups.push_back({id});
  for (DeleteGroups::Outcome& outcome : exchange.response.groups)
    exchange.ask(DeleteGroupsRequest{credentials_of(exchange, outcome.group)},
                 [&](const DeleteGroupsResponse& reply) { outcome.error = reply.error; });
}

}  // namespace highwater::wire
