// A consumer's questions about offsets: where to reset to, whether a position has survived a change
// of leader, and where the logs end.
#pragma once

#include <boost/container/flat_map.hpp>
#include <boost/container/flat_set.hpp>
#include <vector>

#include "kafka/client/network_client.hpp"
#include "kafka/client/subscription.hpp"

namespace highwater::client {

class OffsetFetcher {
 public:
  explicit OffsetFetcher(const ConsumerSettings& settings);

  // Asks about every position that waits, and sends what could not be sent before.
  void poll(Context& context, NetworkClient& network, Subscription& subscription);
  // As KafkaConsumer.endOffsets does, it asks until it is answered. poll() must follow.
  void ask_for_end_offsets(Instant now, const Metadata& metadata);
  void on_reply(Context& context, const Reply& reply, Metadata& metadata,
                Subscription& subscription);

 private:
  using Ticket = Subscription::Ticket;
  enum class Purpose : std::uint8_t { reset, validation, end_offsets };

  struct Waiting {
    Ticket ticket;
    Instant not_before;
    bool for_end_offset = false;
  };

  struct Question {
    BrokerId broker{};
    Purpose purpose = Purpose::reset;
    std::vector<Ticket> tickets;
    std::optional<Message> unsent;
  };

  void ask_about_waiting(Instant now, Metadata& metadata, const Subscription& subscription);
  template <class Request>
  Request& add_to_question(BrokerId broker, Purpose purpose, Ticket ticket);
  void send_questions(Context& context, NetworkClient& network);
  void retry(Context& context, Purpose purpose, Ticket ticket, Metadata& metadata);

  Duration retry_backoff_;
  ListOffsetsRequest::Which reset_to_;
  std::vector<Waiting> waiting_;
  boost::container::flat_set<Slot> end_offsets_awaited_;
  Instant look_again_at_ = never;
  std::uint64_t metadata_version_ = 0;
  boost::container::flat_map<Token, Question> questions_;
  Token next_token_ = 0;
};

}  // namespace highwater::client
