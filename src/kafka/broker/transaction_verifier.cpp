#include "kafka/broker/transaction_verifier.hpp"

#include "kafka/broker/coordinator_runtime.hpp"
#include "kafka/broker/queries.hpp"

namespace highwater::broker {

namespace {

// add.partitions.to.txn.retry.backoff.ms, and its maximum
constexpr Duration adding_backoff = 20ms;
constexpr Duration adding_patience = 100ms;

// Clients that know nothing of all this must hear an error that they try again after.
Error for_writer(Error error, const Transactor& writer, bool is_of_offsets) {
  switch (error) {
    case Error::producer_fenced: return Error::invalid_producer_epoch;
    case Error::concurrent_transactions:
      return writer.has_version_2 || is_of_offsets ? error : Error::not_enough_replicas;
    case Error::network_exception:
    case Error::coordinator_load_in_progress:
    case Error::coordinator_not_available:
    case Error::not_coordinator:
      return is_of_offsets ? Error::coordinator_load_in_progress : Error::not_enough_replicas;
    default: return error;
  }
}

}  // namespace

std::optional<Clearances> TransactionVerifier::clear(Context& context, ChannelId channel,
                                                     RequestPath& path, ReplicaManager& replicas) {
  if (auto answered = inquiries_.extract(channel)) return std::move(answered.mapped().clearances);
  Inquiry inquiry = inquiry_for(context, path.request(channel), replicas);
  if (inquiry.question.partitions.empty()) return std::move(inquiry.clearances);
  inquiries_.emplace(channel, std::move(inquiry));
  path.release_io_thread(context, channel);
  ask(context, channel, path, replicas);
  return std::nullopt;
}

TransactionVerifier::Inquiry TransactionVerifier::inquiry_for(const Context& context,
                                                              const Message& request,
                                                              ReplicaManager& replicas) {
  const auto* records = std::get_if<ProduceRequest>(&request);
  const auto* offsets = std::get_if<TxnOffsetCommitRequest>(&request);
  const Transactor& from = records != nullptr ? *records->transactor : offsets->transactor;
  Inquiry inquiry{.question = {.from = from, .verify_only = !from.has_version_2},
                  .is_of_offsets = records == nullptr};
  if (records != nullptr) {
    inquiry.patient_until = context.now() + adding_patience;
    for (const auto& each : records->partitions)
      add(inquiry, each.partition, each.batch.base_sequence, replicas);
  } else if (const auto id =
                 partition_of(offsets->from.group, context.names(), replicas.metadata())) {
    add(inquiry, *id, 0, replicas);
  }
  return inquiry;
}

// UnifiedLog.maybeStartTransactionVerification
void TransactionVerifier::add(Inquiry& inquiry, PartitionId id, std::int32_t sequence,
                              ReplicaManager& replicas) {
  const Rules& rules = replicas.setup().rules;
  const Transactor& from = inquiry.question.from;
  const bool verifies =
      rules.verifies_transactions && replicas.settings().transactions.verifies &&
      (!inquiry.is_of_offsets || rules.verifies_offset_commits || from.has_version_2);
  if (!verifies && !from.has_version_2) return;
  Clearance& clearance = inquiry.clearances[id];
  Partition* partition = replicas.find(id);
  if (partition == nullptr || !partition->leads()) {
    clearance.error =
        inquiry.is_of_offsets ? Error::not_coordinator : Error::not_leader_or_follower;
  } else if (partition->log.producers().is_fenced(from.producer)) {
    clearance.error = Error::invalid_producer_epoch;
  } else {
    const log::VerificationGuard guard =
        partition->log.begin_verification(from.producer, sequence, from.has_version_2);
    if (verifies) clearance.guard = guard;
    if (guard != log::no_guard) inquiry.question.partitions.insert(id);
  }
}

void TransactionVerifier::ask(Context& context, ChannelId channel, RequestPath& path,
                              const ReplicaManager& replicas) {
  const AddPartitionsToTxnRequest& question = inquiries_.at(channel).question;
  const MetadataImage& metadata = replicas.metadata();
  const FindCoordinatorResponse found =
      answer_find_coordinator(partition_of(question.from.id, context.names(), metadata), metadata);
  if (found.error != Error::none) {
    conclude(context, channel, {found.error}, path);
    return;
  }
  const membership::PeerIndex peer =
      client_.index_of(context.address_of(found.coordinator).value());
  askers_.emplace(client_.send(context, peer, question), channel);
}

void TransactionVerifier::handle(Context& context, const Input& input, RequestPath& path,
                                 const ReplicaManager& replicas) {
  if (Kind{input.tag.kind} == Kind::retry) {
    ask(context, input.tag.index, path, replicas);
    return;
  }
  client_.handle(context, input);
  while (!client_.answers().empty()) {
    const auto [peer, request, response] = client_.answers().pop_front();
    conclude(context, askers_.extract(request).mapped(),
             response ? std::get<AddPartitionsToTxnResponse>(*response)
                      : AddPartitionsToTxnResponse{Error::network_exception},
             path);
  }
}

void TransactionVerifier::conclude(Context& context, ChannelId channel,
                                   const AddPartitionsToTxnResponse& answer, RequestPath& path) {
  auto& [question, clearances, patient_until, is_of_offsets] = inquiries_.at(channel);
  if (answer.error == Error::concurrent_transactions && !question.verify_only &&
      context.now() < patient_until) {
    context.set_timer(context.now() + adding_backoff,
                      tag(Owner::transaction_verifier, Kind::retry, channel));
    return;
  }
  const Error refusal =
      question.from.knows_abortable ? Error::transaction_abortable : Error::invalid_txn_state;
  for (const PartitionId id : question.partitions) {
    const bool is_missing = answer.error == Error::none && answer.missing.contains(id);
    clearances[id].error =
        is_missing ? refusal : for_writer(answer.error, question.from, is_of_offsets);
  }
  path.queue_again(context, channel);
}

}  // namespace highwater::broker
