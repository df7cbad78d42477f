#include "client/consumer.hpp"

#include <algorithm>
#include <utility>

namespace highwater::client {
namespace {

constexpr std::int32_t consumer_max_in_flight = 100;

}  // namespace

Consumer::Consumer(std::shared_ptr<const ConsumerSetup> setup)
    : setup_(std::move(setup)),
      network_(setup_->settings.client, setup_->bootstrap,
               {setup_->topics.data(), setup_->topics.size()}, consumer_max_in_flight),
      subscription_(setup_->settings.auto_offset_reset),
      offsets_(setup_->settings),
      fetcher_(setup_->settings) {}

void Consumer::start(Context& context) {
  schedule_end_offsets(context);
  run(context);
}

void Consumer::handle(Context& context, const Input& input) {
  if (owner_of(input.tag) == Owner::client) {
    application_.rings(context, input);
    end_offsets_.rings(context, input);
  } else {
    for (const Reply& reply : network_.handle(context, input)) {
      if (reply.api == Api::consumer_fetch) {
        fetcher_.on_reply(context, reply, network_.metadata());
      } else {
        offsets_.on_reply(context, reply, network_.metadata(), subscription_);
      }
    }
  }
  run(context);
}

void Consumer::close(Context& context) {
  next_poll_at_ = never;
  context.exit(ExitReason::stopped);
}

std::optional<Offset> Consumer::position(PartitionId partition) const {
  const std::optional<Slot> slot = network_.metadata().slot_of(partition);
  if (!slot || *slot >= subscription_.partitions().end_slot()) return std::nullopt;
  const Subscription::Partition& assigned = subscription_[*slot];
  return assigned.state == Subscription::State::awaiting_reset ? std::nullopt : assigned.offset;
}

std::vector<PartitionId> Consumer::assignment() const {
  std::vector<PartitionId> ids;
  for (const auto& partition : subscription_.partitions()) ids.push_back(partition.id);
  std::ranges::sort(ids);
  return ids;
}

// The application's loop, up to where it has to wait.
void Consumer::run(Context& context) {
  const Duration each = setup_->processing_time;
  while (next_poll_at_ <= context.now() && !subscription_.has_thrown()) {
    const std::int64_t records = poll(context);
    if (records > 0 && each > Duration{}) {
      next_poll_at_ = context.now() + each * std::min(records, forever / each);
    } else if (!fetcher_.has_buffered()) {
      return;
    }
  }
  if (!subscription_.has_thrown()) application_.by(context, next_poll_at_);
}

// ClassicKafkaConsumer.poll sends the next fetches before it returns, so that they overlap with
// the processing.
std::int64_t Consumer::poll(Context& context) {
  Metadata& metadata = network_.metadata();
  subscription_.follow(context, metadata);
  const std::int64_t records = fetcher_.collect(context, metadata, subscription_);
  if (subscription_.has_thrown()) return records;

  if (end_offsets_at_ <= context.now()) {
    offsets_.ask_for_end_offsets(context.now(), metadata);
    schedule_end_offsets(context);
  }
  end_offsets_.by(context, end_offsets_at_);
  network_.refresh_metadata(context);
  offsets_.poll(context, network_, subscription_);
  network_.refresh_metadata(context);  // which the questions about offsets may have asked for
  fetcher_.send_fetches(context, network_, subscription_);
  return records;
}

void Consumer::schedule_end_offsets(Context& context) {
  if (const auto interval = setup_->poll_end_offsets)
    end_offsets_at_ = from_now(context, *interval);
}

}  // namespace highwater::client
