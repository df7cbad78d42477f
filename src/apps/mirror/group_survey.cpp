#include "apps/mirror/group_survey.hpp"

namespace highwater::mirror {

std::optional<GroupSurvey::Answer> GroupSurvey::next(const Turn& turn) {
  if (left_.empty()) return std::nullopt;
  Context here = turn.context.on(admin_.lane);
  const CopiedGroup group = left_.back();
  const bool is_source = admin_.lane.site == turn.setup.source.site;
  const GroupId asked = is_source ? group.source : group.target;
  if (!admin_.client.is_busy())
    admin_.client.call(here, OffsetFetchRequest{{.group = asked}}, asked);
  const auto result = admin_.client.await(here);
  if (!result) return std::nullopt;
  left_.pop_back();
  const auto* response = result->as<OffsetFetchResponse>();
  if (response == nullptr || response->error != Error::none) return Answer{group};
  CommittedOffsets copied;
  for (const CopiedTopic& topic : turn.setup.topics) {
    for (const PartitionId id :
         here.names().of(is_source ? topic.source : topic.remote).partitions) {
      if (const auto entry = response->partitions.find(id); entry != response->partitions.end())
        copied.insert(*entry);
    }
  }
  return Answer{group, std::move(copied)};
}

}  // namespace highwater::mirror
