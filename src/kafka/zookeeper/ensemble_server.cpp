// What a ZooKeeper server does in any role: log, sync and commit.
#include "kafka/zookeeper/ensemble_server.hpp"

#include <utility>

#include "kafka/zookeeper/meaning.hpp"

namespace highwater::zookeeper {

EnsembleServer::EnsembleServer(const MemberSetup& setup, EnsembleStore store)
    : servers_(setup.voters),
      tick_(setup.zookeeper_tick),
      store_(std::move(store)),
      election_(servers_),
      port_(tick_) {}

void EnsembleServer::start(Context& context) {
  Election::listen(context);
  look(context);
}

void EnsembleServer::start_established(Context& context) {
  if (!is_member(context.self())) {
    store_ = {};
    return;
  }
  const NodeId leader = servers_.back();
  Election::listen(context);
  election_.assume_settled(context, {store_.current_epoch, store_.last(), leader});
  port_.open(context);
  if (leader != context.self()) {
    follow(context, leader);
    return;
  }
  context.listen(zookeeper_quorum_port, tag(Owner::quorum, Kind::listener));
  begin_serving(context, role_.emplace<Leading>(Leading{.epoch = store_.current_epoch}));
  tick_alarm_.set(context, context.now() + tick_ / 2, tag(Owner::quorum, Kind::tick));
}

void EnsembleServer::handle(Context& context, const Input& input) {
  if (owner_of(input.tag) == Owner::zookeeper_election) {
    const std::optional<NodeId> leader = election_.handle(context, input);
    if (leader == context.self()) {
      lead(context);
    } else if (leader) {
      follow(context, *leader);
    }
  } else if (owner_of(input.tag) == Owner::zookeeper_port) {
    if (auto write = port_.handle(context, input, store_.tree)) submit(context, std::move(*write));
    if (auto* leading = std::get_if<Leading>(&role_))
      touch(context, *leading, port_.take_touched());
  } else if (input.cause == Cause::accepted && !std::holds_alternative<Leading>(role_)) {
    context.close(input.connection);  // the kernel took it while this server still led
  } else if (input.cause == Cause::disk_done) {
    if (input.tag.index == term_) on_synced(context);
  } else {
    // An alarm must hear of each of its timers, whatever the role is by then.
    const Kind kind{input.tag.kind};
    if (kind == Kind::tick && !tick_alarm_.rings(context, input.tag)) return;
    if (kind == Kind::timeout && !timeout_alarm_.rings(context, input.tag)) return;
    if (kind == Kind::expiry && !expiry_alarm_.rings(context, input.tag)) return;
    std::visit(Overloaded{[](Looking&) {}, [&](auto& role) { handle_as(context, role, input); }},
               role_);
  }
}

void EnsembleServer::look(Context& context) {
  if (const auto* leading = std::get_if<Leading>(&role_)) {
    context.stop_listening(zookeeper_quorum_port);
    for (const Learner& learner : leading->learners) context.close(learner.connection);
    if (leading->stage == Stage::in_sync)
      context.observe(QuorumRoleChanged{QuorumRole::resigned, leading->epoch});
  } else if (const auto* following = std::get_if<Following>(&role_)) {
    context.close(following->connection);
  }
  role_ = Looking{};
  ++term_;
  syncing_.reset();
  for (Alarm* alarm : {&tick_alarm_, &timeout_alarm_, &expiry_alarm_}) alarm->clear();
  port_.close(context);
  election_.begin(context, {store_.current_epoch, store_.last(), context.self()});
}

void EnsembleServer::submit(Context& context, Transaction write) {
  if (auto* leading = std::get_if<Leading>(&role_)) {
    propose(context, *leading, std::move(write));
    return;
  }
  auto& following = std::get<Following>(role_);
  following.held.push_back(std::make_shared<const Transaction>(std::move(write)));
  pass_on(context, following);
}

void EnsembleServer::log(Context& context, SharedTransaction proposal) {
  store_.proposals.push_back(std::move(proposal));
  sync(context);
}

// Proposals that arrive during one fsync share the next.
void EnsembleServer::sync(Context& context) {
  if (syncing_) return;
  syncing_ = store_.last();
  context.fsync_small_file(tag(Owner::quorum, Kind::disk, term_));
}

void EnsembleServer::on_synced(Context& context) {
  store_.synced = std::exchange(syncing_, std::nullopt).value();
  if (store_.synced < store_.last()) sync(context);
  if (const auto* leading = std::get_if<Leading>(&role_)) {
    commit_acknowledged(context, *leading);
  } else {
    context.send(std::get<Following>(role_).connection,
                 FollowerPacket{FollowerPacket::Ack{store_.synced}});
  }
}

void EnsembleServer::commit(Context& context, Zxid up_to) {
  while (!store_.proposals.empty() && store_.proposals.front()->zxid <= up_to) {
    const SharedTransaction transaction = store_.proposals.pop_front();
    const Outcome outcome = apply(store_.tree, *transaction);
    report(context, *transaction, outcome);
    port_.on_commit(context, *transaction, outcome, store_.tree);
  }
}

// Every server counts the records, so that a later leader's reports follow on from these.
void EnsembleServer::report(Context& context, const Transaction& transaction,
                            const Outcome& outcome) {
  std::vector<MetadataRecord> records =
      records_of(transaction, outcome, store_.tree, context.names());
  if (records.empty()) return;
  MetadataEntry entry{store_.tree.metadata_end, transaction.zxid.epoch, transaction.at,
                      std::make_shared<const std::vector<MetadataRecord>>(std::move(records))};
  store_.tree.metadata_end = entry.end_offset();
  if (std::holds_alternative<Leading>(role_)) context.observe(MetadataCommitted{std::move(entry)});
}

}  // namespace highwater::zookeeper
