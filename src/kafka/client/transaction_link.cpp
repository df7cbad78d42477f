#include "kafka/client/transaction_link.hpp"

#include "kafka/client/coordinator_link.hpp"

namespace highwater::client {

namespace {

// The transaction before has usually only its markers left to write.
constexpr Duration opening_backoff = 20ms;

}  // namespace

// Sender.maybeSendAndPollTransactionalRequest
bool TransactionLink::send(Context& context, NetworkClient& network, Message&& request) {
  const auto* offsets = std::get_if<TxnOffsetCommitRequest>(&request);
  is_for_group_ = offsets != nullptr;
  if (coordinator() && network.is_backing_off(Peer{*coordinator()}, context.now())) {
    coordinator().reset();
    not_before_ = from_now(context, backoff_);
  }
  if (context.now() < not_before_) {
    network.wake_by(context, not_before_);
    return false;
  }
  const std::optional<Peer> peer =
      coordinator() ? Peer{*coordinator()} : network.least_loaded(context);
  if (!peer || !network.ready(context, *peer)) return false;
  if (!coordinator())
    request =
        is_for_group_ ? FindCoordinatorRequest{offsets->from.group} : FindCoordinatorRequest{id_};
  network.send(context, *peer, std::move(request), 0);
  is_busy_ = true;
  return coordinator().has_value();
}

std::optional<Error> TransactionLink::note(Context& context, NetworkClient& network,
                                           const Reply& reply, bool opens_transaction) {
  is_busy_ = false;
  const Error error = error_of(reply);
  const bool is_routine = error == Error::none || error == Error::concurrent_transactions;
  if (!is_routine) context.observe(ClientSawError{.error = error, .broker = reply.broker});
  if (is_retriable(error)) {
    if (reply.response == nullptr || error == Error::not_coordinator ||
        error == Error::coordinator_not_available)
      coordinator().reset();
    not_before_ = from_now(context, is_routine && opens_transaction ? opening_backoff : backoff_);
    return std::nullopt;
  }
  const auto* found = reply.as<FindCoordinatorResponse>();
  if (found == nullptr) return error;
  coordinator() = found->coordinator;
  network.metadata().note_host(found->coordinator, found->host);
  return std::nullopt;
}

}  // namespace highwater::client
