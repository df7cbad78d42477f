#include "scenario/json/document.hpp"

#include <utility>

namespace highwater::scenario {

Document document_of(const Scenario& scenario) {
  Document document{
      .name = scenario.name,
      .description = scenario.description,
      .kafka = scenario.kafka,
      .without = scenario.without,
      .with = scenario.with,
      .seed = scenario.seed,
      .duration = scenario.duration,
      .cluster = {scenario.cluster},
      .timeline = scenario.timeline,
      .expect = scenario.expect,
      .challenge = scenario.challenge,
  };
  if (scenario.cluster.mode != default_mode(scenario.kafka))
    document.cluster.given_mode = scenario.cluster.mode;
  // Said outright, so that to edit a finding's description does not change its run.
  if (scenario.cluster.punctual ? !scenario.challenge : document.is_punctual_by_default())
    document.cluster.given_punctual = scenario.cluster.punctual;
  for (const Topic& topic : scenario.topics) {
    TopicEntry entry{.name = topic.name, .config = topic.config};
    if (const auto* const spread = std::get_if<Spread>(&topic.layout)) {
      entry.partitions = spread->partitions;
      entry.replication_factor = spread->replication_factor;
    } else {
      entry.assignment = std::get<Assignment>(topic.layout);
    }
    document.topics.push_back(std::move(entry));
  }
  for (const Producer& producer : scenario.producers) document.producers.push_back({producer});
  for (const Consumer& consumer : scenario.consumers) document.consumers.push_back({consumer});
  return document;
}

}  // namespace highwater::scenario
