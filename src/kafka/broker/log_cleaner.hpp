// Decides when each compacted log is cleaned: Kafka's LogCleanerManager. Where no closed segment is
// dirty it sleeps, until a log rolls.
#pragma once

#include "kafka/broker/vocabulary.hpp"
#include "kafka/runtime/alarm.hpp"

namespace highwater::broker {

class LogCleaner {
 public:
  static void wake(Context& context) {
    context.set_timer(context.now(), tag(Owner::log_cleaner, Kind::wake));
  }
  // When logs have been opened, or have other settings.
  void review(Context& context, const ReplicaManager& replicas);
  // For inputs whose owner is Owner::log_cleaner.
  void handle(Context& context, const Input& input, ReplicaManager& replicas);

 private:
  enum class Kind : std::uint8_t { wake, backoff };

  Alarm backoff_;
};

}  // namespace highwater::broker
