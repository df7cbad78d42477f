#include "kafka/client/committer.hpp"

namespace highwater::client {

// The positions are those after the previous poll. By the next, its records have been processed.
void Committer::auto_commit_if_due(const GroupTurn& turn, const Standing& standing) {
  if (!turn.settings().auto_commit) return;
  if (auto_commit_at_ <= turn.now() || auto_commit_at_ >= never) {
    CommittedOffsets offsets = turn.subscription.positions();
    if (!offsets.empty() && standing.refusal == Error::none)
      send(turn, standing.credentials, std::move(offsets));
    restart_interval(turn);
  }
  turn.wakeup.by(turn.context, auto_commit_at_);
}

Token Committer::send(const GroupTurn& turn, const Credentials& from, CommittedOffsets offsets) {
  in_flight_.push_back(
      {from, turn.setup.settings.client.rules.commits_unchanged ? CommittedOffsets{} : offsets});
  turn.link.send(OffsetCommitRequest{from, std::move(offsets)}, next_token_);
  return next_token_++;
}

std::optional<Error> Committer::commit_and_wait(const GroupTurn& turn, const Standing& standing,
                                                Duration patience) {
  if (!wait_) wait_ = Wait{from_now(turn.context, patience), turn.subscription.positions()};
  const std::optional<Error> outcome = try_commit(turn, standing);
  if (outcome) wait_.reset();
  return outcome;
}

std::optional<Error> Committer::try_commit(const GroupTurn& turn, const Standing& standing) {
  if (wait_->outcome) return wait_->outcome;
  if (turn.has_come(wait_->deadline)) return Error::request_timed_out;
  if (wait_->sent || !turn.has_come(wait_->retry_at)) return std::nullopt;
  // The application's commit is of the offsets that it began with. An automatic one takes the
  // latest.
  if (turn.settings().auto_commit) wait_->offsets = turn.subscription.positions();
  if (wait_->offsets.empty()) return Error::none;
  if (!turn.link.is_known()) return std::nullopt;
  if (standing.refusal != Error::none) return standing.refusal;
  wait_->sent = send(turn, standing.credentials, wait_->offsets);
  return std::nullopt;
}

void Committer::on_committed(const GroupTurn& turn, Token token, Error error) {
  const InFlight commit = in_flight_.pop_front();
  if (error == Error::none) turn.subscription.note_stored(turn.network.metadata(), commit.offsets);
  // Under KIP-848 the commit before a revocation is tried again with the member's new epoch.
  const bool retries =
      is_retriable(error) || (error == Error::stale_member_epoch && turn.settings().auto_commit);
  if (!wait_ || wait_->sent != token) {
    if (is_retriable(error) && turn.settings().auto_commit)
      auto_commit_at_ = turn.after_retry_backoff(0);
  } else if (turn.setup.settings.habits.commits_within_generation && error != Error::none) {
    retry_within_generation(turn, error);
  } else if (retries) {
    wait_->sent.reset();
    wait_->retry_at = turn.after_retry_backoff(wait_->attempts++);
  } else {
    wait_->outcome = error == Error::stale_member_epoch ? Error::commit_failed : error;
  }
}

// kafka-go's commitOffsetsWithRetry
void Committer::retry_within_generation(const GroupTurn& turn, Error error) {
  constexpr std::int64_t most_attempts = 3;
  const std::int64_t attempts = ++wait_->attempts;
  if (attempts == most_attempts || ends_generation(error)) {
    wait_->outcome = error;
  } else {
    wait_->sent.reset();
    wait_->retry_at = from_now(turn.context, Duration{100ms} * attempts * attempts);
  }
}

void Committer::look_up_positions(const GroupTurn& turn, const Credentials& from) {
  if (!looking_up_.empty() || !turn.link.is_known()) return;
  std::vector<Subscription::Ticket> tickets = turn.subscription.awaiting_commits();
  if (tickets.empty() || !turn.has_come(look_up_at_)) return;
  OffsetFetchRequest request{
      .from = from, .requires_stable = turn.setup.settings.client.rules.fences_by_generation};
  for (const Subscription::Ticket ticket : tickets)
    request.partitions.push_back(turn.subscription[ticket.slot].id);
  turn.link.send(std::move(request));
  looking_up_ = std::move(tickets);
}

void Committer::on_positions(const GroupTurn& turn, const Reply& reply) {
  const std::vector<Subscription::Ticket> tickets = std::exchange(looking_up_, {});
  if (error_of(reply) != Error::none) {
    look_up_at_ = turn.after_retry_backoff(failed_lookups_++);
    return;
  }
  failed_lookups_ = 0;
  const CommittedOffsets& committed = reply.as<OffsetFetchResponse>()->partitions;
  for (const Subscription::Ticket ticket : tickets) {
    if (!turn.subscription.is_current(ticket)) continue;
    const auto entry = committed.find(turn.subscription[ticket.slot].id);
    turn.subscription.complete_commit_lookup(turn.context, turn.network.metadata(), ticket.slot,
                                             entry != committed.end() ? &entry->second : nullptr);
  }
}

}  // namespace highwater::client
