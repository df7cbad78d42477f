// Where the clients of other libraries behave unlike Java's, in ways that no config key changes.
// The defaults are Java's. library_habits.cpp has each library's differences.
#pragma once

#include <cstdint>
#include <optional>

#include "kafka/protocol/ids.hpp"

namespace highwater {

struct NetworkHabits {
  bool sleeps_through_timeouts = true;    // see NetworkClient::sleep_through_timeouts
  bool hangs_up_at_timeout = true;        // or gives up on that one request
  bool refreshes_only_by_chance = false;  // at random within the maximum age, whatever happens
  bool refuses_recreated_topic = false;
};

enum class KeyHash : std::uint8_t { murmur2, crc32, fnv1a };

// Where a record without a key goes.
enum class Unkeyed : std::uint8_t {
  as_in_its_release,  // of Java's client
  to_any_available,
  to_one_for_a_moment,
  to_one_for_64_kib,
  in_turn_at_each_attempt,
  in_turn_even_if_leaderless,
};

// Where a batch that is to be tried again waits.
enum class RetryPlace : std::uint8_t {
  at_the_front,  // so several that fail together are reversed, unless they have sequences
  in_order,
  aside,  // holding up no other
};

// What becomes of a batch whose partition has no leader.
enum class Leaderless : std::uint8_t {
  waits,
  waits_while_topic_exists,
  uses_an_attempt,
  fails,
  trips_a_breaker,  // its records fail one by one, and then all at once
};

// When a record fails whose topic does not exist: one of the two is set, or it fails at once.
struct TopicPatience {
  Duration since_missed{};  // all that wait fail then, and as often again
  Duration per_record{};
};

// What an idempotent producer does when the broker lacks records that it had acknowledged.
enum class AtGap : std::uint8_t { renumbers, fails_the_batch, dies };

struct ProducerHabits {
  KeyHash key_hash = KeyHash::murmur2;
  Unkeyed unkeyed = Unkeyed::as_in_its_release;
  RetryPlace retry_place = RetryPlace::at_the_front;
  Leaderless leaderless = Leaderless::waits;
  AtGap at_gap = AtGap::renumbers;
  std::optional<TopicPatience> topic_patience;  // none: max.block.ms and delivery.timeout.ms
  bool has_one_batch_in_flight = false;         // per partition
  bool closes_batch_after_linger = false;       // even if it cannot leave
  bool splits_large_batch = true;
  bool dials_per_attempt = false;  // so a connection that cannot be made uses up a retry
  bool refreshes_after_any_refusal = false;
  bool follows_leader_for_free = false;  // NOT_LEADER_OR_FOLLOWER uses up no retry
  bool backs_off_by_squares = false;     // and without jitter
  bool retries_after_refresh = false;    // if the broker has refused the batch
  bool times_request_by_batch = false;   // a request times out when a batch of it expires
  bool outlasts_doubt = false;           // no limit ends a batch that may have been written
  bool bumps_after_any_failure = false;  // of an idempotent batch
};

struct ConsumerHabits {
  // Beyond the end of the log it waits for the log to grow. Before the start, it goes there.
  bool ignores_reset_policy = false;
  bool resets_only_in_group = false;  // alone, it ends at an offset out of range
  // A commit has three attempts, on the connection that its generation began with. It holds on to
  // no record whose commit has failed.
  bool commits_within_generation = false;
};

}  // namespace highwater
