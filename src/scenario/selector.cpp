#include "scenario/selector.hpp"

#include <fmt/format.h>

#include <array>

#include "base/words.hpp"

namespace highwater::scenario {
namespace {

using SelectorName = Named<Selector::Kind>;

constexpr auto word_selectors = std::to_array<SelectorName>({
    {"brokers", Selector::Kind::brokers},
    {"controllers", Selector::Kind::controllers},
    {"zookeepers", Selector::Kind::zookeepers},
    {"clients", Selector::Kind::clients},
    {"active-controller", Selector::Kind::active_controller},
    {"down", Selector::Kind::down},
    {"all", Selector::Kind::all},
});

constexpr auto call_selectors = std::to_array<SelectorName>({
    {"leader", Selector::Kind::leader},
    {"followers", Selector::Kind::followers},
    {"coordinator", Selector::Kind::coordinator},
    {"rack", Selector::Kind::rack},
    {"cluster", Selector::Kind::site},
});

constexpr auto numbered_selectors = std::to_array<SelectorName>({
    {"broker", Selector::Kind::broker},
    {"controller", Selector::Kind::controller},
    {"zookeeper", Selector::Kind::zookeeper},
});

Parsed<Selector> parse_call(std::string_view text, std::size_t open) {
  const std::string_view word = trimmed(text.substr(0, open));

  const SelectorName* const call = row_named(call_selectors, word);
  if (call == nullptr) {
    return Parsed<Selector>::refused(fmt::format("unknown selector {}{}", in_quotes(word),
                                                 suggestion(word, names_in(call_selectors))));
  }
  if (!text.ends_with(')')) return Parsed<Selector>::refused(in_quotes(text) + " must end with )");
  const std::string_view argument = trimmed(text.substr(open + 1, text.size() - open - 2));
  if (call->value == Selector::Kind::site)
    return {Selector{.kind = call->value, .cluster = std::string(argument)}};
  if (call->value == Selector::Kind::rack || call->value == Selector::Kind::coordinator) {
    return {Selector{.kind = call->value, .name = std::string(argument)}};
  }
  const std::optional<PartitionName> partition = parse_partition(argument);
  if (!partition) {
    return Parsed<Selector>::refused(
        fmt::format("{} is not a partition; did you mean {}?", in_quotes(argument),
                    in_quotes(fmt::format("{}({}-0)", call->name, argument))));
  }
  return {Selector{.kind = call->value, .partition = *partition}};
}

}  // namespace

std::string to_text(const PartitionName& partition) {
  return fmt::format("{}-{}", partition.topic, partition.index);
}

std::optional<PartitionName> parse_partition(std::string_view text) {
  const std::size_t dash = text.rfind('-');
  if (dash == 0 || dash == std::string_view::npos) return std::nullopt;
  const std::optional<std::int32_t> index = plain_number<std::int32_t>(text.substr(dash + 1));
  if (!index) return std::nullopt;
  return PartitionName{std::string(text.substr(0, dash)), *index};
}

std::string to_text(const Selector& selector) {
  const std::string where = selector.cluster.empty() ? "" : selector.cluster + "/";
  switch (selector.kind) {
    case Selector::Kind::site: return fmt::format("cluster({})", selector.cluster);
    case Selector::Kind::broker:
    case Selector::Kind::controller:
    case Selector::Kind::zookeeper:
      return fmt::format("{}{}-{}", where, name_in(numbered_selectors, selector.kind),
                         raw(selector.id));
    case Selector::Kind::client: return selector.name;
    case Selector::Kind::coordinator:
    case Selector::Kind::rack:
      return fmt::format("{}({})", name_in(call_selectors, selector.kind), selector.name);
    case Selector::Kind::leader:
    case Selector::Kind::followers:
      return fmt::format("{}({})", name_in(call_selectors, selector.kind),
                         to_text(selector.partition));
    default: return where + std::string(name_in(word_selectors, selector.kind));
  }
}

Parsed<Selector> parse_selector(std::string_view text) {
  text = trimmed(text);
  if (const SelectorName* const word = row_named(word_selectors, text)) {
    return {Selector{.kind = word->value}};
  }

  if (const std::size_t open = text.find('('); open != std::string_view::npos) {
    return parse_call(text, open);
  }
  if (const auto id = parse_quantity(Unit::count, text).value) {
    const std::optional<std::int32_t> small = plain_number<std::int32_t>(std::to_string(*id));
    if (!small) return Parsed<Selector>::refused(in_quotes(text) + " is too large for a broker id");
    return {Selector{.kind = Selector::Kind::broker, .id = BrokerId{*small}}};
  }
  // "broker-1" has the shape of a partition's name.
  if (const std::optional<PartitionName> numbered = parse_partition(text)) {
    if (const SelectorName* const server = row_named(numbered_selectors, numbered->topic)) {
      return {Selector{.kind = server->value, .id = BrokerId{numbered->index}}};
    }
  }
  return {Selector{.kind = Selector::Kind::client, .name = std::string(text)}};
}

std::optional<Selector> parse_selector_in_cluster(std::string_view text) {
  const std::size_t slash = text.find('/');
  if (slash == 0 || slash == std::string_view::npos) return std::nullopt;
  std::optional<Selector> selector = parse_selector(text.substr(slash + 1)).value;
  if (!selector || selector->kind == Selector::Kind::client) return std::nullopt;
  selector->cluster = text.substr(0, slash);
  return selector;
}

std::vector<std::string_view> selector_words() {
  return names_in(word_selectors);
}

// Only the latest star ever needs to take more, so there is no recursion.
bool glob_matches(std::string_view pattern, std::string_view name) {
  std::optional<std::size_t> after_star;
  std::size_t star_end = 0;
  std::size_t in_pattern = 0;
  for (std::size_t in_name = 0; in_name < name.size();) {
    const bool more = in_pattern < pattern.size();
    if (more && pattern[in_pattern] == '*') {
      after_star = ++in_pattern;
      star_end = in_name;
    } else if (more && (pattern[in_pattern] == '?' || pattern[in_pattern] == name[in_name])) {
      ++in_pattern;
      ++in_name;
    } else if (after_star) {
      in_pattern = *after_star;
      in_name = ++star_end;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', in_pattern) == std::string_view::npos;
}

bool is_glob(std::string_view pattern) {
  return pattern.find_first_of("*?") != std::string_view::npos;
}

}  // namespace highwater::scenario
