#include "kafka/coordinator/assignors.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

namespace highwater::group {
namespace {

// Static members come first, by instance id, so that a restart changes nobody's share.
void sort_by_instance(std::vector<Subscriber>& members) {
  std::ranges::sort(members, {}, [](const Subscriber& member) {
    return std::tuple{!member.instance, member.instance, member.id};
  });
}

// Each topic by itself, in consecutive blocks. The first members get the longer ones.
void deal_ranges(std::span<const Subscriber> members, std::span<const TopicPartitions> topics,
                 GroupAssignment& assignment) {
  for (const auto& [topic, partitions] : topics) {
    const auto subscribes = [id = topic](const Subscriber& each) {
      return contains(each.topics, id);
    };
    std::ptrdiff_t takers = std::ranges::count_if(members, subscribes);
    auto next = partitions.begin();
    for (const Subscriber& member : members) {
      if (!subscribes(member)) continue;
      const std::ptrdiff_t share = (partitions.end() - next + takers - 1) / takers;
      assignment[member.id].insert(next, next + share);
      next += share;
      --takers;
    }
  }
}

void deal_round_robin(std::span<const Subscriber> members, std::span<const TopicPartitions> topics,
                      GroupAssignment& assignment) {
  std::size_t turn = 0;
  for (const auto& [topic, partitions] : topics) {
    const auto subscribes = [id = topic](const Subscriber& each) {
      return contains(each.topics, id);
    };
    if (std::ranges::none_of(members, subscribes)) continue;
    for (const PartitionId partition : partitions) {
      while (!subscribes(members[turn])) turn = (turn + 1) % members.size();
      assignment[members[turn].id].insert(partition);
      turn = (turn + 1) % members.size();
    }
  }
}

// Balances with as few moves as it can. That much the sticky and uniform assignors have in common,
// and so do their shares' sizes. Which partition moves can differ from Kafka's choice.
class StickyDeal {
 public:
  StickyDeal(std::span<const Subscriber> members, std::span<const TopicPartitions> topics)
      : members_(members), loads_(members.size()) {
    const std::map<PartitionId, Claim> claims = latest_claims();
    for (const auto& [topic, partitions] : topics) {
      for (const PartitionId id : partitions) {
        const auto claim = claims.find(id);
        Card& card = cards_.emplace_back(Card{id, topic});
        if (claim == claims.end()) continue;
        card.claimed = true;
        if (claim->second.member && takes(*claim->second.member, card))
          give(card, *(card.owner = claim->second.member));
      }
    }
    for (Card& card : cards_) {
      if (const auto taker = card.holder ? std::nullopt : least_loaded(card)) give(card, *taker);
    }
    while (move_surplus()) {
    }
  }

  // Cooperatively, a partition goes to nobody while its old owner has yet to let go of it.
  void fill(GroupAssignment& assignment, bool cooperatively) const {
    for (const Card& card : cards_) {
      if (card.holder && !(cooperatively && card.claimed && card.holder != card.owner))
        assignment[members_[*card.holder].id].insert(card.partition);
    }
  }

 private:
  struct Claim {
    Generation generation{};
    std::optional<std::size_t> member;  // none: two claim it in that generation
  };
  struct Card {
    PartitionId partition{};
    TopicId topic{};
    bool claimed = false;
    std::optional<std::size_t> owner;  // by a claim that stands
    std::optional<std::size_t> holder;
  };

  [[nodiscard]] std::map<PartitionId, Claim> latest_claims() const {
    std::map<PartitionId, Claim> claims;
    for (std::size_t index = 0; index < members_.size(); ++index) {
      const Claim own{members_[index].generation, index};
      for (const PartitionId id : members_[index].owned) {
        const auto [claim, is_first] = claims.try_emplace(id, own);
        if (!is_first && claim->second.generation == own.generation) claim->second.member.reset();
        if (claim->second.generation < own.generation) claim->second = own;
      }
    }
    return claims;
  }

  [[nodiscard]] bool takes(std::size_t member, const Card& card) const {
    return contains(members_[member].topics, card.topic);
  }

  [[nodiscard]] std::optional<std::size_t> least_loaded(const Card& card) const {
    std::optional<std::size_t> least;
    for (std::size_t member = 0; member < members_.size(); ++member) {
      if (takes(member, card) && (!least || loads_[member] < loads_[*least])) least = member;
    }
    return least;
  }

  void give(Card& card, std::size_t member) {
    if (card.holder) --loads_[*card.holder];
    card.holder = member;
    ++loads_[member];
  }

  // One partition from the fullest member that has one to spare: its highest.
  bool move_surplus() {
    Card* surplus = nullptr;
    std::optional<TopicId> topic;
    std::size_t taker = 0;
    for (Card& card : cards_) {
      if (!card.holder) continue;
      if (std::exchange(topic, card.topic) != card.topic) taker = *least_loaded(card);
      const std::int64_t load = loads_[*card.holder];
      if (load > loads_[taker] + 1 && (surplus == nullptr || load >= loads_[*surplus->holder]))
        surplus = &card;
    }
    if (surplus != nullptr) give(*surplus, *least_loaded(*surplus));
    return surplus != nullptr;
  }

  std::span<const Subscriber> members_;
  std::vector<std::int64_t> loads_;
  std::vector<Card> cards_;
};

}  // namespace

GroupAssignment assign(Assignor assignor, std::vector<Subscriber> members,
                       std::span<const TopicPartitions> topics) {
  GroupAssignment assignment;
  for (const Subscriber& member : members) assignment.try_emplace(member.id);
  sort_by_instance(members);
  if (assignor == Assignor::range) {
    deal_ranges(members, topics, assignment);
  } else if (assignor == Assignor::round_robin) {
    deal_round_robin(members, topics, assignment);
  } else {
    StickyDeal{members, topics}.fill(assignment, assignor == Assignor::cooperative_sticky);
  }
  return assignment;
}

}  // namespace highwater::group
