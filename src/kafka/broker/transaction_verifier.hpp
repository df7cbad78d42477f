// Before a write opens a transaction in a log, the leader asks the coordinator whether that
// partition is in it, or with transaction version 2 has it added: Kafka's AddPartitionsToTxnManager
// (KIP-890). Meanwhile the request gives up its I/O thread.
#pragma once

#include <map>

#include "kafka/broker/request_path.hpp"
#include "kafka/membership/peer_client.hpp"

namespace highwater::broker {

// What has been found out for one partition of a request.
struct Clearance {
  Error error = Error::none;
  std::optional<log::VerificationGuard> guard;
};
using Clearances = boost::container::flat_map<PartitionId, Clearance>;

class TransactionVerifier {
 public:
  explicit TransactionVerifier(const ServerSettings& settings)
      : client_({}, settings.connection, tag(Owner::transaction_verifier, Kind::client),
                broker_port) {}

  // For a transactional Produce, or a TxnOffsetCommit. Without a result, the request will be served
  // again when there is one.
  std::optional<Clearances> clear(Context& context, ChannelId channel, RequestPath& path,
                                  ReplicaManager& replicas);
  // For inputs whose owner is Owner::transaction_verifier.
  void handle(Context& context, const Input& input, RequestPath& path,
              const ReplicaManager& replicas);
  void close(Context& context) { client_.close(context); }

 private:
  enum class Kind : std::uint8_t { client, retry };

  struct Inquiry {
    AddPartitionsToTxnRequest question;
    Clearances clearances;
    Instant patient_until;  // with a transaction that has yet to complete
    bool is_of_offsets = false;
  };

  static Inquiry inquiry_for(const Context& context, const Message& request,
                             ReplicaManager& replicas);
  static void add(Inquiry& inquiry, PartitionId id, std::int32_t sequence,
                  ReplicaManager& replicas);
  void ask(Context& context, ChannelId channel, RequestPath& path, const ReplicaManager& replicas);
  void conclude(Context& context, ChannelId channel, const AddPartitionsToTxnResponse& answer,
                RequestPath& path);

  membership::PeerClient client_;
  std::map<ChannelId, Inquiry> inquiries_;
  std::map<membership::RequestId, ChannelId> askers_;
};

}  // namespace highwater::broker
