// What each part of a mirror works with, for the length of one input.
#pragma once

#include "apps/mirror/own_topics.hpp"

namespace highwater::mirror {

struct Turn {
  Context& context;
  const MirrorSetup& setup;
  Clock& clock;
  OwnWriter& source_writer;
  OwnWriter& target_writer;
  client::RecordCounts& written;  // by this node, ever, so that its Records stay unique

  [[nodiscard]] const MirrorSettings& settings() const { return setup.settings; }
  [[nodiscard]] bool has_come(Instant at) const { return clock.has_come(context, at); }
  [[nodiscard]] OwnWriter& writer_of(const OwnTopic& topic) const {
    return topic.site == setup.source.site ? source_writer : target_writer;
  }
};

}  // namespace highwater::mirror
