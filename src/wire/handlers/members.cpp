// The members of classic groups. Real and simulated ones can share a group.
#include "wire/handlers/handlers.hpp"

namespace highwater::wire {
namespace {

constexpr std::int16_t consumer_protocol_version = 2;

// A later version only adds fields. Bytes of another kind say nothing.
template <class Contents>
Contents opened(const Blob& blob) {
  try {
    ByteReader in{blob.bytes};
    const auto version = in.fixed<std::int16_t>();
    Contents contents;
    Decoder{in.rest(), {version}}.field(contents);
    return contents;
  } catch (const BadRequest&) {
    return {};
  }
}

Blob packed(auto contents) {
  Blob blob;
  put_fixed(blob.bytes, consumer_protocol_version);
  Encoder{blob.bytes, {consumer_protocol_version}}.field(contents);
  return blob;
}

// It has `topics` and `owned` for a simulated leader, and for the expiry of offsets.
Subscriber subscriber_in(Served<JoinGroup>& exchange, const Credentials& from) {
  JoinGroup::Request& asked = exchange.request;
  std::string protocols;
  Encoder{protocols, {}}.field(asked.protocols);
  Subscriber subscriber{
      .id = from.member.value_or(GroupWords::newcomer(exchange.session.machine, from.instance)),
      .instance = from.instance,
      .protocols = exchange.cluster.words.keep(protocols)};
  if (asked.protocol_type != "consumer" || asked.protocols.empty()) return subscriber;
  const auto subscription =
      opened<ConsumerProtocol::Subscription>(asked.protocols.front().metadata);
  subscriber.topics = subscription_to(exchange.cluster.roster, subscription.topics);
  subscriber.owned = partitions_in(exchange.cluster.roster, subscription.owned);
  subscriber.generation = subscription.generation;
  return subscriber;
}

void answer_join(Served<JoinGroup>& exchange, const JoinGroupResponse& reply) {
  GroupWords& words = exchange.cluster.words;
  JoinGroup::Response& response = exchange.response;
  response.error = reply.error;
  if (reply.member != MemberId{}) response.member = words.text_of(reply.member);
  if (reply.error != Error::none) return;
  response.generation = reply.generation;
  response.protocol_type = words.protocol_of(reply.assignor).type;
  response.protocol = words.protocol_of(reply.assignor).name;
  response.leader = words.text_of(*reply.leader);
  // Without KIP-814 a static leader that returns is told that another leads.
  if (reply.skip_assignment && (!exchange.since(9) || reply.members.empty())) {
    if (reply.leader == reply.member) response.leader += "-before";
    return;
  }
  response.skip_assignment = reply.skip_assignment;
  for (const Subscriber& member : reply.members)
    response.members.push_back({words.text_of(member.id), words.text_of(member.instance),
                                metadata_of(exchange.cluster, member, reply.assignor)});
}

}  // namespace

Credentials credentials_of(Exchange& exchange, const Text& group, const Text& member,
                           const MaybeText& instance, Generation generation) {
  GroupWords& words = exchange.cluster.words;
  return {exchange.cluster.roster.group(group), words.member(member, exchange.session.machine),
          words.instance(instance), generation};
}

TopicList subscription_to(Roster& roster, const std::vector<Text>& names) {
  std::set<TopicId> topics;
  for (const Text& name : names) {
    if (!why_invalid_topic(name)) topics.insert(roster.topic(name));
  }
  return {topics.begin(), topics.end()};
}

Blob metadata_of(const ServedCluster& cluster, const Subscriber& member, Assignor assignor) {
  if (member.protocols == Opaque{}) {
    ConsumerProtocol::Subscription subscription{.owned = by_topic(cluster, member.owned),
                                                .generation = member.generation};
    for (const TopicId topic : member.topics)
      subscription.topics.push_back(cluster.roster.names().of(topic).name);
    return packed(std::move(subscription));
  }
  std::vector<JoinGroup::Protocol> protocols;
  Decoder{cluster.words.bytes_of(member.protocols), {}}.field(protocols);
  const auto chosen = std::ranges::find(protocols, cluster.words.protocol_of(assignor).name,
                                        &JoinGroup::Protocol::name);
  return chosen != protocols.end() ? chosen->metadata : Blob{};
}

Blob assignment_of(const ServedCluster& cluster, const PartitionSet& partitions,
                   Opaque as_written) {
  return as_written != Opaque{} || partitions.empty()
             ? Blob{cluster.words.bytes_of(as_written)}
             : packed(ConsumerProtocol::Share{by_topic(cluster, partitions)});
}

void serve(Served<JoinGroup>& exchange) {
  const JoinGroup::Request& asked = exchange.request;
  exchange.response.member = asked.member;
  if (refuses_unnamed_group(exchange)) return;
  if (asked.protocol_type.empty()) {
    exchange.response.error = Error::inconsistent_group_protocol;
    return;
  }
  const Credentials from = credentials_of(exchange, asked.group, asked.member, asked.instance);
  JoinGroupRequest request{
      .group = from.group,
      .has_member_id = from.member.has_value(),
      .subscriber = subscriber_in(exchange, from),
      .session_timeout = time_from(asked.session_timeout_ms),
      .rebalance_timeout =
          time_from(exchange.since(1) ? asked.rebalance_timeout_ms : asked.session_timeout_ms),
      .knows_member_id_required = exchange.since(4)};
  for (const JoinGroup::Protocol& protocol : asked.protocols)
    request.assignors.push_back(
        exchange.cluster.words.assignor({asked.protocol_type, protocol.name}));
  exchange.ask(std::move(request),
               [&](const JoinGroupResponse& reply) { answer_join(exchange, reply); });
}

// A real assignor may give a partition to two members on purpose, which is not Kafka's doing.
void serve(Served<SyncGroup>& exchange) {
  if (refuses_unnamed_group(exchange)) return;
  const SyncGroup::Request& asked = exchange.request;
  ServedCluster& cluster = exchange.cluster;
  SyncGroupRequest request{
      credentials_of(exchange, asked.group, asked.member, asked.instance, asked.generation)};
  std::set<PartitionId> given;
  for (const auto& [text, assignment] : asked.shares) {
    const std::optional<MemberId> member = cluster.words.member(text, exchange.session.machine);
    if (!member) continue;
    request.as_written[*member] = cluster.words.keep(assignment.bytes);
    for (const PartitionId id :
         partitions_in(cluster.roster, opened<ConsumerProtocol::Share>(assignment).topics)) {
      if (given.insert(id).second) request.assignment[*member].insert(id);
    }
  }
  const GroupId group = request.from.group;
  exchange.ask(std::move(request), [&, group](const SyncGroupResponse& reply) {
    exchange.cluster.words.note_assignment(exchange.session.machine, group, reply.assignment);
    exchange.response = {.error = reply.error,
                         .protocol_type = asked.protocol_type,
                         .protocol = asked.protocol,
                         .assignment = assignment_of(cluster, reply.assignment, reply.as_written)};
  });
}

void serve(Served<Heartbeat>& exchange) {
  if (refuses_unnamed_group(exchange)) return;
  const Heartbeat::Request& asked = exchange.request;
  exchange.ask(HeartbeatRequest{credentials_of(exchange, asked.group, asked.member, asked.instance,
                                               asked.generation)},
               [&](const HeartbeatResponse& reply) { exchange.response.error = reply.error; });
}

void serve(Served<LeaveGroup>& exchange) {
  if (refuses_unnamed_group(exchange)) return;
  LeaveGroup::Response& response = exchange.response;
  if (!exchange.since(3)) exchange.request.members = {{exchange.request.member}};
  for (const LeaveGroup::Member& member : exchange.request.members)
    response.members.push_back({member.id, member.instance});
  for (LeaveGroup::Outcome& outcome : response.members) {
    exchange.ask(LeaveGroupRequest{credentials_of(exchange, exchange.request.group, outcome.id,
                                                  outcome.instance)},
                 [&](const LeaveGroupResponse& reply) {
                   const bool is_members = exchange.since(3) && !is_retriable(reply.error);
                   (is_members ? outcome.error : response.error) = reply.error;
                 });
  }
}

}  // namespace highwater::wire
