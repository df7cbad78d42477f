#include "kafka/zookeeper/controller_thread.hpp"

#include <algorithm>
#include <iterator>

#include "kafka/zookeeper/vocabulary.hpp"

namespace highwater::zookeeper {

void ControllerThread::then(std::vector<Step> steps) {
  std::move(steps.rbegin(), steps.rend(), std::back_inserter(agenda_));
}

void ControllerThread::abandon_event(Context& context) {
  if (caller_) reply(context, error_response(caller_->api, Error::not_controller));
  agenda_.clear();
}

std::optional<Step> ControllerThread::next_step() {
  if (waiting_ || (agenda_.empty() && events_.empty())) return std::nullopt;
  if (agenda_.empty()) return events_.pop_front();
  Step step = std::move(agenda_.back());
  agenda_.pop_back();
  return step;
}

void ControllerThread::block(Step step, ZkCall call) {
  HW_ASSERT(!waiting_ && !call.operations.empty());
  waiting_ = std::move(step);
  call_ = std::move(call);
}

void ControllerThread::reply(Context& context, Message response) {
  respond(context, std::exchange(caller_, std::nullopt).value().connection, std::move(response));
}

}  // namespace highwater::zookeeper
