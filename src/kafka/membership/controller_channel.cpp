#include "kafka/membership/controller_channel.hpp"

#include <algorithm>
#include <utility>

namespace highwater::membership {
namespace {

constexpr Duration search_interval = 100ms;  // NodeToControllerRequestThread.doWork

// NodeToControllerChannelManagerImpl.buildNetworkClient
ConnectionSettings channel_connections(const ServerSettings& settings, Duration retry_timeout) {
  ConnectionSettings connection = settings.connection;
  connection.request_timeout =
      std::min(settings.zookeeper.controller_socket_timeout, retry_timeout);
  connection.reconnect_backoff = 50ms;
  connection.reconnect_backoff_max = 50ms;
  return connection;
}

// Kafka looks in the response's error counts, which include each partition's.
bool says_not_controller(const Message& message) {
  const auto refuses = [](const auto& part) { return part.error == Error::not_controller; };
  if (const auto* altered = std::get_if<AlterPartitionResponse>(&message)) {
    return refuses(*altered) || std::ranges::any_of(altered->partitions, refuses);
  }
  return error_in(message) == Error::not_controller;
}

}  // namespace

ControllerChannel::ControllerChannel(const MemberSetup& setup, Duration retry_timeout, Tag tag)
    : retry_timeout_(nonzero(retry_timeout)),
      search_tag_{tag.owner, tag.kind, tag.lane, std::numeric_limits<std::uint32_t>::max()},
      client_({}, channel_connections(*setup.settings, retry_timeout), tag) {}

void ControllerChannel::send(Context& context, Message request, Tag token,
                             std::optional<NodeId> leader) {
  if (closed_) return;
  queue_.push_back({std::move(request), token, context.now() + retry_timeout_});
  advance(context, leader);
}

void ControllerChannel::handle(Context& context, const Input& input, std::optional<NodeId> leader) {
  if (closed_) return;
  if (input.tag == search_tag_) {
    search_alarm_.rings(context, search_tag_);
  } else {
    client_.handle(context, input);
    while (!client_.answers().empty()) on_answer(context, client_.answers().pop_front());
  }
  // Only here, so that no reply arises from within send().
  while (!in_flight_ && !queue_.empty() && queue_.front().expires <= context.now()) {
    replies_.push_back({queue_.pop_front().token, std::nullopt});
  }
  advance(context, leader);
}

void ControllerChannel::close(Context& context) {
  closed_ = true;
  client_.close(context);
  queue_.clear();
  replies_.clear();
}

void ControllerChannel::on_answer(Context& context, Answer answer) {
  in_flight_ = false;
  if (answer.response && !says_not_controller(*answer.response)) {
    replies_.push_back({queue_.pop_front().token, std::move(answer.response)});
    return;
  }
  if (answer.response) client_.disconnect(context, answer.peer);
  controller_.reset();
}

void ControllerChannel::advance(Context& context, std::optional<NodeId> leader) {
  if (!controller_ && leader) controller_ = client_.index_of(*leader);
  if (in_flight_ || queue_.empty()) return;
  if (controller_) {
    in_flight_ = true;
    client_.send(context, *controller_, Message{queue_.front().request});
  } else if (!search_alarm_.is_set()) {
    search_alarm_.set(context, context.now() + search_interval, search_tag_);
  }
}

}  // namespace highwater::membership
