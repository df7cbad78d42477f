// A scenario as a plain value. Counts, numbers of brokers, dealt racks and topic globs have been
// expanded. The default of each member is the default of the file format.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "kafka/config/library.hpp"
#include "kafka/config/settings.hpp"
#include "kafka/protocol/config.hpp"
#include "scenario/real_clients.hpp"
#include "scenario/timeline.hpp"
#include "sim/disk.hpp"
#include "sim/links.hpp"

namespace highwater::scenario {

// Servers with the ids 1 to `count`.
[[nodiscard]] std::vector<Server> numbered_servers(std::int32_t count);

// The defaults are measured on real Kafka.
struct Lateness {
  Duration usual = 2ms;
  Duration first_use = 60ms;
  Duration pause = 100ms;
  bool operator==(const Lateness&) const = default;
};

enum class Sasl : std::uint8_t { plain, scram_sha_256, scram_sha_512 };

inline constexpr auto sasl_names =
    std::to_array<Named<Sasl>>({{"PLAIN", Sasl::plain},
                                {"SCRAM-SHA-256", Sasl::scram_sha_256},
                                {"SCRAM-SHA-512", Sasl::scram_sha_512}});

struct Cluster {
  std::vector<Server> brokers = numbered_servers(3);
  Mode mode = Mode::kraft;
  // Only one of these two counts. If it is empty, brokers do that job as well.
  std::vector<Server> controllers = numbered_servers(3);
  std::vector<Server> zookeepers = numbered_servers(3);
  Duration zookeeper_tick = 2s;
  std::optional<BrokerId> active_controller;
  Config config;
  sim::NetworkSpec network;
  sim::DiskSpec disk;
  ServiceTimes service_time;
  Duration startup_time = 3s;
  Lateness lateness;
  bool punctual = false;  // whatever `lateness` says
  FeatureLevels features;
  std::vector<SetQuota> quotas;
  Duration dns_cache = 30s;
  // Only where a scenario names its clusters.
  std::string name;
  std::optional<Release> kafka;  // none: the scenario's

  std::optional<Sasl> sasl;  // by which its clients authenticate

  [[nodiscard]] bool uses_zookeeper() const { return mode == Mode::zookeeper; }
  // The servers that keep the metadata and hold no broker.
  [[nodiscard]] const std::vector<Server>& dedicated() const {
    return uses_zookeeper() ? zookeepers : controllers;
  }
  std::vector<Server>& dedicated() { return uses_zookeeper() ? zookeepers : controllers; }
  [[nodiscard]] bool combined() const { return dedicated().empty(); }
  // The quorum or the ensemble, in ascending order. Combined: every broker, or the lowest three of
  // more than five.
  [[nodiscard]] std::vector<BrokerId> voters() const;
  // Those that can become the active controller, in ascending order: voters, or with ZooKeeper,
  // brokers.
  [[nodiscard]] std::vector<BrokerId> controller_ids() const;
  // `active_controller`, or else the highest of them.
  [[nodiscard]] BrokerId first_active_controller() const;
  bool operator==(const Cluster&) const = default;
};

// Leaves the placement of replicas to Kafka.
struct Spread {
  std::int32_t partitions = 1;
  std::int32_t replication_factor = 1;
  bool operator==(const Spread&) const = default;
};

using highwater::Assignment;

struct Topic {
  std::string name;
  std::variant<Spread, Assignment> layout;
  Config config;
  Bytes size = 0;  // of its logs at time 0, in all, before replication

  [[nodiscard]] std::int32_t partition_count() const;
  bool operator==(const Topic&) const = default;
};

// What producers and consumers have in common.
struct Client {
  std::string name;
  std::vector<std::string> topics;
  Duration from{};
  std::optional<std::string> rack;
  std::vector<BrokerId> bootstrap;  // empty: every broker
  Config config;                    // by the Java client's keys, whatever the library calls them
  Library library = Library::java;
  std::optional<std::string> version;
  std::optional<std::string> cluster;  // where it begins, if clusters have names
  bool has_wrong_password = false;

  [[nodiscard]] ClientBuild build() const { return {library, version}; }
  bool operator==(const Client&) const = default;
};

struct TransactionShape {
  std::int64_t records = 10;
  std::optional<std::int64_t> abort_every;
  bool operator==(const TransactionShape&) const = default;
};

struct Producer : Client {
  std::int64_t records_per_million_seconds = 100'000'000;  // over all its topics
  std::optional<Duration> until;                           // exclusive
  std::optional<std::int64_t> records;                     // it stops at whichever comes first
  Bytes record_size = 1000;
  bool sync = false;
  std::optional<std::int64_t> keys;             // none: null keys
  std::optional<std::int32_t> partition;        // of each of its topics; never with `keys`
  std::int32_t compression_percent = 50;        // of the original size, if compression.type is set
  std::optional<TransactionShape> transaction;  // none: the default, if it has a transactional.id
  std::optional<std::int64_t> tombstone_every;
  bool operator==(const Producer&) const = default;
};

// When a group member's application commits.
enum class Commit : std::uint8_t { automatic, after_processing, before_processing, never };

struct Consumer : Client {
  Duration processing_time{};  // per record
  std::optional<Duration> poll_end_offsets;
  std::optional<Commit> commit;  // none: as enable.auto.commit suggests
  // With an output it is a processor, and its config is its producer's too. These come last.
  std::optional<std::string> output;
  Bytes record_size = 1000;  // of its output
  bool operator==(const Consumer&) const = default;
};

// A wide-area link. Each end is a cluster or a rack.
struct Link : sim::LongLinkSpec {
  std::vector<std::string> between;
  bool operator==(const Link&) const = default;
};

// MirrorMaker 2, for one direction.
struct Mirror {
  std::string name;
  std::string from;
  std::string to;
  std::optional<std::string> beside;  // none: its target
  std::optional<Duration> starts;     // none: it has long been running
  std::optional<Release> kafka;       // none: that of its target
  Config config;
  bool operator==(const Mirror&) const = default;
};

// What can differ from one student's challenge to the next.
enum class Variation : std::uint8_t { brokers, times, counts };

// What a student may do to a scenario to make its expectations hold.
struct Challenge {
  std::vector<std::string> may_change;  // config keys and JSON pointers
  std::vector<std::string> may_do;      // names of actions
  std::optional<std::int64_t> most_faults;
  std::vector<Variation> vary;
  // An answer has only these.
  std::string student;
  std::string set_as;  // the challenge as JSON, unless it is built in
  bool operator==(const Challenge&) const = default;
};

// For experiments on Highwater and its findings. No file has it, and `write` leaves it out.
struct Experiment {
  // Each is the opposite of what the release has, whatever builds on it.
  std::vector<bool Rules::*> flipped;
  std::vector<bool LogRules::*> flipped_in_log;
  bool skips_idle_fetches = true;
  bool remembers_holds = true;          // see Accumulator::forget_holds
  Duration longest_settling = forever;  // what takes longer is taken for a stall
  bool operator==(const Experiment&) const = default;
};

// The description of every saved finding has these words.
inline constexpr std::string_view finding_mark = " by Highwater. The finding: ";

// If its clusters have names, then so do their topics, racks and groups wherever they are named:
// "east/orders". Only a server's or a client's own `rack`, and a group.id, go without.
struct Scenario {
  std::string name;
  std::string description;
  Release kafka;
  std::vector<Fix> without;
  std::vector<Fix> with;
  std::uint64_t seed = 1;
  Duration duration = 60s;
  Cluster cluster;
  std::vector<Topic> topics;
  std::vector<Producer> producers;
  std::vector<Consumer> consumers;
  std::vector<Step> timeline;
  Outcome expect;
  std::optional<Challenge> challenge;
  Experiment experiment;
  std::vector<Cluster> more_clusters;  // after `cluster`
  std::vector<Link> links;
  std::vector<Mirror> mirrors;
  std::vector<RealClient> real_clients;
  std::optional<Recording> recording;  // there from the start while it is served

  [[nodiscard]] bool names_clusters() const { return !cluster.name.empty(); }
  [[nodiscard]] const Cluster& at(SiteId site) const {
    return site == SiteId{} ? cluster : more_clusters[raw(site) - 1];
  }
  Cluster& at(SiteId site) { return site == SiteId{} ? cluster : more_clusters[raw(site) - 1]; }
  [[nodiscard]] std::vector<SiteId> sites() const;
  [[nodiscard]] std::optional<SiteId> site_named(std::string_view cluster_name) const;
  [[nodiscard]] Release release_of(SiteId site) const { return at(site).kafka.value_or(kafka); }
  bool operator==(const Scenario&) const = default;
};

}  // namespace highwater::scenario
