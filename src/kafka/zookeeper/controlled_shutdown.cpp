#include "kafka/zookeeper/controlled_shutdown.hpp"

namespace highwater::zookeeper {

ControlledShutdown::ControlledShutdown(const MemberSetup& setup)
    : client_({}, blocking_connections(*setup.settings),
              tag(Owner::controlled_shutdown, Kind::client)),
      backoff_(nonzero(setup.settings->zookeeper.shutdown_backoff)),
      attempts_left_(setup.settings->zookeeper.shutdown_attempts),
      stops_after_last_attempt_(setup.rules.stops_after_last_attempt) {}

bool ControlledShutdown::attempt(Context& context, const ControlledShutdownRequest& request,
                                 std::optional<NodeId> controller) {
  if (attempts_left_-- <= 0) return true;
  if (!controller) return fail(context);
  client_.send(context, client_.index_of(*controller), request);
  return false;
}

bool ControlledShutdown::handle(Context& context, const Input& input) {
  client_.handle(context, input);
  if (client_.answers().empty()) return false;
  const Answer answer = client_.answers().pop_front();
  const auto* response =
      answer.response ? &std::get<ControlledShutdownResponse>(*answer.response) : nullptr;
  return (response != nullptr && response->error == Error::none && !response->still_leads) ||
         fail(context);
}

bool ControlledShutdown::fail(Context& context) const {
  if (attempts_left_ <= 0 && stops_after_last_attempt_) return true;
  context.set_timer(context.now() + backoff_, tag(Owner::controlled_shutdown, Kind::retry));
  return false;
}

}  // namespace highwater::zookeeper
