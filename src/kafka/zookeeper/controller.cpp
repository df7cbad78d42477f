// The controller's thread, which takes one event at a time.
#include "kafka/zookeeper/controller.hpp"

#include <algorithm>
#include <utility>

#include "kafka/zookeeper/meaning.hpp"

namespace highwater::zookeeper {
namespace {

constexpr Tag rebalance_tag = tag(Owner::controller, Controller::listener_kind + 1);

// What a broker does whether or not it is the controller.
bool needs_no_term(const Step& step) {
  return std::holds_alternative<Reelect>(step) || std::holds_alternative<Claim>(step) ||
         std::holds_alternative<Serve>(step);
}

bool has_error(const ZkResults& results, ZkError error) {
  return std::ranges::count(results, error, &ZkResult::error) > 0;
}

}  // namespace

Controller::Controller(const MemberSetup& setup, BrokerId self)
    : self_(self), settings_(setup.settings), rules_(setup.rules), channels_(setup) {}

FolderSet Controller::first_watches(bool is_active) {
  return FolderSet{}
      .set(raw(Folder::controller))
      .set(raw(Folder::brokers), is_active)
      .set(raw(Folder::isr_changes), is_active);
}

void Controller::assume_active(Context& context, const MetadataImage& image) {
  term_ = Term{.epoch = first_controller_epoch, .image = image};
  context.observe(ControllerActivated{QuorumEpoch{raw(term_->epoch)}});
  for (const BrokerId broker : live_brokers()) channels_.open(context, broker);
  schedule_rebalance(context, settings_->leader_imbalance_check_interval);
}

void Controller::on_registered(Context& context) {
  enqueue(context, Reelect{});
}

// It comes before any event that waits, but not before the end of the present one.
void Controller::on_expired(Context& context) {
  agenda_.insert(agenda_.begin(), Resign{});
  work(context);
}

void Controller::on_changed(Context& context, Folder folder) {
  switch (folder) {
    case Folder::controller: enqueue(context, Reelect{}); break;
    case Folder::brokers: enqueue(context, ReadBrokers{}); break;
    case Folder::isr_changes: enqueue(context, ReadIsrChanges{}); break;
    case Folder::states: enqueue(context, CheckReassignments{}); break;
    default: break;
  }
}

void Controller::serve(Context& context, ConnectionId connection, Message request) {
  enqueue(context, Serve{connection, std::move(request)});
}

void Controller::handle(Context& context, const Input& input) {
  if (owner_of(input.tag) == Owner::broker_channels) {
    channels_.handle(context, input);
  } else if (rebalance_.rings(context, input.tag)) {
    enqueue(context, Rebalance{});
  }
}

void Controller::on_results(Context& context, const ZkResults& results) {
  const Step step = std::exchange(waiting_, std::nullopt).value();
  if (has_error(results, ZkError::session_expired) ||
      has_error(results, ZkError::controller_moved)) {
    abandon_event(context);
  } else {
    std::visit(
        [&](const auto& each) {
          if constexpr (requires { this->end(context, each, results); })
            this->end(context, each, results);
        },
        step);
  }
  work(context);
}

// --- The thread

void Controller::enqueue(Context& context, Step event) {
  events_.push_back(std::move(event));
  work(context);
}

void Controller::work(Context& context) {
  while (!waiting_ && !(agenda_.empty() && events_.empty())) {
    if (agenda_.empty()) agenda_.push_back(events_.pop_front());
    Step step = std::move(agenda_.back());
    agenda_.pop_back();
    if (!term_ && !needs_no_term(step)) continue;
    std::visit([&](const auto& each) { this->begin(context, each); }, step);
    if (call_ && call_->operations.empty()) {
      call_.reset();
      waiting_ = std::move(step);
      on_results(context, {});
    } else if (call_) {
      waiting_ = std::move(step);
    }
  }
}

void Controller::then(std::vector<Step> steps) {
  std::move(steps.rbegin(), steps.rend(), std::back_inserter(agenda_));
}

void Controller::write(ZkCall call) {
  if (rules_.guards_controller_writes) call.guard = term_->epoch_version;
  call_ = std::move(call);
}

void Controller::abandon_event(Context& context) {
  if (caller_) reply(context, error_response(caller_->api, Error::not_controller));
  agenda_ = {Resign{}};
}

void Controller::reply(Context& context, Message response) {
  respond(context, std::exchange(caller_, std::nullopt).value().connection, std::move(response));
}

void Controller::schedule_rebalance(Context& context, Duration after) {
  if (settings_->auto_leader_rebalance)
    rebalance_.set(context, context.now() + nonzero(after), rebalance_tag);
}

}  // namespace highwater::zookeeper
