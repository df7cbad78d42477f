#include "sim/links.hpp"

#include <algorithm>

#include "sim/assert.hpp"

namespace highwater::sim {
namespace {

constexpr Duration loopback_latency{10};

bool hits_forward(const LinkFault& fault, const Route& route) {
  return fault.from.contains(route.from) && fault.to.contains(route.to) &&
         (route.from_opener || !fault.opened_by_from);
}

bool hits_backward(const LinkFault& fault, const Route& route) {
  return fault.from.contains(route.to) && fault.to.contains(route.from) &&
         (!route.from_opener || !fault.opened_by_from);
}

// A machine's traffic to itself never reaches a wire.
bool hits(const LinkFault& fault, LinkFault::Type type, const Route& route) {
  if (fault.type != type || route.from == route.to) return false;
  return hits_forward(fault, route) ||
         (type != LinkFault::Type::delay && hits_backward(fault, route));
}

}  // namespace

void NodeSet::insert(NodeId node) {
  if (raw(node) >= members_.size()) members_.resize(raw(node) + 1);
  members_[raw(node)] = true;
}

void NodeSet::erase(NodeId node) {
  if (contains(node)) members_[raw(node)] = false;
}

bool NodeSet::empty() const {
  return std::find(members_.begin(), members_.end(), true) == members_.end();
}

void Links::join(const Location& one, const Location& other, const LongLinkSpec& spec) {
  long_links_.emplace_back(one, other, spec);
  long_links_.emplace_back(other, one, spec);
  std::ranges::stable_sort(long_links_, std::greater{}, &LongLink::racks_named);
}

void Links::add_machine(std::uint64_t key, const Location& location) {
  machines_.push_back({.key = key, .location = location});
}

void Links::move(NodeId node, const Location& location) {
  machines_[raw(node)].location = location;
  std::erase_if(link_of_, [node](const auto& entry) {
    return entry.first.first == node || entry.first.second == node;
  });
}

Route Links::route(NodeId from, NodeId to, bool from_opener) {
  const auto [entry, is_new] =
      link_of_.try_emplace({from, to}, static_cast<std::uint32_t>(links_.size()));
  if (is_new) links_.push_back(link_between(from, to));
  return {.from = from, .to = to, .from_opener = from_opener, .link = entry->second};
}

Links::Link Links::link_between(NodeId from, NodeId to) const {
  const auto& [from_key, here] = machines_[raw(from)];
  const auto& [to_key, there] = machines_[raw(to)];
  const NetworkSpec& spec = sites_[raw(here.site)];
  const bool is_far = here.site != there.site || (here.rack && there.rack && here != there);
  Link link{.random = random_.stream(from_key).stream(to_key),
            .latency = is_far ? spec.cross_rack_latency : spec.latency,
            .jitter = spec.jitter,
            .bandwidth = spec.bandwidth};
  for (std::uint32_t index = 0; index < long_links_.size() && !link.long_link; ++index) {
    if (!long_links_[index].joins(here, there)) continue;
    link.long_link = index;
    link.latency = long_links_[index].spec().latency;
    link.jitter = long_links_[index].spec().jitter;
  }
  // A round trip that took no time would let two nodes talk for ever within one instant.
  link.latency = from == to ? loopback_latency : std::max(link.latency, Duration{1});
  return link;
}

Bandwidth Links::bandwidth(const Route& route) const {
  Bandwidth tightest = links_[route.link].bandwidth;
  for (const auto& [fault, by, count] : merged_) {
    if (fault.bandwidth && hits(fault, LinkFault::Type::throttle, route)) {
      tightest = std::min(tightest, *fault.bandwidth);
    }
  }
  return tightest;
}

Instant Links::transmit(Route& route, Instant ready, Bytes bytes) {
  Link& link = links_[route.link];
  link.busy_until =
      std::min(std::max(link.busy_until, ready) + bandwidth(route).time_for(bytes), never);
  if (!link.long_link) [[likely]]
    return link.busy_until;
  LongLink& shared = long_links_[*link.long_link];
  return std::max({link.busy_until, shared.transmit(route.link, ready, bytes),
                   shared.pace(route.paced_until, ready, bytes)});
}

Duration Links::draw_latency(const Route& route) {
  Link& link = links_[route.link];
  return link.latency + link.random.between(Duration{}, link.jitter);
}

void Links::clear_reservations(Instant now) {
  for (Link& link : links_) link.busy_until = std::min(link.busy_until, now);
  for (LongLink& link : long_links_) link.clear_reservations(now);
}

bool Links::draw_drop(const Route& route) {
  Chance loss;
  for (const auto& [fault, by, count] : merged_) {
    if (hits(fault, LinkFault::Type::cut, route)) return true;
    if (hits(fault, LinkFault::Type::throttle, route)) loss = std::max(loss, fault.loss);
  }
  return loss > Chance{} && links_[route.link].random.happens(loss);
}

Duration Links::delay(const Route& route, std::optional<MessageKind> kind) const {
  Duration total{};
  for (const auto& [fault, by, count] : merged_) {
    const bool selected = kind ? (fault.kinds >> raw(*kind) & 1U) != 0 : fault.holds_control;
    if (selected && hits(fault, LinkFault::Type::delay, route)) total += by;
  }
  return std::min(total, forever);
}

bool Links::stops(const Route& route, MessageKind kind, Duration patience) const {
  const auto drops_all = [&](const Merged& merged) {
    const LinkFault& fault = merged.fault;
    return hits(fault, LinkFault::Type::cut, route) ||
           (fault.loss >= Chance{Chance::certain} && hits(fault, LinkFault::Type::throttle, route));
  };
  return std::ranges::any_of(merged_, drops_all) || delay(route, kind) >= patience;
}

// A count of -1 takes it out.
void Links::merge(LinkFault fault, int count) {
  const Duration by = std::exchange(fault.by, {});
  auto merged = std::ranges::find(merged_, fault, &Merged::fault);
  if (merged == merged_.end()) merged = merged_.insert(merged, {std::move(fault)});
  merged->by += by * count;
  merged->count += count;
  if (merged->count == 0) merged_.erase(merged);
}

FaultId Links::add_fault(LinkFault fault) {
  merge(fault, 1);
  return faults_.emplace(FaultId{next_fault_++}, std::move(fault)).first->first;
}

void Links::replace_fault(FaultId id, LinkFault fault) {
  merge(fault, 1);
  merge(std::exchange(faults_.at(id), std::move(fault)), -1);
}

LinkFault::Type Links::remove_fault(FaultId id) {
  const auto removed = faults_.extract(id);
  HW_ASSERT(!removed.empty());
  merge(removed.mapped(), -1);
  return removed.mapped().type;
}

}  // namespace highwater::sim
