// How groups reach the world: the part of Kafka's CoordinatorRuntime that they see.
#pragma once

#include <variant>

#include "kafka/runtime/context.hpp"
#include "sim/fifo.hpp"

namespace highwater::group {

// A request that has yet to be answered, which it must be exactly once.
using Caller = std::uint32_t;

// The broker that leads the coordinator's partition of __consumer_offsets.
class Host {
 public:
  // Even below min ISR, where it then waits in vain to be committed.
  virtual Error append(GroupWrite write) = 0;
  [[nodiscard]] virtual Offset log_end() const = 0;
  [[nodiscard]] virtual Offset high_watermark() const = 0;
  [[nodiscard]] virtual const MetadataImage& metadata() const = 0;
  virtual void respond(Caller caller, Message&& response) = 0;

 protected:
  ~Host() = default;
};

// What a classic group has stored, and is to be told the fate of.
struct StoredGroup {
  GroupId group{};
  Generation generation{};
  // A static member has only changed its id, from the first to the second.
  std::optional<std::pair<MemberId, MemberId>> renamed;
};

// Waits until all that had been written by then is committed: Kafka's DeferredEventQueue.
struct Deferred {
  struct Answer {
    Caller caller = 0;
    Message response;
    // Before 4.0 the offsets of a commit counted only if it succeeded, and from then on.
    GroupId group{};
    CommittedOffsets offsets;
  };
  Offset until;
  Instant deadline;
  std::variant<Answer, StoredGroup> what;
};

// All that a group can do while it handles one request or timeout.
class Turn {
 public:
  Turn(Context& context, const CoordinatorSettings& settings, Host& host,
       sim::Fifo<Deferred>& deferred)
      : context_(&context), settings_(&settings), host_(&host), deferred_(&deferred) {}

  [[nodiscard]] Instant now() const { return context_->now(); }
  [[nodiscard]] Context& context() const { return *context_; }
  [[nodiscard]] const CoordinatorSettings& settings() const { return *settings_; }
  [[nodiscard]] const MetadataImage& metadata() const { return host_->metadata(); }
  [[nodiscard]] Offset log_end() const { return host_->log_end(); }

  // Returns the error that a client is to be told, if the log has refused it.
  [[nodiscard]] Error write(GroupWrite write);
  void answer(Caller caller, Message&& response) { host_->respond(caller, std::move(response)); }
  // Even an answer that wrote nothing waits, since it may reveal what is not committed. Before 4.0
  // it did not, so members kept their sessions while the log stood still.
  void answer_once_committed(Caller caller, Message&& response);
  void answer_commit(Caller caller, GroupId group, CommittedOffsets pending, Message&& response);
  void report_once_committed(const StoredGroup& stored);
  void observe(GroupId group, GroupEvent::Kind kind, const MemberId& member) {
    context_->observe(GroupEvent{group, kind, member.client});
  }

 private:
  Context* context_;
  const CoordinatorSettings* settings_;
  Host* host_;
  sim::Fifo<Deferred>* deferred_;
};

}  // namespace highwater::group
