// The members of groups under KIP-848.
#include "wire/handlers/handlers.hpp"
#include "wire/topic_pattern.hpp"

namespace highwater::wire {
namespace {

bool is_blank(const MaybeText& text) {
  return text && trimmed(*text).empty();
}

bool names_subscription(const ConsumerGroupHeartbeat::Request& asked) {
  return asked.topics || asked.regex;
}

// GroupCoordinatorService.throwIfConsumerGroupHeartbeatRequestIsInvalid
std::optional<Text> why_malformed(const Served<ConsumerGroupHeartbeat>& exchange) {
  const ConsumerGroupHeartbeat::Request& asked = exchange.request;
  const bool joins = asked.epoch == joining_epoch;
  if (is_blank(asked.member) && (exchange.since(1) || !joins)) return "The member has no id.";
  if (is_blank(asked.group) || is_blank(asked.instance) || is_blank(asked.rack))
    return "The id of a group, an instance or a rack is empty.";
  if (asked.epoch < (asked.instance ? static_leaving_epoch : leaving_epoch))
    return "A member epoch below -1 must be -2, and come with an instance id.";
  if (joins && (asked.rebalance_timeout_ms == -1 || !names_subscription(asked) || !asked.owned ||
                !asked.owned->empty()))
    return "Joining takes a rebalance timeout, a subscription and an empty list of partitions.";
  return std::nullopt;
}

std::optional<Refusal> check_heartbeat(const Served<ConsumerGroupHeartbeat>& exchange) {
  const ConsumerGroupHeartbeat::Request& asked = exchange.request;
  if (auto why = why_malformed(exchange)) return Refusal{Error::invalid_request, *why};
  if (asked.assignor && asked.assignor != "uniform" && asked.assignor != "range")
    return Refusal{Error::unsupported_assignor, "Supported assignors: uniform, range."};
  if (auto why = asked.regex ? why_invalid_pattern(*asked.regex) : std::nullopt)
    return Refusal{Error::invalid_regular_expression, "The pattern is not valid in RE2: " + *why};
  return std::nullopt;
}

// A coordinator knows only lists of topics, so a pattern is matched anew for each heartbeat.
TopicList topics_wanted(ServedCluster& cluster, const GroupWords::Standing& standing) {
  std::vector<Text> names = topics_matching(standing.pattern, cluster.metadata());
  names.insert(names.end(), standing.topics.begin(), standing.topics.end());
  return subscription_to(cluster.roster, names);
}

// A simulated member repeats everything, and a real one only what has changed.
void update_standing(Served<ConsumerGroupHeartbeat>& exchange, Credentials from,
                     GroupWords::Standing& standing) {
  const ConsumerGroupHeartbeat::Request& asked = exchange.request;
  if (asked.epoch == joining_epoch) standing = {};
  if (asked.topics) standing.topics = *asked.topics;
  if (asked.regex) standing.pattern = *asked.regex;
  if (asked.rack) standing.rack = asked.rack;
  ConsumerGroupHeartbeatRequest& request = standing.request;
  if (!from.instance) from.instance = request.from.instance;
  request.from = from;
  request.topics = topics_wanted(exchange.cluster, standing);
  if (asked.rebalance_timeout_ms >= 0)
    request.rebalance_timeout = time_from(asked.rebalance_timeout_ms);
  if (asked.assignor)
    request.assignor = asked.assignor == "range" ? Assignor::range : Assignor::uniform;
  request.owned = asked.owned ? std::optional{partitions_in(exchange.cluster.roster, *asked.owned)}
                              : std::nullopt;
  // One that repeats everything has missed an answer.
  if (names_subscription(asked) && asked.owned && asked.rebalance_timeout_ms >= 0)
    standing.assignment.reset();
}

bool is_same_share(const ByTopic<std::int32_t, 0>& one, const ByTopic<std::int32_t, 0>& other) {
  return std::ranges::equal(one, other, [](const auto& left, const auto& right) {
    return left.topic == right.topic && left.partitions == right.partitions;
  });
}

// A topic that has been deleted and created again is news too, since it has another id.
void answer_heartbeat(Served<ConsumerGroupHeartbeat>& exchange,
                      const ConsumerGroupHeartbeatResponse& reply, GroupWords::Standing& standing) {
  ConsumerGroupHeartbeat::Response& response = exchange.response;
  response.error = reply.error;
  if (reply.error == Error::group_id_not_found && exchange.request.epoch == joining_epoch)
    response.message = "The group has classic members. Highwater does not upgrade a live group.";
  if (reply.error != Error::none) return;
  response.epoch = reply.member_epoch;
  response.interval_ms = milliseconds_in(reply.heartbeat_interval);
  const auto share = by_topic<0>(exchange.cluster, reply.assignment);
  if (exchange.request.epoch < joining_epoch ||
      (standing.assignment && is_same_share(*standing.assignment, share)))
    return;
  exchange.cluster.words.note_assignment(exchange.session.machine, standing.request.from.group,
                                         reply.assignment);
  standing.assignment = share;
  response.assignment = {share};
}

}  // namespace

void serve(Served<ConsumerGroupHeartbeat>& exchange) {
  GroupWords& words = exchange.cluster.words;
  const ConsumerGroupHeartbeat::Request& asked = exchange.request;
  ConsumerGroupHeartbeat::Response& response = exchange.response;
  if (const std::optional<Refusal> refusal = check_heartbeat(exchange)) {
    refuse(response, refusal->error, refusal->message);
    return;
  }
  response.member = asked.member.empty() ? words.new_member_text() : asked.member;
  const Credentials from =
      credentials_of(exchange, asked.group, *response.member, asked.instance, asked.epoch);
  GroupWords::Standing& standing = words.standing_of(from.group, *from.member);
  update_standing(exchange, from, standing);
  exchange.ask(standing.request, [&](const ConsumerGroupHeartbeatResponse& reply) {
    answer_heartbeat(exchange, reply, standing);
  });
}

}  // namespace highwater::wire
