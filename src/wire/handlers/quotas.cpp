// The byte rates of client ids, which are the only quotas that a broker has here.
#include <cmath>
#include "base/text.hpp"
#include "wire/handlers/handlers.hpp"

namespace highwater::wire {
namespace {

constexpr const char* by_client_id = "client-id";
constexpr auto quota_rates = std::to_array<Named<std::optional<sim::Bandwidth> ClientQuota::*>>(
    {{"producer_byte_rate", &ClientQuota::produce}, {"consumer_byte_rate", &ClientQuota::fetch}});

// ClientQuotasImage.matches
bool is_wanted(const DescribeClientQuotas::Request& asked, const MaybeText& client_id) {
  if (asked.filters.empty()) return !asked.is_strict;
  return std::ranges::all_of(asked.filters, [&](const DescribeClientQuotas::Filter& filter) {
    return filter.type == by_client_id &&
           (filter.match == DescribeClientQuotas::Match::any || filter.name == client_id);
  });
}

bool is_sound(const DescribeClientQuotas::Filter& filter) {
  using enum DescribeClientQuotas::Match;
  return filter.name ? filter.match == name : filter.match == by_default || filter.match == any;
}

DescribeClientQuotas::Entry entry_for(const MaybeText& client_id, const ClientQuota& quota) {
  DescribeClientQuotas::Entry entry{{{by_client_id, client_id}}};
  for (const auto& [key, member] : quota_rates) {
    if (const std::optional<sim::Bandwidth> rate = quota.*member)
      entry.values.push_back(
          {Text{key}, std::bit_cast<std::uint64_t>(static_cast<double>(rate->bytes_per_second))});
  }
  return entry;
}

std::optional<Text> change_rate(const AlterClientQuotas::Change& change, ClientQuota& quota) {
  constexpr double beyond_any_network = 0x1p42;
  const auto* row = row_named(quota_rates, change.value.key);
  if (row == nullptr || row->name != change.value.key)
    return "Highwater has only the quotas producer_byte_rate and consumer_byte_rate.";
  const double rate = change.value.number();
  if (change.removes) {
    (quota.*row->value).reset();
  } else if (rate >= 1 && rate == std::floor(rate)) {
    quota.*row->value = sim::Bandwidth{static_cast<Bytes>(std::min(rate, beyond_any_network))};
  } else {
    return change.value.key + " must be a whole number above 0.";
  }
  return std::nullopt;
}

// Returns why it is invalid, if it is. A controller replaces both rates at once.
std::optional<Text> merge_changes(const AlterClientQuotas::Entry& entry, ClientQuotaTable& table) {
  if (entry.owner.size() != 1 || entry.owner.front().type != by_client_id)
    return "Highwater has quotas only for client ids.";
  const MaybeText& client_id = entry.owner.front().name;
  if (client_id && !decode("UTF-8", *client_id)) return "The client id is not UTF-8.";
  ClientQuota quota = table[client_id];
  for (const AlterClientQuotas::Change& change : entry.changes) {
    if (auto why = change_rate(change, quota)) return why;
  }
  table[client_id] = quota;
  return std::nullopt;
}

}  // namespace

void serve(Served<DescribeClientQuotas>& exchange) {
  if (!std::ranges::all_of(exchange.request.filters, is_sound)) {
    refuse(exchange.response, Error::invalid_request, "A filter's name does not suit its type.");
    return;
  }
  exchange.ask(MetadataRequest{.in_full = true}, [&](const MetadataResponse& reply) {
    if (!reply.image->client_quotas) return;
    for (const auto& [client_id, quota] : *reply.image->client_quotas) {
      if (is_wanted(exchange.request, client_id))
        exchange.response.entries.push_back(entry_for(client_id, quota));
    }
  });
}

void serve(Served<AlterClientQuotas>& exchange) {
  const auto& present = exchange.cluster.metadata().client_quotas;
  ClientQuotaTable table = present ? *present : ClientQuotaTable{};
  exchange.response.entries.reserve(exchange.request.entries.size());
  for (const AlterClientQuotas::Entry& entry : exchange.request.entries) {
    auto& outcome =
        exchange.response.entries.emplace_back(AlterClientQuotas::Outcome{.owner = entry.owner});
    if (const std::optional<Text> why = merge_changes(entry, table)) {
      refuse(outcome, Error::invalid_request, *why);
    } else if (!exchange.request.validates_only) {
      const MaybeText& client_id = entry.owner.front().name;
      exchange.ask(AlterClientQuotasRequest{client_id, table[client_id]},
                   [&](const AlterClientQuotasResponse& reply) { take_refusal(outcome, reply); });
    }
  }
}

}  // namespace highwater::wire
