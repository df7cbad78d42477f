#pragma once

#include "scenario/import/deployment/container.hpp"
#include "scenario/import/deployment/membership.hpp"

namespace highwater::importer {

// The servers that some containers come to, which must be one cluster.
class Fleet {
 public:
  explicit Fleet(const FileReading& reading) : reading_(&reading) {}

  // `replicas` is empty for one. Returns whether it runs a server of Kafka.
  bool add(const Container& container, const Setting& replicas);
  // Where the ids are not given, they begin with that one.
  void deploy(BrokerId first_id) &&;

 private:
  void add_server(PropertiesFile file, const Settings& environment, std::int32_t count);

  [[nodiscard]] std::int32_t ensemble_size() const;

  const FileReading* reading_;
  Deployment deployment_;
  ClusterMembership membership_;
  std::int32_t joined_zookeepers_ = 0;
  std::int32_t lone_zookeepers_ = 0;   // nothing shows that they know of others
  std::int32_t named_zookeepers_ = 0;  // by a broker
};

}  // namespace highwater::importer
