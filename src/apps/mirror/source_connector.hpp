// MirrorSourceConnector: finds the source's topics, and gives the target their partitions and
// configs. Each round goes:
//
//   idle -> asking_source -> asking_target -> changing -> idle
#pragma once

#include "apps/mirror/turn.hpp"
#include "kafka/client/admin_caller.hpp"

namespace highwater::mirror {

class SourceConnector {
 public:
  SourceConnector(const Turn& turn, bool is_established);

  void handle(Context& context, const Input& input);
  void run(const Turn& turn);
  void hang_up(Context& context);

  // What there is to copy. None until the first round has got through.
  [[nodiscard]] const std::optional<std::vector<CopiedPartition>>& partitions() const {
    return partitions_;
  }

 private:
  enum class Stage : std::uint8_t { idle, asking_source, asking_target, changing };
  struct Change {
    SiteId site{};
    Message request;
  };
  using Entry = MetadataResponse::TopicEntry;

  // Each returns whether it can go on at once.
  bool begin_round(const Turn& turn);
  bool ask_source(const Turn& turn);
  bool ask_target(const Turn& turn);
  bool make_changes(const Turn& turn);

  void plan_own_topics(const Turn& turn, const MetadataResponse& target);
  void plan(const Turn& turn, const CopiedTopic& topic, const Entry& source, const Entry& remote);
  void end_round(const Turn& turn, bool has_failed);

  OnLane<client::AdminCaller> source_;
  OnLane<client::AdminCaller> target_;
  Schedule refreshes_;
  Schedule config_syncs_;
  Stage stage_ = Stage::idle;
  bool wants_refresh_ = true;
  bool wants_config_sync_;
  Instant not_before_;
  MetadataResponse source_topics_;
  sim::Fifo<Change> changes_;
  bool was_refused_ = false;
  std::optional<std::vector<CopiedPartition>> partitions_;
};

}  // namespace highwater::mirror
