#include "kafka/kraft/publisher.hpp"

#include <utility>

namespace highwater::kraft {
namespace {

constexpr Duration longest_publishing_delay = 20ms;

}  // namespace

void Publisher::submit(Context& context, Notice notice, MetadataOffset end) {
  if (waiting_.empty()) {
    alarm_.set(context, context.now() + context.random().below(longest_publishing_delay),
               tag(Owner::publisher, 0));
  }
  waiting_.push_back(std::move(notice));
  submitted_end_ = end;
}

void Publisher::skip_to(MetadataOffset end) {
  submitted_end_ = end;
  if (waiting_.empty()) applied_end_ = end;
}

void Publisher::on_timer(Context& context, Tag timer, Notices& notices) {
  if (alarm_.rings(context, timer)) publish(notices);
}

void Publisher::publish(Notices& notices) {
  alarm_.clear();
  for (Notice& notice : std::exchange(waiting_, {})) notices.push_back(std::move(notice));
  applied_end_ = submitted_end_;
}

}  // namespace highwater::kraft
