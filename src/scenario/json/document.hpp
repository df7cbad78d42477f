// A scenario as its file has it, short forms included, and the properties of each part.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "scenario/json/actions.hpp"
#include "scenario/json/kinds.hpp"
#include "scenario/scenario.hpp"

namespace highwater::scenario {

inline constexpr auto commit_names = std::to_array<Named<Commit>>({
    {"auto", Commit::automatic},
    {"after-processing", Commit::after_processing},
    {"before-processing", Commit::before_processing},
    {"never", Commit::never},
});

inline constexpr auto variation_names = std::to_array<Named<Variation>>(
    {{"brokers", Variation::brokers}, {"times", Variation::times}, {"counts", Variation::counts}});

inline constexpr auto acks_names =
    std::to_array<Named<Acks>>({{"all", Acks::all}, {"1", Acks::leader}, {"0", Acks::none}});

struct ClusterEntry : Cluster {
  std::vector<std::string> racks;
  std::optional<Mode> given_mode;
  std::optional<bool> given_punctual;
  bool operator==(const ClusterEntry&) const = default;
};

// One of `clusters`.
struct NamedCluster : ClusterEntry {
  bool operator==(const NamedCluster&) const = default;
};

// Its topics may be globs.
template <class Role>
struct ClientEntry : Role {
  std::optional<std::int32_t> count;
  bool operator==(const ClientEntry&) const = default;
};

struct ProcessorEntry : ClientEntry<Consumer> {
  bool operator==(const ProcessorEntry&) const = default;
};

struct Document {
  std::optional<std::string> schema;
  std::int32_t format = 1;
  std::optional<std::string> name;
  std::string description;
  Release kafka;
  std::vector<Fix> without;
  std::vector<Fix> with;
  std::uint64_t seed = Scenario{}.seed;
  Duration duration = Scenario{}.duration;
  ClusterEntry cluster;
  std::vector<NamedCluster> clusters;
  std::vector<Link> links;
  std::vector<TopicEntry> topics;
  std::vector<ClientEntry<Producer>> producers;
  std::vector<ClientEntry<Consumer>> consumers;
  std::vector<ProcessorEntry> processors;
  std::vector<Mirror> mirrors;
  std::vector<Step> timeline;
  Outcome expect;
  std::optional<Challenge> challenge;
  std::vector<RealClient> real_clients;
  std::optional<Recording> recording;

  // The first, unless one has that name.
  [[nodiscard]] const ClusterEntry& cluster_named(std::string_view wanted) const;
  [[nodiscard]] Release release_of(const ClusterEntry& entry) const {
    return entry.kafka.value_or(kafka);
  }
  [[nodiscard]] Mode mode_of(const ClusterEntry& entry) const {
    return entry.given_mode.value_or(default_mode(release_of(entry)));
  }
  // A finding or an answer may have been saved when every cluster was punctual, and turns on
  // timing.
  [[nodiscard]] bool is_punctual_by_default() const {
    return challenge || description.find(finding_mark) != std::string::npos;
  }
};

[[nodiscard]] Document document_of(const Scenario& scenario);

void properties(Form<Server> /*form*/, auto&& add) {
  add("id", &Server::id, kind::id, "By default its place in the list, from 1");
  add("rack", &Server::rack, kind::Name{}, "Instead of one dealt from `racks`");
  add("kafka", &Server::kafka, kind::Release{}, "The release that it runs at time 0");
  add("config", &Server::config, kind::Config{Scope::server, true}, "On top of the cluster's");
}

void properties(Form<sim::NetworkSpec> /*form*/, auto&& add) {
  using Spec = sim::NetworkSpec;
  add("latency", &Spec::latency, kind::time, "One way");
  add("jitter", &Spec::jitter, kind::time, "Each packet takes up to this much longer");
  add("bandwidth", &Spec::bandwidth, kind::bandwidth, "Of each link");
  add("cross_rack_latency", &Spec::cross_rack_latency, kind::time,
      "Instead of `latency`, between two racks");
}

void properties(Form<sim::DiskSpec> /*form*/, auto&& add) {
  using Spec = sim::DiskSpec;
  add("fsync", &Spec::fsync, kind::time, "What a sync takes beside writing the data");
  add("bandwidth", &Spec::bandwidth, kind::bandwidth,
      "For writes and for reads that miss the cache");
  add("page_cache", &Spec::page_cache, kind::Quantity{Unit::size, 1000, {kind::petabyte, {}}},
      "The memory that caches files");
  add("capacity", &Spec::capacity, kind::capacity, "Of each log directory; by default unlimited");
  add("log_dirs", &Spec::volumes, kind::Quantity{Unit::count, 1, {kind::most_log_dirs, {}}},
      "How many a broker has. They share the bandwidth and the cache");
}

void properties(Form<ServiceTimes> /*form*/, auto&& add) {
  add("network", &ServiceTimes::network, kind::time,
      "A network thread reads a request, or writes a response");
  add("io", &ServiceTimes::io, kind::time, "An I/O thread handles a request");
}

void properties(Form<Lateness> /*form*/, auto&& add) {
  constexpr kind::Quantity time{Unit::time, 0, {60'000'000, {}}};
  add("usual", &Lateness::usual, time, "The median for a message. A timer has an eighth of it");
  add("first_use", &Lateness::first_use, time,
      "The median for the first request of each API that a process serves. The first that it sends "
      "has a quarter of it");
  add("pause", &Lateness::pause, time,
      "The longest of the pauses that come every two seconds or so");
}

void properties(Form<ClusterEntry> /*form*/, auto&& add) {
  using Entry = ClusterEntry;
  constexpr kind::Servers voters{limits::controllers, true};
  add("brokers", &Entry::brokers, kind::Servers{limits::brokers},
      "A number N gives the ids 1 to N");
  add("racks", &Entry::racks, kind::List{kind::Name{}}, "Dealt round-robin to each kind of server");
  add("mode", &Entry::given_mode, kind::Word<Named<Mode>>{mode_names, "mode"},
      "By default `kraft` from 3.3, and `zookeeper` before");
  add("controllers", &Entry::controllers, voters,
      "In KRaft mode. Dedicated ones, numbered apart from the brokers. `combined` makes every "
      "broker a voter, or "
      "the three lowest ids of more than five");
  add("zookeepers", &Entry::zookeepers, voters, "In ZooKeeper mode, likewise");
  add("zookeeper_tick", &Entry::zookeeper_tick,
      kind::Quantity{Unit::time, 10'000, {60'000'000, {}}},
      "ZooKeeper's `tickTime`. A session lasts from 2 to 20 of them");
  add("active_controller", &Entry::active_controller, kind::id,
      "At time 0; by default the highest id. In ZooKeeper mode, a broker");
  add("config", &Entry::config, kind::Config{Scope::server},
      "`server.properties` keys, on brokers and controllers alike");
  add("features", &Entry::features, kind::Object{"features"},
      "Their levels at time 0, in KRaft mode");
  add("quotas", &Entry::quotas, kind::List{kind::Object{"quota"}}, "Of clients, at time 0");
  add("sasl", &Entry::sasl, kind::Word<Named<Sasl>>{sasl_names, "mechanism"},
      "How clients authenticate, on each connection; by default they do not");
  add("dns_cache", &Entry::dns_cache, kind::time, "How long a process keeps a name's address");
  add("network", &Entry::network, kind::Object{"network"}, "Between any two machines");
  add("disk", &Entry::disk, kind::Object{"disk"}, "Of every server");
  add("service_time", &Entry::service_time, kind::Object{"service_time"},
      "Processor time per request");
  add("startup_time", &Entry::startup_time, kind::time, "Process start, before log recovery");
  add("lateness", &Entry::lateness, kind::Object{"lateness"}, "Of every server and client");
  add("punctual", &Entry::given_punctual, kind::Flag{},
      "No lateness at all. By default only in a challenge, and in a finding that does not say");
}

void properties(Form<NamedCluster> /*form*/, auto&& add) {
  add(required("name"), &NamedCluster::name, kind::Name{}, "Letters, digits, `-` and `_`");
  add("kafka", &NamedCluster::kafka, kind::Release{}, "By default the scenario's");
  properties(Form<ClusterEntry>{}, add);
}

void properties(Form<Link> /*form*/, auto&& add) {
  add(required("between"), &Link::between, kind::List{kind::Name{}, kind::Lone::refused},
      "Its two ends. Each is a cluster or a rack");
  add("latency", &Link::latency, kind::time, "One way");
  add("jitter", &Link::jitter, kind::time, "Each packet takes up to this much longer");
  add("bandwidth", &Link::bandwidth, kind::bandwidth, "In each direction, for all that crosses it");
  add("window", &Link::window, kind::Quantity{Unit::size, 1000, {1'000'000'000'000, {}}},
      "What one connection can send in a round trip: the smaller of its socket buffers");
}

void properties(Form<Mirror> /*form*/, auto&& add) {
  add(required("name"), &Mirror::name, kind::Name{}, "As a client's. Faults go by it");
  add(required("from"), &Mirror::from, kind::Name{}, "The source cluster");
  add(required("to"), &Mirror::to, kind::Name{}, "The target cluster");
  add("beside", &Mirror::beside, kind::Name{}, "The cluster where it runs; by default its target");
  add("starts", &Mirror::starts, kind::time,
      "When it first starts. By default it has long been running");
  add("kafka", &Mirror::kafka, kind::Release{}, "Its release; by default its target's");
  add("config", &Mirror::config, kind::Config{.altered = true}, "MirrorMaker's keys");
}

template <class Entry>
void client_identity(auto&& add) {
  add(required("name"), &Entry::name, kind::Name{}, "Unlike every other client's, and no selector");
  add("count", &Entry::count, kind::Quantity{Unit::count, 1, limits::clients},
      "Makes `name-0` to `name-(N-1)`");
  add("cluster", &Entry::cluster, kind::Name{}, "Where it begins; by default the first");
  add(required("topic"), &Entry::topics,
      kind::List{kind::Name{}, kind::Lone::preferred, kind::Empty::refused},
      "Names, or globs with `*` and `?`. One that nothing declares is left to automatic creation");
  add("from", &Entry::from, kind::time, "When it begins");
}

template <class Entry>
void client_connection(Scope scope, auto&& add) {
  add("rack", &Entry::rack, kind::Name{}, "Where it runs");
  add("bootstrap", &Entry::bootstrap,
      kind::List{kind::id, kind::Lone::accepted, kind::Empty::accepted, limits::brokers},
      "Broker ids; by default all");
  add("library", &Entry::library, kind::Word<Named<Library>>{library_names, "library"},
      "What it is built on, which decides its keys and defaults");
  add("version", &Entry::version, kind::Name{},
      "Of that library. By default the latest, or for Java the cluster's release");
  add("wrong_password", &Entry::has_wrong_password, kind::Flag{},
      "With `sasl`: it is refused, and ends");
  add("config", &Entry::config, kind::Config{scope}, "That library's keys");
}

void properties(Form<TransactionShape> /*form*/, auto&& add) {
  const kind::Quantity some{Unit::count, 1, limits::records};
  add("records", &TransactionShape::records, some, "In each transaction; the last may have fewer");
  add("abort_every", &TransactionShape::abort_every, some,
      "Every Nth transaction is flushed and then aborted");
}

void properties(Form<ClientEntry<Producer>> /*form*/, auto&& add) {
  using Entry = ClientEntry<Producer>;
  constexpr Limit fastest{limits::records.most * 1'000'000, limits::records.text};
  client_identity<Entry>(add);
  add("until", &Entry::until, kind::time, "When it ends, exclusive");
  add("records", &Entry::records, kind::records, "Or how many it offers in all");
  add("rate", &Entry::records_per_million_seconds, kind::Quantity{Unit::rate, 0, fastest},
      "Records a second over all its topics, evenly spaced; 0: only `produce` steps");
  add("record_size", &Entry::record_size, kind::Quantity{Unit::size, 1, limits::record_bytes},
      "Before compression");
  add("sync", &Entry::sync, kind::Flag{}, "Waits for each answer");
  add("keys", &Entry::keys, kind::Quantity{Unit::count, 1, limits::records},
      "Distinct keys; by default keys are null");
  add("partition", &Entry::partition, kind::id, "Or the one partition that it writes to");
  add("compression_ratio", &Entry::compression_percent, kind::Quantity{Unit::percent, 0, {100, {}}},
      "What is left of a batch's size when `compression.type` is set");
  add("tombstone_every", &Entry::tombstone_every, kind::Quantity{Unit::count, 1, limits::records},
      "With `keys`: every Nth record that it gives to a partition deletes its key");
  add("transaction", &Entry::transaction, kind::Object{"transaction"}, "With a `transactional.id`");
  client_connection<Entry>(Scope::producer, add);
}

void properties(Form<ClientEntry<Consumer>> /*form*/, auto&& add) {
  using Entry = ClientEntry<Consumer>;
  client_identity<Entry>(add);
  add("processing_time", &Entry::processing_time, kind::time, "For each record");
  add("poll_end_offsets", &Entry::poll_end_offsets,
      kind::Quantity{Unit::time, 1000, limits::microseconds},
      "Asks for the latest offsets that often");
  add("commit", &Entry::commit, kind::Word<Named<Commit>>{commit_names, "way to commit"},
      "In a group. By default `auto`, or with `enable.auto.commit=false`, `after-processing`. The "
      "two manual ways call `commitSync()` for each poll that has records");
  client_connection<Entry>(Scope::consumer, add);
}

void properties(Form<Challenge> /*form*/, auto&& add) {
  add("may_change", &Challenge::may_change, kind::List{kind::Name{}},
      "Kafka config keys, wherever they stand, and JSON pointers such as `/kafka`");
  add("may_do", &Challenge::may_do, kind::List{kind::Name{}}, "The actions that may be added");
  add("most_faults", &Challenge::most_faults, kind::Quantity{Unit::count, 0, limits::steps},
      "Of the added ones. Each node that is hit counts, or each on the smaller side of a link "
      "fault");
  add("vary", &Challenge::vary,
      kind::List{kind::Word<Named<Variation>>{variation_names, "variation"}},
      "What differs from student to student. With any, an answer must name its student");
  add("student", &Challenge::student, kind::Text{}, "In an answer: whose it is");
  add("set_as", &Challenge::set_as, kind::Text{},
      "In an answer: the challenge, for when it is opened again. `grade` never reads it");
}

void properties(Form<ProcessorEntry> /*form*/, auto&& add) {
  using Entry = ProcessorEntry;
  add(required("name"), &Entry::name, kind::Name{}, "As a client's, and by default its `group.id`");
  add("count", &Entry::count, kind::Quantity{Unit::count, 1, limits::clients},
      "Makes `name-0` to `name-(N-1)` in one group, each with a `transactional.id` of its own");
  add(required("input"), &Entry::topics,
      kind::List{kind::Name{}, kind::Lone::preferred, kind::Empty::refused},
      "The topics that it reads");
  add(required("output"), &Entry::output, kind::Name{},
      "Gets one record for each, in the partition of the same number");
  add("from", &Entry::from, kind::time, "When it begins");
  add("processing_time", &Entry::processing_time, kind::time, "For each record");
  add("record_size", &Entry::record_size, kind::Quantity{Unit::size, 1, limits::record_bytes},
      "Of its output");
  add("rack", &Entry::rack, kind::Name{}, "Where it runs");
  add("bootstrap", &Entry::bootstrap,
      kind::List{kind::id, kind::Lone::accepted, kind::Empty::accepted, limits::brokers},
      "Broker ids; by default all");
  add("version", &Entry::version, kind::Name{},
      "Of the Java client; by default the cluster's release");
  add("config", &Entry::config, kind::Config{.scope = Scope::consumer, .with_producer = true},
      "Keys of its consumer and of its producer. `auto.offset.reset` is `earliest` unless given");
}

void properties(Form<RealClient> /*form*/, auto&& add) {
  add(required("name"), &RealClient::name, kind::Name{}, "As a client's. Faults on links go by it");
  add("client_id", &RealClient::client_id, kind::Text{}, "Its `client.id`; by default its name");
  add("rack", &RealClient::rack, kind::Name{}, "Where it runs");
  add("acks", &RealClient::acks, kind::Word<Named<Acks>>{acks_names, "acks"},
      "In a recording: it produced, with these");
  add("transactional", &RealClient::is_transactional, kind::Flag{},
      "In a recording: it did so in transactions");
  add("consumes", &RealClient::consumes, kind::Flag{}, "In a recording: it fetched");
  add("read_committed", &RealClient::reads_committed, kind::Flag{},
      "In a recording: at that isolation level");
  add("shared", &RealClient::is_shared, kind::Flag{},
      "In a recording: for one of several groups, and no request says which");
  add("group", &RealClient::group, kind::Text{},
      "Its `group.id`, for `coordinator(GROUP)` to name");
}

void properties(Form<Recording::Room> /*form*/, auto&& add) {
  add(required("name"), &Recording::Room::name, kind::Name{}, "Of a topic");
  add("partitions", &Recording::Room::partitions,
      kind::Quantity{Unit::count, 0, limits::partitions}, "How many it could come to have");
}

void properties(Form<Recording> /*form*/, auto&& add) {
  constexpr kind::List names{kind::Text{}, kind::Lone::refused, kind::Empty::accepted,
                             limits::clients};
  add("topics", &Recording::topics, kind::List{kind::Object{"room"}},
      "Those that came up, in order");
  add("groups", &Recording::groups, names, "Likewise");
  add("transactional_ids", &Recording::transactional_ids, names, "Likewise");
  add("digest", &Recording::digest, kind::Seed{}, "Of the run up to its `duration`");
  add("visits", &Recording::visits,
      kind::List{kind::Visit{}, kind::Lone::refused, kind::Empty::accepted, limits::visits},
      "A line for each connection, request and close");
}

void properties(Form<Document> /*form*/, auto&& add) {
  const kind::List fixes{kind::Word<FixInfo>{all_fixes(), "fix"}};
  const auto list_of = [](auto item, const Limit& limit) {
    return kind::List{item, kind::Lone::accepted, kind::Empty::accepted, limit};
  };
  add("$schema", &Document::schema, kind::Text{}, "For editors; ignored");
  add("format", &Document::format, kind::Quantity{Unit::count, 1, {1, {}}},
      "The version of this format");
  add("name", &Document::name, kind::Text{}, "By default the file's name without its extension");
  add("description", &Document::description, kind::Text{}, "Shown by `highwater list`");
  add("kafka", &Document::kafka, kind::Release{},
      "The release of servers, and of Java clients that name no other");
  add("without", &Document::without, fixes, "Fixes to switch off");
  add("with", &Document::with, fixes, "Later fixes to switch on");
  add("seed", &Document::seed, kind::Seed{}, "Decides everything random");
  add("duration", &Document::duration, kind::Quantity{Unit::time, 1, limits::microseconds},
      "Simulated time before the run settles");
  add("cluster", &Document::cluster, kind::Object{"cluster"}, "The servers and their hardware");
  add("clusters", &Document::clusters, list_of(kind::Object{"named_cluster"}, limits::clusters),
      "Several, instead of `cluster`");
  add("links", &Document::links, list_of(kind::Object{"link"}, limits::links),
      "Wide-area links between clusters or racks");
  add("topics", &Document::topics, list_of(kind::Object{"topic"}, limits::partitions),
      "They exist at time 0");
  add("producers", &Document::producers, list_of(kind::Object{"producer"}, limits::clients),
      "Applications that write");
  add("consumers", &Document::consumers, list_of(kind::Object{"consumer"}, limits::clients),
      "Applications that read. One without a `group.id` reads every partition of its topics");
  add("processors", &Document::processors, list_of(kind::Object{"processor"}, limits::clients),
      "Applications that read, transform and write, in transactions if they have a "
      "`transactional.id`");
  add("mirrors", &Document::mirrors, list_of(kind::Object{"mirror"}, limits::links),
      "MirrorMaker 2, one for each direction");
  add("real_clients", &Document::real_clients,
      list_of(kind::Object{"real_client"}, limits::clients),
      "Applications that connect to `serve`, for the timeline to name");
  add("timeline", &Document::timeline, list_of(kind::Step{}, limits::steps),
      "Faults, admin calls and expectations");
  add("expect", &Document::expect, kind::Outcome{}, "What must hold after settling");
  add("challenge", &Document::challenge, kind::Object{"challenge"},
      "Makes the scenario an exercise for `grade`, with its expectations as the goal");
  add("recording", &Document::recording, kind::Object{"recording"},
      "What real clients sent, as `serve --record` writes it");
}

// The words in a scenario's own `expect`. Its other properties are result fields.
void properties(Form<Outcome> /*form*/, auto&& add) {
  add("verdict", &Outcome::verdicts,
      kind::List{kind::Word<Named<Verdict>>{verdict_names, "verdict"}, kind::Lone::preferred},
      "The verdict is one of these");
  add("findings", &Outcome::findings,
      kind::List{kind::Word<Named<FindingKind>>{finding_kind_names, "finding kind"}},
      "Each of these is found; any other violation fails");
}

}  // namespace highwater::scenario
