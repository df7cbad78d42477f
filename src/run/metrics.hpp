// Time series of a run, under the names that Kafka's monitoring knows.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kafka/protocol/ids.hpp"

namespace highwater::cluster {

// A JMX MBean `DOMAIN:type=TYPE,name=NAME`. One without a type is not Kafka's own, and has only the
// name that Prometheus knows it by.
struct Metric {
  enum class Kind : std::uint8_t {
    gauge,
    counter,     // since its process started
    count,       // of a histogram, likewise
    percentile,  // of a histogram, in microseconds
    attribute,   // a gauge that is the attribute NAME of `DOMAIN:type=TYPE`, as clients have them
  };

  std::string_view domain;
  std::string_view type;
  std::string_view name;
  Kind kind = Kind::gauge;

  auto operator<=>(const Metric&) const = default;
};

struct SeriesKey {
  struct Tag {
    std::string_view name;
    std::string value;

    auto operator<=>(const Tag&) const = default;
  };

  Metric metric;
  std::optional<NodeId> node;  // none: it is of the whole cluster
  std::vector<Tag> tags;
  std::int32_t percentile = 0;
  std::optional<SiteId> site;  // if it is of one cluster, and that has a name

  auto operator<=>(const SeriesKey&) const = default;
};

struct Sample {
  Instant at;
  std::int64_t value = 0;
};

// A series has no sample where its node could not have been asked.
using Metrics = std::map<SeriesKey, std::vector<Sample>>;

}  // namespace highwater::cluster
