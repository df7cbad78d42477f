// A consumer's questions about offsets: where to reset to, whether a position has survived a change
// of leader, and where the logs end.
#pragma once

#include <boost/container/flat_map.hpp>
#include <optional>
#include <vector>

#include "kafka/client/end_offsets_call.hpp"
#include "kafka/client/network_client.hpp"
#include "kafka/client/subscription.hpp"

namespace highwater::client {

class OffsetFetcher {
 public:
  explicit OffsetFetcher(const ConsumerSettings& settings);

  // Asks about every position that waits, and sends what could not be sent before.
  void poll(Context& context, NetworkClient& network, Subscription& subscription);
  // KafkaConsumer.endOffsets, of what is assigned. It blocks until the second returns true.
  void ask_for_end_offsets(const Context& context, const Subscription& subscription);
  bool await_end_offsets(Context& context, NetworkClient& network);
  [[nodiscard]] std::optional<Offset> end_offset(PartitionId partition) const {
    const auto end = ends_.find(partition);
    return end != ends_.end() ? std::optional{end->second} : std::nullopt;
  }
  void on_reply(Context& context, const Reply& reply, Metadata& metadata,
                Subscription& subscription);

 private:
  using Ticket = Subscription::Ticket;
  enum class Purpose : std::uint8_t { reset, validation, end_offsets };

  struct Waiting {
    Ticket ticket;
    Instant not_before;
  };

  struct Question {
    BrokerId broker{};
    Purpose purpose = Purpose::reset;
    std::vector<Ticket> tickets;
    std::optional<Message> unsent;
    Instant unsent_expires = never;
  };

  void ask_about_waiting(const Context& context, Metadata& metadata,
                         const Subscription& subscription);
  void begin_round(const Context& context, NetworkClient& network, EndOffsetsCall& call);
  // Only a question whose token is `oldest` or later is added to.
  template <class Request>
  Request& add_to_question(const Context& context, BrokerId broker, Purpose purpose, Ticket ticket,
                           Token oldest = 0);
  void send_questions(Context& context, NetworkClient& network);
  void on_failure(Context& context, Token token, const Question& question, Metadata& metadata);
  void on_end_offsets(Context& context, const Reply& reply, const Question& question,
                      Metadata& metadata);
  void retry(Context& context, Ticket ticket, Metadata& metadata);

  Duration retry_backoff_;
  std::optional<Duration> unsent_timeout_;
  Duration end_offsets_timeout_;
  ListOffsetsRequest::Which reset_to_;
  std::vector<Waiting> waiting_;
  std::optional<EndOffsetsCall> end_offsets_;
  boost::container::flat_map<PartitionId, Offset> ends_;
  Instant look_again_at_ = never;
  std::uint64_t metadata_version_ = 0;
  boost::container::flat_map<Token, Question> questions_;
  Token next_token_ = 0;
};

}  // namespace highwater::client
