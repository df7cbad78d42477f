#include "kafka/client/offset_fetcher.hpp"

#include <algorithm>
#include <utility>

namespace highwater::client {
namespace {

// Null unless the reply is a Response with so many partitions.
template <class Response>
const Response::Partition* answer_in(const Reply& reply, std::size_t index) {
  const auto* response = reply.as<Response>();
  if (response == nullptr || index >= response->partitions.size()) return nullptr;
  return &response->partitions[index];
}

}  // namespace

OffsetFetcher::OffsetFetcher(const ConsumerSettings& settings)
    : retry_backoff_(settings.client.retry_backoff),
      reset_to_(settings.auto_offset_reset == OffsetReset::earliest
                    ? ListOffsetsRequest::Which::earliest
                    : ListOffsetsRequest::Which::latest) {}

void OffsetFetcher::poll(Context& context, NetworkClient& network, Subscription& subscription) {
  for (const Ticket ticket : subscription.take_tickets()) {
    waiting_.push_back({ticket, context.now()});
    look_again_at_ = context.now();
  }
  Metadata& metadata = network.metadata();
  if (look_again_at_ <= context.now() || metadata.version() != metadata_version_) {
    ask_about_waiting(context.now(), metadata, subscription);
  }
  if (!questions_.empty()) send_questions(context, network);
  network.wake_by(context, look_again_at_);
}

void OffsetFetcher::ask_about_waiting(Instant now, Metadata& metadata,
                                      const Subscription& subscription) {
  metadata_version_ = metadata.version();
  look_again_at_ = never;
  for (const Waiting& waiting : std::exchange(waiting_, {})) {
    const Ticket ticket = waiting.ticket;
    if (!waiting.for_end_offset && !subscription.is_current(ticket)) continue;
    const Subscription::Partition& partition = subscription[ticket.slot];
    const bool resets = partition.state == Subscription::State::awaiting_reset;
    const std::optional<Leader> leader =
        resets || waiting.for_end_offset ? metadata.leader(ticket.slot) : partition.leader;
    if (now < waiting.not_before) {
      look_again_at_ = std::min(look_again_at_, waiting.not_before);
      waiting_.push_back(waiting);
    } else if (!leader) {
      metadata.request_prompt_update();
      waiting_.push_back(waiting);
    } else if (waiting.for_end_offset) {
      add_to_question<ListOffsetsRequest>(leader->broker, Purpose::end_offsets, ticket)
          .partitions.push_back({partition.id, leader->known_epoch()});
    } else if (resets) {
      add_to_question<ListOffsetsRequest>(leader->broker, Purpose::reset, ticket)
          .partitions.push_back({partition.id, leader->known_epoch(), reset_to_});
    } else {
      add_to_question<OffsetsForLeaderEpochRequest>(leader->broker, Purpose::validation, ticket)
          .partitions.push_back(
              {partition.id, leader->known_epoch(), partition.epoch.value_or(LeaderEpoch{})});
    }
  }
}

void OffsetFetcher::ask_for_end_offsets(Instant now, const Metadata& metadata) {
  for (Slot slot{}; slot < metadata.end_slot(); slot = next(slot)) {
    if (end_offsets_awaited_.insert(slot).second) waiting_.push_back({{slot}, now, true});
  }
  look_again_at_ = now;
}

template <class Request>
Request& OffsetFetcher::add_to_question(BrokerId broker, Purpose purpose, Ticket ticket) {
  for (auto& [token, question] : questions_) {
    if (question.unsent && question.broker == broker && question.purpose == purpose) {
      question.tickets.push_back(ticket);
      return std::get<Request>(*question.unsent);
    }
  }
  Question& question = questions_[next_token_++];
  question = {broker, purpose, {ticket}};
  return std::get<Request>(question.unsent.emplace(Request{}));
}

// ConsumerNetworkClient holds a request while it connects, and fails it if that fails.
void OffsetFetcher::send_questions(Context& context, NetworkClient& network) {
  for (auto entry = questions_.begin(); entry != questions_.end();) {
    auto& [token, question] = *entry;
    const Peer peer{question.broker};
    if (question.unsent && network.ready(context, peer)) {
      network.send(context, peer, std::move(*question.unsent), token);
      question.unsent.reset();
    } else if (question.unsent && network.is_backing_off(peer, context.now())) {
      for (const Ticket ticket : question.tickets) {
        retry(context, question.purpose, ticket, network.metadata());
      }
      entry = questions_.erase(entry);
      continue;
    }
    ++entry;
  }
}

void OffsetFetcher::on_reply(Context& context, const Reply& reply, Metadata& metadata,
                             Subscription& subscription) {
  const Question question = std::move(questions_.at(reply.token));
  questions_.erase(reply.token);
  if (reply.error != Error::none) {
    context.observe(ClientSawError{.error = reply.error, .broker = reply.broker});
  }

  for (std::size_t index = 0; index < question.tickets.size(); ++index) {
    const Ticket ticket = question.tickets[index];
    const bool awaited = question.purpose != Purpose::end_offsets &&
                         subscription.is_current(ticket) && !subscription.has_thrown();
    std::optional<Error> error;
    if (const auto* listed = answer_in<ListOffsetsResponse>(reply, index)) {
      error = listed->error;
      if (awaited && error == Error::none) {
        subscription.complete_reset(context, ticket.slot, listed->offset,
                                    metadata.leader(ticket.slot));
      }
    } else if (const auto* ended = answer_in<OffsetsForLeaderEpochResponse>(reply, index)) {
      error = ended->error;
      if (awaited && error == Error::none) {
        subscription.complete_validation(context, ticket.slot, ended->end);
      }
    }
    if (error == Error::none) {
      if (question.purpose == Purpose::end_offsets) end_offsets_awaited_.erase(ticket.slot);
      continue;
    }
    if (error) context.observe(ClientSawError{*error, metadata.id_of(ticket.slot), reply.broker});
    retry(context, question.purpose, ticket, metadata);
  }
}

void OffsetFetcher::retry(Context& context, Purpose purpose, Ticket ticket, Metadata& metadata) {
  metadata.request_update();
  waiting_.push_back({ticket, from_now(context, retry_backoff_), purpose == Purpose::end_offsets});
  look_again_at_ = std::min(look_again_at_, waiting_.back().not_before);
}

}  // namespace highwater::client
