// The words that each request has in a recording. Users keep recordings, so none may move.
#pragma once

#include <boost/mp11/list.hpp>

#include "scenario/visit.hpp"

namespace highwater::scenario {

using RecordedRequests = boost::mp11::mp_list<
    ApiVersionsRequest, SaslHandshakeRequest, SaslAuthenticateRequest, MetadataRequest,
    InitProducerIdRequest, ProduceRequest, FetchRequest, ListOffsetsRequest,
    OffsetsForLeaderEpochRequest, DeleteRecordsRequest, FindCoordinatorRequest, JoinGroupRequest,
    SyncGroupRequest, HeartbeatRequest, LeaveGroupRequest, ConsumerGroupHeartbeatRequest,
    OffsetCommitRequest, OffsetFetchRequest, OffsetDeleteRequest, DescribeGroupsRequest,
    ListGroupsRequest, DeleteGroupsRequest, AddPartitionsToTxnRequest, AddOffsetsToTxnRequest,
    TxnOffsetCommitRequest, EndTxnRequest, CreateTopicsRequest, CreatePartitionsRequest,
    DeleteTopicsRequest, IncrementalAlterConfigsRequest, ElectLeadersRequest,
    AlterPartitionReassignmentsRequest, ListPartitionReassignmentsRequest,
    AlterClientQuotasRequest>;

void words_of(BatchNotes& its, auto& io) {
  io(its.resent, its.keys);
}
void words_of(BatchNotes::Resent& its, auto& io) {
  io(its.place, its.count, its.earlier, its.moved_from);
}
void words_of(BatchNotes::Key& its, auto& io) {
  io(its.number, its.is_tombstone);
}
void words_of(ProducerIdentity& its, auto& io) {
  io(its.id, its.epoch);
}
void words_of(Transactor& its, auto& io) {
  io(its.id, its.producer, its.has_version_2, its.knows_abortable);
}
void words_of(TopicPartition& its, auto& io) {
  io(its.topic, its.index);
}
void words_of(ConfigEntry& its, auto& io) {
  io(its.key, its.value);
}
void words_of(MemberId& its, auto& io) {
  io(its.prefix, its.uuid, its.client);
}
void words_of(Credentials& its, auto& io) {
  io(its.group, its.member, its.instance, its.generation);
}
void words_of(Subscriber& its, auto& io) {
  io(its.id, its.instance, its.topics, its.owned, its.generation, its.protocols);
}
void words_of(CommittedOffset& its, auto& io) {
  io(its.offset, its.leader_epoch, its.topic, its.metadata);
}
void words_of(Batch& its, auto& io) {
  io(its.records.first, its.records.count, its.producer_id, its.producer_epoch, its.base_sequence,
     its.bytes);
}
void words_of(SaslAuthenticateRequest& its, auto& io) {
  io(its.is_right);
}
void words_of(MetadataRequest& its, auto& io) {
  io(its.topics, its.allow_auto_create, its.in_full);
}
void words_of(InitProducerIdRequest& its, auto& io) {
  io(its.transactional_id, its.transaction_timeout, its.current);
}
void words_of(ProduceRequest& its, auto& io) {
  io(its.acks, its.timeout, its.transactor, its.partitions);
}
void words_of(ProduceRequest::Partition& its, auto& io) {
  io(its.partition, its.topic, its.batch);
}
void words_of(FetchRequest& its, auto& io) {
  io(its.full, its.reads_committed, its.rack, its.max_wait, its.min_bytes, its.max_bytes,
     its.partition_max_bytes, its.partitions, its.forgotten);
}
void words_of(FetchRequest::Partition& its, auto& io) {
  io(its.partition, its.current_leader_epoch, its.offset);
}
void words_of(OneOf<ListOffsetsRequest, OffsetsForLeaderEpochRequest,
                    AlterPartitionReassignmentsRequest> auto& its,
              auto& io) {
  io(its.partitions);
}
void words_of(ListOffsetsRequest::Partition& its, auto& io) {
  io(its.partition, its.current_leader_epoch, its.which);
}
void words_of(OffsetsForLeaderEpochRequest::Partition& its, auto& io) {
  io(its.partition, its.current_leader_epoch, its.epoch);
}
void words_of(AlterPartitionReassignmentsRequest::Partition& its, auto& io) {
  io(its.partition, its.replicas);
}
void words_of(DeleteRecordsRequest& its, auto& io) {
  io(its.partition, its.before, its.timeout);
}
void words_of(FindCoordinatorRequest& its, auto& io) {
  io(its.key);
}
void words_of(JoinGroupRequest& its, auto& io) {
  io(its.group, its.has_member_id, its.subscriber, its.assignors, its.session_timeout,
     its.rebalance_timeout, its.knows_member_id_required);
}
void words_of(SyncGroupRequest& its, auto& io) {
  io(its.from, its.assignment, its.as_written);
}
void words_of(OneOf<HeartbeatRequest, LeaveGroupRequest, DescribeGroupsRequest,
                    DeleteGroupsRequest> auto& its,
              auto& io) {
  io(its.from);
}
void words_of(ConsumerGroupHeartbeatRequest& its, auto& io) {
  io(its.from, its.topics, its.rebalance_timeout, its.assignor, its.owned);
}
void words_of(OneOf<OffsetCommitRequest, OffsetDeleteRequest, AddPartitionsToTxnRequest> auto& its,
              auto& io) {
  io(its.from, its.partitions);
}
void words_of(OffsetFetchRequest& its, auto& io) {
  io(its.from, its.partitions, its.requires_stable, its.takes_the_rest);
}
void words_of(AddOffsetsToTxnRequest& its, auto& io) {
  io(its.from, its.group);
}
void words_of(TxnOffsetCommitRequest& its, auto& io) {
  io(its.transactor, its.from, its.partitions);
}
void words_of(EndTxnRequest& its, auto& io) {
  io(its.from, its.commits);
}
void words_of(CreateTopicsRequest& its, auto& io) {
  io(its.topics, its.validates_only);
}
void words_of(CreateTopicsRequest::Topic& its, auto& io) {
  io(its.topic, its.partitions, its.replication_factor, its.assignment, its.config);
}
void words_of(CreatePartitionsRequest& its, auto& io) {
  io(its.topic, its.count, its.assignment, its.validates_only);
}
void words_of(DeleteTopicsRequest& its, auto& io) {
  io(its.topic);
}
void words_of(IncrementalAlterConfigsRequest& its, auto& io) {
  io(its.resources, its.validates_only);
}
void words_of(IncrementalAlterConfigsRequest::Resource& its, auto& io) {
  io(its.topic, its.broker, its.set, its.deleted);
}
void words_of(sim::Bandwidth& its, auto& io) {
  io(its.bytes_per_second);
}
void words_of(AlterClientQuotasRequest& its, auto& io) {
  io(its.client_id, its.quota.produce, its.quota.fetch);
}
void words_of(ElectLeadersRequest& its, auto& io) {
  io(its.type, its.partitions);
}
void words_of(OneOf<ApiVersionsRequest, SaslHandshakeRequest, ListGroupsRequest,
                    ListPartitionReassignmentsRequest> auto& /*its*/,
              auto& /*io*/) {}

}  // namespace highwater::scenario
