#include "run/event_log.hpp"

namespace highwater::cluster {
namespace {

// Errors of one kind that come closer together than this are one happening. It is a little more
// than the default request timeout.
constexpr Duration longest_gap_in_a_run = 32s;

// Where epochs have been used twice, a follower can truncate and fetch the same records for ever.
constexpr Duration longest_gap_in_a_loop = 100ms;

bool is_worth_telling(const NodeInfo& seen_by, Error error) {
  return seen_by.is_client() || (seen_by.has_name() && error != Error::producer_closed);
}

template <class Observed>
bool is_notable(const Observed& fact) {
  if constexpr (std::is_same_v<Observed, ProcessStarted>) {
    return fact.by_supervisor;
  } else if constexpr (std::is_same_v<Observed, TransactionChanged>) {
    const bool is_prepared = fact.state == TransactionState::prepare_commit ||
                             fact.state == TransactionState::prepare_abort;
    return fact.cause != TransactionChanged::Cause::request &&
           (is_prepared || fact.state == TransactionState::dead);
  } else if constexpr (std::is_same_v<Observed, PositionMoved>) {
    return fact.cause != PositionMoved::Cause::first_position &&
           fact.cause != PositionMoved::Cause::committed;
  } else {
    return is_one_of<Observed, StepPlayed, AdminFinished, GroupEvent, MirrorEvent, ServerChanged,
                     DirectoryFailed, ClientThrottled, OffsetsChanged, RaftThreadDied>;
  }
}

}  // namespace

EventLog::EventLog(const Layout& layout) : histories_(layout.partition_count()) {
  for (const SiteId site : layout.sites()) {
    const MetadataImage& first = *layout.metadata(site);
    sites_.push_back({{.brokers = first.brokers}, layout.first_active_controller(site)});
    first.for_each_partition([&](PartitionId id, const PartitionState&) {
      histories_[raw(id)] = {{.state = first.partitions[raw(id)]}};
    });
  }
}

void EventLog::note(const Observation& observation, const Layout& layout) {
  const auto keep = [&] { add({observation.at, observation.node, observation.fact}); };
  std::visit(
      Overloaded{
          [&](const MetadataCommitted& fact) { note_metadata(observation, fact.entry); },
          [&](const ClientSawError& fact) {
            if (is_worth_telling(layout.node(observation.node), fact.error))
              note_repeating(observation, fact.error);
          },
          [&](const LogCut& cut) { note_cut(observation, cut); },
          [&](const IsrProposed& fact) {
            shrinking_by_message_lag_.erase(fact.partition);
            if (fact.by_message_lag) shrinking_by_message_lag_.insert(fact.partition);
          },
          [&](const VersionRefused&) { note_repeating(observation, Error::unsupported_version); },
          [&](const TransactionEnded& ended) {
            if (ended.error != Error::none) note_repeating(observation, Error::transaction_aborted);
          },
          [&](const LogCleaned& cleaned) {
            if (cleaned.removed > 0 &&
                cleaned_.emplace(observation.node, cleaned.partition, cleaned.tombstones > 0)
                    .second)
              keep();
          },
          [&](const ProducerEpochBumped&) { note_repeating(observation, Error::none); },
          [&](const ControllerActivated& fact) {
            // In ZooKeeper mode one that has been deposed meanwhile can be the later to finish
            // loading.
            Site& site = sites_[raw(observation.site)];
            if (fact.image || fact.epoch >= site.controller_epoch) {
              site.active_controller = observation.node;
              site.controller_epoch = fact.epoch;
            }

            has_led_.insert(observation.node);
            if (observation.at == time_zero) return;
            add({observation.at, observation.node, Fact{ControllerActivated{fact.epoch}}});
          },
          [&](const ProcessEnded& fact) {
            has_led_.erase(observation.node);
            const bool is_told_by_step = fact.reason == ExitReason::power_cut ||
                                         (fact.reason == ExitReason::killed && !is_settling_);
            if (!is_told_by_step) keep();
          },
          [&](const SettlingBegan&) {
            is_settling_ = true;
            keep();
          },
          // A leader that died comes back as resigned, which is no news.
          [&](const QuorumRoleChanged& fact) {
            const bool resigns =
                fact.role == QuorumRole::resigned && has_led_.contains(observation.node);
            if (layout.node(observation.node).zookeeper ? observation.at > time_zero : resigns)
              keep();
          },
          [&](const auto& fact) {
            if (is_notable(fact)) keep();
          },
      },
      observation.fact);
}

void EventLog::note_metadata(const Observation& observation, const MetadataEntry& entry) {
  const auto add_record = [&](const auto& record) {
    add({observation.at, observation.node, record});
  };
  MetadataImage& brokers = sites_[raw(observation.site)].brokers;
  // The change to a broker is the cause of those to its partitions, though Kafka writes it last.
  // Kafka also fences a broker that is already fenced, and registers a retry twice: no news.
  for (const MetadataRecord& record : entry.all_records()) {
    if (const auto* registered = std::get_if<RegisterBrokerRecord>(&record)) {
      const BrokerRegistration* known = brokers.find(registered->registration.id);
      if (known == nullptr || known->epoch != registered->registration.epoch)
        add_record(*registered);
    } else if (const auto* changed = std::get_if<BrokerChangeRecord>(&record)) {
      const BrokerRegistration* known = brokers.find(changed->broker);
      const bool unfences = changed->change == BrokerChangeRecord::Change::unfenced;
      if (known == nullptr || known->fenced == unfences ||
          changed->change == BrokerChangeRecord::Change::unregistered)
        add_record(*changed);
    }
    if (!std::holds_alternative<PartitionRecord>(record)) brokers.apply(record);
  }
  entry.for_each<PartitionRecord>(
      [&](const PartitionRecord& changed) { note_change(observation, changed); });
  entry.for_each<RemoveTopicRecord>([&](const RemoveTopicRecord& removed) {
    std::int32_t index = 0;
    for (const PartitionId id : removed.topic->partitions)
      note_change(observation,
                  {id,
                   std::make_shared<const PartitionState>(PartitionState{removed.id, index++}),
                   {ChangeReason::Trigger::deleted}});
  });
}

void EventLog::note_replacement(const Observation& observation,
                                const observer::Observer& observer) {
  using enum ChangeReason::Trigger;
  const MetadataImage& metadata = observer.metadata();
  sites_[raw(observation.site)].brokers.brokers = metadata.brokers;
  sites_[raw(observation.site)].controller_epoch = {};
  metadata.for_each_partition([&](PartitionId id, const PartitionState& state) {
    const std::vector<Change>& known = histories_[raw(id)];
    if (!known.empty() && *known.back().state == state) return;
    note_change(observation, {id,
                              metadata.partitions[raw(id)],
                              {observer.forgotten().contains(id) ? forgotten : metadata_lost}});
  });
}

void EventLog::note_change(const Observation& observation, const PartitionRecord& record) {
  std::vector<Change>& history = histories_[raw(record.partition)];
  const bool is_new = history.empty() ||
                      history.back().reason.trigger == ChangeReason::Trigger::forgotten ||
                      history.back().reason.trigger == ChangeReason::Trigger::deleted;
  add({observation.at, observation.node,
       audit::PartitionChanged{
           is_new ? std::make_shared<const PartitionState>() : history.back().state, record,
           shrinking_by_message_lag_.contains(record.partition)}});
  history.push_back({observation.at, record.state, record.reason});
}

void EventLog::note_repeating(const Observation& observation, Error error) {
  const auto [run, is_first] = latest_run_.try_emplace({observation.node, error});
  if (!is_first && observation.at - happenings_[run->second].until <= longest_gap_in_a_run) {
    ++happenings_[run->second].count;
    happenings_[run->second].until = observation.at;
    return;
  }
  run->second = happenings_.size();
  add({observation.at, observation.node, observation.fact});
}

void EventLog::note_cut(const Observation& observation, const LogCut& cut) {
  const auto [latest, is_first] = latest_cut_.try_emplace({observation.node, cut.partition});
  if (!is_first) {
    Happening& before = happenings_[latest->second];
    const LogCut& same = *audit::fact_in<LogCut>(before.moment);
    if (same.cause == cut.cause && same.to == cut.to &&
        observation.at - before.until <= longest_gap_in_a_loop) {
      ++before.count;
      before.until = observation.at;
      return;
    }
  }
  latest->second = happenings_.size();
  add({observation.at, observation.node, observation.fact});
}

void EventLog::add(audit::Moment moment) {
  const Instant at = moment.at;
  happenings_.push_back({.moment = std::move(moment), .until = at});
}

}  // namespace highwater::cluster
