#include "tests/broker/rig.hpp"

namespace highwater::broker {

Rig::Rig(std::string_view json)
    : blueprint_(test::parse(json)),
      server_(environment_.world.add_machine("broker", {}, blueprint_.scenario.cluster.disk)),
      peer_(environment_.world.add_machine("peer")) {
  environment_.sites[0].names = blueprint_.layout->names();
  environment_.world.start_process(server_);
  environment_.world.start_process(peer_);
  environment_.sites[0].addresses = {
      {BrokerId{1}, server_}, {BrokerId{2}, peer_}, {BrokerId{3}, peer_}};
  Context{environment_, peer_}.listen(broker_port, {});

  const auto& server = std::get<ServerSetup>(blueprint_.setups.front());
  const MetadataImage& metadata = *blueprint_.layout->metadata();
  const BrokerSetup setup{.id = BrokerId{1},
                          .epoch = metadata.find(BrokerId{1})->epoch,
                          .settings = server.member.settings,
                          .service_times = server.service_times};
  Context context{environment_, server_};
  broker_.emplace(context, setup, metadata, log::LogDirectory{});
  RequestPath::open(context);
  wait(10ms);
}

ConnectionId Rig::connect() {
  const ConnectionId connection = Context{environment_, peer_}.connect(server_, broker_port, {});
  wait(2ms);
  return connection;
}

void Rig::send(ConnectionId connection, Message message) {
  Context{environment_, peer_}.send(connection, std::move(message));
}

void Rig::say(ConnectionId connection, Message message) {
  send(connection, std::move(message));
  wait(1ms);
}

void Rig::wait(Duration time) {
  const Instant end = now() + time;
  while (environment_.world.next_time() < end) {
    const std::optional<Input> input = environment_.world.step();
    if (!input) continue;
    if (input->node == peer_) {
      hear(*input);
    } else {
      Context context{environment_, server_};
      broker_->handle(context, *input);
    }
  }
  environment_.world.advance_to(end);
}

void Rig::hear(const Input& input) {
  if (input.cause == Cause::message) received_[input.connection].push_back({now(), *input.message});
  if (input.cause == Cause::disconnected) closed_.push_back(input.connection);
  if (input.cause == Cause::accepted) fetcher_ = input.connection;
}

ProduceRequest Rig::produce(Acks acks, std::uint32_t partition, std::int32_t records) {
  const Batch batch{.records = {.count = records}, .bytes = 100 * records};
  return {.acks = acks, .timeout = 30s, .partitions = {{PartitionId{partition}, batch}}};
}

FetchRequest Rig::consumer_fetch(std::int64_t offset) {
  return {.max_wait = 500ms,
          .max_bytes = 1'000'000,
          .partition_max_bytes = 1'000'000,
          .partitions = {{.current_leader_epoch = LeaderEpoch{0}, .offset = {offset}}}};
}

FetchRequest Rig::follower_fetch(std::int32_t broker, std::int64_t offset) const {
  FetchRequest request = consumer_fetch(offset);
  const BrokerId id{broker};
  request.replica = FetchRequest::Replica{id, blueprint_.layout->metadata()->find(id)->epoch};
  return request;
}

}  // namespace highwater::broker
