#pragma once

#include "kafka/kraft/vocabulary.hpp"
#include "kafka/runtime/alarm.hpp"

namespace highwater::kraft {

// Passes committed metadata on to the broker, on a thread of its own as Kafka's
// BrokerMetadataPublisher does. So brokers learn of one election some milliseconds apart, and a
// leader can have the answer to its AlterPartition before the metadata of it.
class Publisher {
 public:
  // `end` is the offset up to which the broker will then have applied the metadata.
  void submit(Context& context, Notice notice, MetadataOffset end);
  // For entries with nothing in them.
  void skip_to(MetadataOffset end);
  void on_timer(Context& context, Tag timer, Notices& notices);
  void publish(Notices& notices);

  [[nodiscard]] MetadataOffset applied_end() const { return applied_end_; }

 private:
  Notices waiting_;
  MetadataOffset submitted_end_;
  MetadataOffset applied_end_;
  Alarm alarm_;
};

}  // namespace highwater::kraft
