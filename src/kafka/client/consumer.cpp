#include "kafka/client/consumer.hpp"

#include <utility>

namespace highwater::client {
namespace {

constexpr std::int32_t consumer_max_in_flight = 100;

}  // namespace

Consumer::Consumer(std::shared_ptr<const ConsumerSetup> setup)
    : setup_(std::move(setup)),
      network_(setup_->settings.client, setup_->bootstrap,
               {setup_->topics.data(), setup_->topics.size()}, consumer_max_in_flight),
      subscription_(*setup_),
      offsets_(setup_->settings),
      fetcher_(setup_->settings, setup_->rack) {
  network_.metadata().allow_auto_create(setup_->settings.allow_auto_create);
  if (setup_->group) group_.emplace(*setup_);
}

void Consumer::handle(Context& context, const Input& input) {
  if (owner_of(input.tag) == Owner::client) {
    if (group_) group_->on_timer(context, input);
  } else {
    for (const Reply& reply : network_.handle(context, input)) {
      if (reply.api == Api::consumer_fetch) {
        fetcher_.on_reply(context, reply, network_.metadata(), subscription_);
      } else if (reply.api == Api::find_coordinator ||
                 route_of(reply.api) == Route::to_coordinator) {
        group_->on_reply(parts(context), reply);
      } else {
        offsets_.on_reply(context, reply, network_.metadata(), subscription_);
      }
    }
  }
}

std::optional<Offset> Consumer::position(PartitionId partition) const {
  const std::optional<Slot> slot = network_.metadata().slot_of(partition);
  if (!slot || *slot >= subscription_.partitions().end_slot()) return std::nullopt;
  const Subscription::Partition& assigned = subscription_[*slot];
  if (subscription_.keeps_position(*slot)) return assigned.offset;
  return assigned.state <= Subscription::State::awaiting_reset ? std::nullopt : assigned.offset;
}

Offset Consumer::last_reset(PartitionId partition) const {
  return subscription_[network_.metadata().slot_of(partition).value()].last_reset;
}

std::vector<PartitionId> Consumer::assignment() const {
  return {subscription_.assignment().begin(), subscription_.assignment().end()};
}

// ClassicKafkaConsumer.poll sends the next fetches before it returns, so that they overlap with
// the processing.
std::int64_t Consumer::poll(Context& context, sim::Fifo<RecordsConsumed>& records) {
  Metadata& metadata = network_.metadata();
  subscription_.follow(context, metadata);
  if (group_) group_->poll(parts(context));
  const std::int64_t count =
      may_read() ? fetcher_.collect(context, metadata, subscription_, records) : 0;
  if (subscription_.has_thrown()) return count;

  network_.refresh_metadata(context);
  offsets_.poll(context, network_, subscription_);
  network_.refresh_metadata(context);  // which the questions about offsets may have asked for
  if (may_read()) fetcher_.send_fetches(context, network_, subscription_);
  return count;
}

// Before 2.5, KafkaConsumer.poll went no further until ConsumerCoordinator.poll had succeeded.
bool Consumer::may_read() const {
  return setup_->settings.client.rules.reads_outside_group || !group_ ||
         (group_->has_coordinator() && group_->is_stable());
}

}  // namespace highwater::client
