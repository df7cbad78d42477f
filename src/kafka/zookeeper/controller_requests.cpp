// The requests that reach the controller, and those of an operator's that need only one write.
#include "kafka/zookeeper/controller.hpp"

#include <utility>

#include "kafka/controller/configs.hpp"
#include "kafka/controller/reassignments.hpp"
#include "kafka/controller/topics.hpp"
#include "kafka/zookeeper/meaning.hpp"

namespace highwater::zookeeper {
namespace {

// Above the blocks that brokers have at time 0, which go by their epochs.
constexpr MetadataOffset first_allocated_block{10'000};

}  // namespace

void Controller::begin(Context& context, const Serve& step) {
  caller_ = {step.connection, api_of(step.request)};
  if (!term_) {
    reply(context, error_response(caller_->api, Error::not_controller));
    return;
  }
  std::visit(
      [&](const auto& request) {
        if constexpr (requires { this->serve(context, request); }) {
          this->serve(context, request);
        } else {
          HW_UNREACHABLE();
        }
      },
      step.request);
}

void Controller::begin(Context& context, const Respond& step) {
  reply(context, step.response);
}

// Kafka takes an assignment on trust, so it may name brokers that are down.
void Controller::serve(Context& context, const CreateTopicsRequest& request) {
  MetadataImage known = image();
  for (const auto& topic : request.topics) {
    for (const BrokerList& replicas : topic.assignment) {
      for (const BrokerId replica : replicas) {
        if (context.address_of(replica))
          known.brokers.try_emplace(replica, BrokerRegistration{.id = replica});
      }
    }
  }
  const auto [records, response] =
      controller::create_topics({known, settings_->topic_defaults, rules_}, context.names(),
                                settings_->default_sizes, request, context.random());
  store(records, response);
}

void Controller::serve(Context& context, const CreatePartitionsRequest& request) {
  const auto [records, response] =
      controller::create_partitions(view(), context.names(), request, context.random());
  store(records, response);
}

void Controller::serve(Context& context, const IncrementalAlterConfigsRequest& request) {
  const auto [records, response] = controller::alter_configs(view(), context.names(), request);
  if (rules_.unclean_setting_elects) then({ElectOffline{{Trigger::unclean_sweep}}});
  store(records, response);
}

void Controller::serve(Context& context, const ListPartitionReassignmentsRequest& request) {
  reply(context, controller::list_reassignments(image(), request));
}

void Controller::serve(Context& context, const AllocateProducerIdsRequest& request) {
  if (rules_.notices_bounces && !image().has_epoch(request.broker, request.broker_epoch)) {
    reply(context, AllocateProducerIdsResponse{Error::stale_broker_epoch});
  } else {
    then({AllocateProducerIds{}});
  }
}

void Controller::begin(Context& /*context*/, const AllocateProducerIds& /*step*/) {
  write({{{ZkOperation::Kind::put, {Folder::producer_ids}}}});
}

void Controller::end(Context& context, const AllocateProducerIds& /*step*/,
                     const ZkResults& results) {
  reply(context,
        AllocateProducerIdsResponse{
            .first = producer_id_block(first_allocated_block + results[0].node()->version)});
}

// Kafka writes a topic's node, and creates its partitions when a watch tells of that. Here it is
// one write.
void Controller::store(const controller::RecordList& records, Message response) {
  StoreChange change;
  for (const MetadataRecord& record : records) {
    image().apply(record);
    if (const auto* added = std::get_if<PartitionRecord>(&record))
      change.created.push_back(added->partition);
  }
  change.writes = writes_for(records, image(), term_->epoch);
  then({std::move(change), Respond{std::move(response)}});
}

void Controller::begin(Context& /*context*/, const StoreChange& step) {
  write(step.writes);
}

void Controller::end(Context& context, const StoreChange& step, const ZkResults& /*results*/) {
  for (const PartitionId id : step.created) {
    if (!image().find(id)->leader) term_->offline.insert(id);
  }
  announce(context, {LeaderAndIsrChange::Kind::offline_election}, step.created);
}

}  // namespace highwater::zookeeper
