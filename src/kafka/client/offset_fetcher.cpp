#include "kafka/client/offset_fetcher.hpp"

#include <algorithm>
#include <utility>

namespace highwater::client {
namespace {

// kafka-go's ReadBackoffMax
constexpr Duration regrowth_wait = 1s;

// Null unless the reply is a Response with so many partitions.
template <class Response>
const Response::Partition* answer_in(const Reply& reply, std::size_t index) {
  const auto* response = reply.as<Response>();
  if (response == nullptr || index >= response->partitions.size()) return nullptr;
  return &response->partitions[index];
}

// It needs no watching where the attempt to connect ends no later, as it does by default.
std::optional<Duration> unsent_timeout(const ConnectionSettings& settings) {
  if (settings.request_timeout >= settings.connection_setup_timeout_max) return std::nullopt;
  return settings.request_timeout;
}

ListOffsetsRequest::Which end_of(const ConsumerSettings& settings) {
  return settings.reads_committed ? ListOffsetsRequest::Which::last_stable
                                  : ListOffsetsRequest::Which::latest;
}

}  // namespace

OffsetFetcher::OffsetFetcher(const ConsumerSettings& settings)
    : retry_backoff_(settings.client.retry_backoff),
      unsent_timeout_(unsent_timeout(settings.client.connection)),
      end_offsets_timeout_(settings.client.rules.end_offsets_outlast_request
                               ? settings.api_timeout
                               : settings.client.connection.request_timeout),
      reset_to_(settings.auto_offset_reset == OffsetReset::earliest
                    ? ListOffsetsRequest::Which::earliest
                    : end_of(settings)) {}

void OffsetFetcher::poll(Context& context, NetworkClient& network, Subscription& subscription) {
  for (const Ticket ticket : subscription.take_tickets()) {
    const bool pauses = subscription.keeps_position(ticket.slot);
    waiting_.push_back({ticket, context.now() + (pauses ? regrowth_wait : Duration{})});
    look_again_at_ = context.now();
  }
  Metadata& metadata = network.metadata();
  if (look_again_at_ <= context.now() || metadata.version() != metadata_version_) {
    ask_about_waiting(context, metadata, subscription);
  }
  if (!questions_.empty()) send_questions(context, network);
  network.wake_by(context, look_again_at_);
}

void OffsetFetcher::ask_about_waiting(const Context& context, Metadata& metadata,
                                      const Subscription& subscription) {
  metadata_version_ = metadata.version();
  look_again_at_ = never;
  for (const Waiting& waiting : std::exchange(waiting_, {})) {
    const Ticket ticket = waiting.ticket;
    if (!subscription.is_current(ticket)) continue;
    const Subscription::Partition& partition = subscription[ticket.slot];
    const bool resets = partition.state == Subscription::State::awaiting_reset;
    const std::optional<Leader> leader = resets ? metadata.leader(ticket.slot) : partition.leader;
    if (context.now() < waiting.not_before) {
      look_again_at_ = std::min(look_again_at_, waiting.not_before);
      waiting_.push_back(waiting);
    } else if (!leader) {
      metadata.request_prompt_update();
      waiting_.push_back(waiting);
    } else if (resets) {
      add_to_question<ListOffsetsRequest>(context, leader->broker, Purpose::reset, ticket)
          .partitions.push_back({partition.id, leader->known_epoch(),
                                 subscription.keeps_position(ticket.slot)
                                     ? ListOffsetsRequest::Which::earliest
                                     : reset_to_});
    } else {
      add_to_question<OffsetsForLeaderEpochRequest>(context, leader->broker, Purpose::validation,
                                                    ticket)
          .partitions.push_back(
              {partition.id, leader->known_epoch(), partition.epoch.value_or(LeaderEpoch{})});
    }
  }
}

// --- End offsets

void OffsetFetcher::ask_for_end_offsets(const Context& context, const Subscription& subscription) {
  EndOffsetsCall::Slots assigned;
  for (Slot slot{}; slot < subscription.partitions().end_slot(); slot = next(slot)) {
    if (subscription[slot].state != Subscription::State::unassigned) assigned.insert(slot);
  }
  end_offsets_.emplace(std::move(assigned), from_now(context, end_offsets_timeout_));
}

bool OffsetFetcher::await_end_offsets(Context& context, NetworkClient& network) {
  if (!end_offsets_ || end_offsets_->is_over(context.now())) {
    end_offsets_.reset();
    return true;
  }
  network.wake_by(context, end_offsets_->deadline());
  network.refresh_metadata(context);
  if (end_offsets_->is_round_due(network.metadata())) begin_round(context, network, *end_offsets_);
  send_questions(context, network);
  network.refresh_metadata(context);  // which the round may have asked for
  return false;
}

// OffsetFetcher.groupListOffsetRequests leaves out a partition whose leader cannot be asked.
void OffsetFetcher::begin_round(const Context& context, NetworkClient& network,
                                EndOffsetsCall& call) {
  Metadata& metadata = network.metadata();
  const Token first = next_token_;
  for (const Slot slot : call.remaining()) {
    const std::optional<Leader> leader = metadata.leader(slot);
    if (!leader) {
      metadata.request_prompt_update();
    } else if (!network.is_backing_off(Peer{leader->broker}, context.now())) {
      add_to_question<ListOffsetsRequest>(context, leader->broker, Purpose::end_offsets, {slot},
                                          first)
          .partitions.push_back({metadata.id_of(slot), leader->known_epoch()});
    }
  }
  boost::container::flat_set<Token> requests;
  for (Token token = first; token != next_token_; ++token) requests.insert(token);
  call.begin_round(std::move(requests), metadata);
}

void OffsetFetcher::on_end_offsets(Context& context, const Reply& reply, const Question& question,
                                   Metadata& metadata) {
  EndOffsetsCall::Slots answered;
  for (std::size_t index = 0; index < question.tickets.size(); ++index) {
    const auto* listed = answer_in<ListOffsetsResponse>(reply, index);
    if (listed == nullptr) continue;
    if (listed->error == Error::none) {
      answered.insert(question.tickets[index].slot);
      ends_[listed->partition] = listed->offset;
    } else {
      context.observe(ClientSawError{listed->error, listed->partition, reply.broker});
    }
  }
  if (end_offsets_) end_offsets_->on_answer(reply.token, answered, metadata);
}

// --- Requests

template <class Request>
Request& OffsetFetcher::add_to_question(const Context& context, BrokerId broker, Purpose purpose,
                                        Ticket ticket, Token oldest) {
  for (auto& [token, question] : questions_) {
    if (token >= oldest && question.unsent && question.broker == broker &&
        question.purpose == purpose) {
      question.tickets.push_back(ticket);
      return std::get<Request>(*question.unsent);
    }
  }
  Question& question = questions_[next_token_++];
  question = {broker, purpose, {ticket}};
  if (unsent_timeout_) question.unsent_expires = from_now(context, *unsent_timeout_);
  return std::get<Request>(question.unsent.emplace(Request{}));
}

// ConsumerNetworkClient holds a request while it connects, for up to request.timeout.ms, and fails
// it if the connection fails.
void OffsetFetcher::send_questions(Context& context, NetworkClient& network) {
  for (auto entry = questions_.begin(); entry != questions_.end();) {
    auto& [token, question] = *entry;
    const Peer peer{question.broker};
    if (!question.unsent) {
      // It is in flight.
    } else if (network.ready(context, peer)) {
      network.send(context, peer, std::move(*question.unsent), token);
      question.unsent.reset();
    } else if (network.is_backing_off(peer, context.now()) ||
               question.unsent_expires <= context.now()) {
      on_failure(context, token, question, network.metadata());
      entry = questions_.erase(entry);
      continue;
    } else {
      network.wake_by(context, question.unsent_expires);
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
    on_failure(context, reply.token, question, metadata);
    return;
  }
  if (question.purpose == Purpose::end_offsets) {
    on_end_offsets(context, reply, question, metadata);
    return;
  }

  for (std::size_t index = 0; index < question.tickets.size(); ++index) {
    const Ticket ticket = question.tickets[index];
    const bool awaited = subscription.is_current(ticket) && !subscription.has_thrown();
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
    if (error == Error::none) continue;
    if (error) context.observe(ClientSawError{*error, metadata.id_of(ticket.slot), reply.broker});
    retry(context, ticket, metadata);
  }
}

void OffsetFetcher::on_failure(Context& context, Token token, const Question& question,
                               Metadata& metadata) {
  if (question.purpose != Purpose::end_offsets) {
    for (const Ticket ticket : question.tickets) retry(context, ticket, metadata);
  } else if (end_offsets_) {
    end_offsets_->on_failure(token, metadata);
  }
}

void OffsetFetcher::retry(Context& context, Ticket ticket, Metadata& metadata) {
  metadata.request_update();
  waiting_.push_back({ticket, from_now(context, retry_backoff_)});
  look_again_at_ = std::min(look_again_at_, waiting_.back().not_before);
}

}  // namespace highwater::client
