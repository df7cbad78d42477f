#include "explore/fuzz/stand_ins.hpp"

#include <algorithm>

#include "kafka/config/keys.hpp"
#include "scenario/settings.hpp"

namespace highwater::explore {

scenario::Consumer as_reader(scenario::Consumer consumer) {
  if (!consumer.output) return consumer;
  scenario::Consumer reader{half_of(consumer, Scope::consumer), consumer.processing_time};
  reader.commit = commit_of(consumer);
  if (!scenario::value_in(reader.config, keys::auto_offset_reset))
    reader.config.push_back({keys::auto_offset_reset, "earliest"});
  return reader;
}

std::vector<scenario::Consumer> readers_in(const scenario::Scenario& scenario) {
  std::vector<scenario::Consumer> readers;
  std::ranges::transform(scenario.consumers, std::back_inserter(readers), as_reader);
  return readers;
}

std::vector<scenario::Producer> writers_in(const scenario::Scenario& scenario) {
  std::vector<scenario::Producer> writers = scenario.producers;
  for (const scenario::Consumer& each : scenario.consumers) {
    if (each.output) writers.push_back(producer_of(each));
  }
  return writers;
}

}  // namespace highwater::explore
