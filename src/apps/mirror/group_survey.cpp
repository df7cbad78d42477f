#include "apps/mirror/group_survey.hpp"

namespace highwater::mirror {

std::optional<GroupSurvey::Answer> GroupSurvey::next(const Turn& turn) {
  if (left_.empty()) return std::nullopt;
  Context here = turn.context.on(admin_.lane);
  const CopiedGroup group = left_.back();
  if (!admin_.client.is_busy()) {
    const bool is_source = admin_.lane.site == turn.setup.source.site;
    OffsetFetchRequest request{{.group = is_source ? group.source : group.target}};
    for (const CopiedTopic& topic : turn.setup.topics) {
      const auto& all = here.names().of(is_source ? topic.source : topic.remote).partitions;
      request.partitions.insert(request.partitions.end(), all.begin(), all.end());
    }
    const GroupId asked = request.from.group;
    admin_.client.call(here, std::move(request), asked);
  }
  const auto result = admin_.client.await(here);
  if (!result) return std::nullopt;
  left_.pop_back();
  const auto* response = result->as<OffsetFetchResponse>();
  if (response == nullptr || response->error != Error::none) return Answer{group};
  return Answer{group, response->partitions};
}

}  // namespace highwater::mirror
