#pragma once

#include "scenario/import/deployment/container.hpp"
#include "scenario/import/deployment/membership.hpp"

namespace highwater::importer {

// The servers that some containers come to, which must be one cluster.
class Fleet {
 public:
  explicit Fleet(const FileReading& reading) : reading_(&reading) {}

  // `replicas` is empty for one.
  void add(const Container& container, const Setting& replicas);
  // Where the ids are not given, they begin with that one.
  void deploy(BrokerId first_id) &&;

 private:
  void add_server(PropertiesFile file, const Settings& environment, std::int32_t count);

  const FileReading* reading_;
  Deployment deployment_;
  ClusterMembership membership_;
};

}  // namespace highwater::importer
