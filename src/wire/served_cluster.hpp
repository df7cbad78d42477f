#pragma once

#include <functional>
#include "wire/group_words.hpp"
#include "wire/records/log_bytes.hpp"
#include "wire/records/record_numbers.hpp"
#include "wire/sasl.hpp"

namespace highwater::wire {

struct ServingOptions {
  std::string host = "127.0.0.1";  // as it is advertised
  std::map<BrokerId, std::int32_t> ports;
  Users users;  // with any, SASL is required
  Bytes most_stored = Bytes{4} << 30U;
  UnixClock clock;
  std::function<void(const std::string&)> log = [](const std::string&) {};
};

// What a new connection to a broker meets.
enum class Welcome : std::uint8_t { accepted, refused, silence };

// A run, and all that its real clients have sent which the simulation does not hold.
class ServedCluster {
 public:
  // The scenario must be valid, and have one cluster and no recording.
  ServedCluster(scenario::Scenario scenario, ServingOptions serving);
  ServedCluster(const ServedCluster&) = delete;
  ServedCluster& operator=(const ServedCluster&) = delete;

  [[nodiscard]] const cluster::Cluster& cluster() const { return run.cluster(); }
  [[nodiscard]] const scenario::Scenario& setting() const {
    return cluster().nodes.blueprint().scenario;
  }
  // As the controller has committed it.
  [[nodiscard]] const MetadataImage& metadata() const { return cluster().observer().metadata(); }
  [[nodiscard]] NodeId node_of(BrokerId broker) const {
    return cluster().layout().brokers().at(broker);
  }
  [[nodiscard]] const ServerSettings& settings_at(BrokerId broker) const {
    return *std::get<broker::ServerSetup>(cluster().nodes.setup_of(node_of(broker)))
                .member.settings;
  }
  // Whether the topic is there, and has the id that the client goes by, if it does.
  [[nodiscard]] bool is_current(const TopicRef& topic) const;
  // By its name and by its id.
  [[nodiscard]] TopicRef reference_to(TopicId topic) const;
  [[nodiscard]] Endpoint endpoint_of(BrokerId broker) const;
  // Nobody knows whose a connection is before its first request, so a cut stalls only that.
  [[nodiscard]] Welcome welcome_at(BrokerId broker) const;
  // The most that a topic can get by default.
  [[nodiscard]] std::int32_t default_partitions() const { return default_partitions_; }
  LogBytes log_bytes(PartitionId partition) {
    return {cluster(), payloads, partition, options.clock};
  }

  // Returns why there is no room for that many more bytes, if there is none.
  std::optional<std::string> make_room(Bytes bytes);
  // It happens now.
  void play(scenario::Visit visit);
  // It must be valid, and bring no server.
  void add_step(scenario::Step step);
  // Ends the run. What is returned plays it again, and then settles.
  [[nodiscard]] scenario::Scenario recording() &&;

  ServingOptions options;
  cluster::Run run;
  Roster roster;
  GroupWords words{roster};
  PayloadStore payloads;
  RecordNumbers numbers;

 private:
  std::int32_t default_partitions_ = 1;
  std::vector<std::string> visits_;
  Instant next_sweep_;
  bool has_been_full_ = false;
};

}  // namespace highwater::wire
