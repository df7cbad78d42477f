// Each gives the text that one of Kafka's tools would print, and warns of what it could not get.
#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "scenario/live/rdkafka/admin_client.hpp"

namespace highwater::live {

[[nodiscard]] std::string broker_listing(AdminClient& admin, const rd_kafka_metadata_t& metadata,
                                         importer::Remarks& remarks);
// A topic whose settings are refused is left out, since they decide what it can lose.
[[nodiscard]] std::string topic_listing(AdminClient& admin, const rd_kafka_metadata_t& metadata,
                                        std::set<std::string>& listed, importer::Remarks& remarks);
[[nodiscard]] std::string group_listing(AdminClient& admin, const std::set<std::string>& topics,
                                        importer::Remarks& remarks);

// The names of what could not be described, by the reason.
class Refusals {
 public:
  void add(const std::string& name, rd_kafka_resp_err_t error) { names_[error].push_back(name); }
  // "the settings of topics", "so they are left out"
  void report(std::string_view what, std::string_view so, importer::Remarks& remarks) const;

 private:
  std::map<rd_kafka_resp_err_t, std::vector<std::string>> names_;
};

// One of librdkafka's arrays, from the function that gives it and its length.
template <class Owner, class Item>
std::span<Item> items_of(Item* (*get)(const Owner*, std::size_t*), const Owner* owner) {
  std::size_t count = 0;
  Item* items = get(owner, &count);
  return {items, count};
}

}  // namespace highwater::live
