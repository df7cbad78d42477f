// The properties of the steps of a cluster's life.
#pragma once

#include "scenario/json/kinds.hpp"
#include "scenario/life_cycle.hpp"

namespace highwater::scenario {

void properties(Form<FillDisk> /*form*/, auto&& add) {
  add(required("nodes"), &FillDisk::nodes, kind::servers, "");
  add("dir", &FillDisk::dir, kind::log_dir, "Only that log directory, counted from 0");
}

void properties(Form<ResizeDisk> /*form*/, auto&& add) {
  add(required("nodes"), &ResizeDisk::nodes, kind::servers, "");
  add(required("capacity"), &ResizeDisk::capacity, kind::capacity, "");
}

void properties(Form<Upgrade> /*form*/, auto&& add) {
  add(required("nodes"), &Upgrade::nodes, kind::servers, "");
  add("kafka", &Upgrade::kafka, kind::Release{}, "");
  add("config", &Upgrade::config, kind::Config{Scope::server, true}, "Keys to set in their files");
}

void properties(Form<SetFeature> /*form*/, auto&& add) {
  add(required("feature"), &SetFeature::feature,
      kind::Word<Named<Feature>>{feature_names, "feature"}, "");
  add(required("level"), &SetFeature::level, kind::Scalar{},
      R"(A number, or for `metadata.version` also a name such as `"3.9"` or `"3.9-IV0"`)");
}

void properties(Form<FeatureLevels> /*form*/, auto&& add) {
  constexpr kind::Quantity one{Unit::count, 0, {1, {}}};
  add("metadata.version", &FeatureLevels::metadata, kind::Scalar{},
      "By default the latest that every server has");
  add("kraft.version", &FeatureLevels::kraft, one,
      "1: voters can be changed. By default only if the timeline changes them");
  add("group.version", &FeatureLevels::group, one, "1: groups can use `group.protocol=consumer`");
  add("transaction.version", &FeatureLevels::transaction, kind::Quantity{Unit::count, 0, {2, {}}},
      "2: each transaction has an epoch of its own, and adds its partitions by writing");
  add("eligible.leader.replicas.version", &FeatureLevels::eligible_leader_replicas, one,
      "1: eligible leader replicas");
}

void properties(Form<DeleteTopic> /*form*/, auto&& add) {
  add(required("topic"), &DeleteTopic::topic, kind::Name{}, "");
}

void properties(Form<DeleteRecords> /*form*/, auto&& add) {
  add(required("partition"), &DeleteRecords::partition, kind::Partition{}, "");
  add("before", &DeleteRecords::before, kind::Quantity{Unit::count, 0, {kind::petabyte, {}}},
      "An offset; by default the high watermark");
}

void properties(Form<ResetOffsets> /*form*/, auto&& add) {
  add(required("group"), &ResetOffsets::group, kind::Name{}, "");
  add(required("topic"), &ResetOffsets::topic, kind::Name{}, "");
  add(required("to"), &ResetOffsets::to, kind::Scalar{},
      "`earliest`, `latest` or an offset, for each partition");
}

template <OneOf<RemoveBroker, RemoveController> Removal>
void properties(Form<Removal> /*form*/, auto&& add) {
  add(required("id"), &Removal::id, kind::id, "");
}

void properties(Form<AddController> /*form*/, auto&& add) {
  add(required("id"), &AddController::id, kind::id, "");
  add("rack", &AddController::rack, kind::Name{}, "");
  add("kafka", &AddController::kafka, kind::Release{},
      "By default the newest that a server runs by then");
  add("config", &AddController::config, kind::Config{Scope::server, true},
      "On top of the cluster's");
}

void properties(Form<ChangeAddress> /*form*/, auto&& add) {
  add(required("nodes"), &ChangeAddress::nodes, kind::servers, "");
  add("same_name", &ChangeAddress::same_name, kind::Flag{},
      "A broker keeps the name that it advertises, and only DNS changes");
}

void properties(Form<SetQuota> /*form*/, auto&& add) {
  add("client", &SetQuota::client, kind::Name{},
      "A `client.id`, which by default is the client's name. Without it, the default for each");
  add("producer_byte_rate", &SetQuota::producer_byte_rate, kind::bandwidth, "On each broker");
  add("consumer_byte_rate", &SetQuota::consumer_byte_rate, kind::bandwidth, "On each broker");
}

}  // namespace highwater::scenario
