#include "scenario/settings.hpp"

#include "protocol/config_view.hpp"

namespace highwater::scenario {

Rules rules_of(const Scenario& scenario) {
  return highwater::rules_of(scenario.kafka, scenario.without, scenario.with);
}

ServerSettings settings_of(const Scenario& scenario, const Server& server) {
  return server_settings({scenario.kafka, Scope::server, server.config, &scenario.cluster.config});
}

TopicOverrides overrides_of(const Scenario& scenario, const Topic& topic) {
  return topic_overrides({scenario.kafka, Scope::topic, topic.config},
                         {scenario.kafka, Scope::server, scenario.cluster.config});
}

ProducerSettings settings_of(const Scenario& scenario, const Producer& producer) {
  return producer_settings({scenario.kafka, Scope::producer, producer.config});
}

ConsumerSettings settings_of(const Scenario& scenario, const Consumer& consumer) {
  return consumer_settings({scenario.kafka, Scope::consumer, consumer.config});
}

AdminSettings admin_settings_of(const Scenario& scenario) {
  const Config defaults;
  return admin_settings({scenario.kafka, Scope::admin, defaults});
}

}  // namespace highwater::scenario
