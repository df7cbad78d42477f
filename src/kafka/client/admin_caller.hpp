// An admin client as a thread of an application uses it: one call at a time, whose result it waits
// for. The operator's own is Admin.
#pragma once

#include <optional>

#include "kafka/client/admin.hpp"
#include "kafka/client/coordinator_link.hpp"

namespace highwater::client {

class AdminCaller {
 public:
  struct Result {
    std::optional<Message> response;  // none: default.api.timeout.ms has passed

    template <class Response>
    [[nodiscard]] const Response* as() const {
      return response ? std::get_if<Response>(&*response) : nullptr;
    }
  };

  explicit AdminCaller(const AdminSetup& setup)
      : settings_(setup.settings), network_(settings_.client, setup.bootstrap, {}, 1) {}

  [[nodiscard]] bool is_busy() const { return request_.has_value(); }
  // To any broker, or to the coordinator of the group.
  void call(const Context& context, Message request, std::optional<GroupId> group = {});
  // Call it after each input, until it returns something.
  std::optional<Result> await(Context& context);

  void handle(Context& context, const Input& input);
  void hang_up(Context& context) { network_.close_all(context); }

 private:
  void try_send(Context& context);
  void on_reply(Context& context, const Reply& reply);

  AdminSettings settings_;
  NetworkClient network_;
  std::optional<Message> request_;
  std::optional<GroupId> group_;
  std::optional<BrokerId> coordinator_;
  std::optional<Message> response_;
  bool in_flight_ = false;
  Instant deadline_;
  Instant not_before_;
  std::int64_t tries_ = 0;
};

}  // namespace highwater::client
