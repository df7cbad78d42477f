#include "wire/group_words.hpp"
#include <fmt/format.h>

namespace highwater::wire {
namespace {

// Above those of simulated members.
constexpr std::uint32_t first_real_instance = 1U << 20U;

}  // namespace

std::optional<MemberId> GroupWords::member(const std::string& text, NodeId machine) {
  if (text.empty()) return std::nullopt;
  if (const auto known = members_.find(text); known != members_.end()) return known->second;
  const MemberId id{.uuid = raw(keep(text)), .client = machine};
  member_texts_.emplace(id, text);
  return members_[text] = id;
}

std::string GroupWords::text_of(const MemberId& member) {
  constexpr std::size_t longest_prefix = 1000;
  const auto [entry, is_new] = member_texts_.try_emplace(member);
  if (is_new) {
    const std::string prefix = member.prefix >= first_real_instance
                                   ? *text_of(InstanceId{member.prefix})
                                   : client_id_of(member);
    entry->second = fmt::format("{}-{:016x}", prefix.substr(0, longest_prefix), member.uuid);
    members_.emplace(entry->second, member);
  }
  return entry->second;
}

std::string GroupWords::client_id_of(const MemberId& member) const {
  return roster_->client_id_of(member.client);
}

std::optional<InstanceId> GroupWords::instance(const MaybeText& text) {
  return text ? std::optional{InstanceId{first_real_instance + raw(keep(*text))}} : std::nullopt;
}

MaybeText GroupWords::text_of(std::optional<InstanceId> instance) const {
  if (!instance) return std::nullopt;
  return raw(*instance) < first_real_instance
             ? fmt::format("simulated-{}", raw(*instance))
             : bytes_of(Opaque{raw(*instance) - first_real_instance});
}

Assignor GroupWords::assignor(const Protocol& protocol) {
  const auto place =
      static_cast<std::size_t>(std::ranges::find(protocols_, protocol) - protocols_.begin());
  if (place > std::numeric_limits<std::uint8_t>::max())
    throw BadRequest{"groups have used 250 protocols already"};
  if (place == protocols_.size()) protocols_.push_back(protocol);
  return static_cast<Assignor>(place);
}

Opaque GroupWords::keep(const std::string& bytes) {
  constexpr Bytes most_kept = Bytes{256} << 20U;
  constexpr Bytes overhead = 100;
  if (bytes.empty()) return {};
  if (const auto known = opaques_.find(bytes); known != opaques_.end()) return known->second;
  if (kept_ + std::ssize(bytes) > most_kept)
    throw BadRequest{"the metadata of groups and their commits exceeds the limit of 256 MiB"};
  kept_ += std::ssize(bytes) + overhead;
  const auto entry = opaques_.emplace(bytes, static_cast<Opaque>(opaques_.size() + 1)).first;
  opaque_bytes_.push_back(&entry->first);
  return entry->second;
}

const std::string& GroupWords::bytes_of(Opaque opaque) const {
  static const std::string none;
  return opaque == Opaque{} ? none : *opaque_bytes_[raw(opaque) - 1];
}

void GroupWords::note_assignment(NodeId machine, GroupId group, const PartitionSet& partitions) {
  for (const PartitionId partition : partitions) {
    std::optional<GroupId>& reader =
        readers_.try_emplace({machine, partition}, group).first->second;
    if (reader != group) reader.reset();
  }
}

bool GroupWords::is_shared(NodeId machine, PartitionId partition) const {
  return readers_.contains({machine, partition}) && !group_behind(machine, partition);
}

std::optional<GroupId> GroupWords::group_behind(NodeId machine, PartitionId partition) const {
  const auto reader = readers_.find({machine, partition});
  return reader == readers_.end() ? std::nullopt : reader->second;
}

}  // namespace highwater::wire
