#include "teach/course/variant.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "present/report/phrases.hpp"
#include "run/layout.hpp"
#include "scenario/json/json.hpp"
#include "scenario/json/write.hpp"
#include "scenario/load/read.hpp"
#include "scenario/settings.hpp"
#include "scenario/sites.hpp"

namespace highwater::course {
namespace {

using scenario::Json;
using scenario::Scenario;
using Exchange = std::map<std::string, std::string, std::less<>>;

// Saved answers depend on these draws, so they may never change.
std::uint64_t draw(std::string_view student, std::string_view what, std::uint64_t choices) {
  std::uint64_t hash = 0xcbf2'9ce4'8422'2325;  // FNV-1a
  for (const char letter : fmt::format("{}/{}/", what, plain_name(student)))
    hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100'0000'01b3;
  return (hash >> 24U) % choices;
}

// "broker-1", "1,000" and "2.5s" are one word each.
std::size_t word_length(std::string_view text) {
  const auto is_letter = [&](std::size_t at) {
    return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
  };
  std::size_t length = 0;
  while (is_letter(length) ||
         (length > 0 && is_letter(length + 1) &&
          std::string_view{"-.,"}.find(text[length]) != std::string_view::npos))
    ++length;
  return length;
}

// With `after`, only a word that follows one of those. A number of faults or nodes is never meant.
void reword(std::string& text, const Exchange& words, std::string_view after = "") {
  std::string changed;
  std::string before;
  for (std::string_view rest = text; !rest.empty();) {
    const std::size_t length = word_length(rest);
    const std::string_view word = rest.substr(0, std::max<std::size_t>(length, 1));
    rest.remove_prefix(word.size());
    const auto counts_it = [&](std::string_view noun) { return trimmed(rest).starts_with(noun); };
    const auto found = words.find(lower_case(word));
    const bool is_meant =
        found != words.end() && (after.empty() || contains(split(after, " "), before)) &&
        (!plain_number<std::int64_t>(word) ||
         std::ranges::none_of(split("fault broker replica partition node step", " "), counts_it));
    changed += is_meant ? found->second : word;
    if (length > 0) before = lower_case(word);
  }
  text = std::move(changed);
}

bool brokers_control(const scenario::Cluster& cluster) {
  return cluster.combined() || cluster.uses_zookeeper();
}

// Whether nothing but their ids tells two brokers apart. So it is if the cluster has neither.
bool are_alike(const scenario::Cluster& cluster, BrokerId one, BrokerId other) {
  const auto first = std::ranges::find(cluster.brokers, one, &scenario::Server::id);
  const auto second = std::ranges::find(cluster.brokers, other, &scenario::Server::id);
  if (first == cluster.brokers.end() || second == cluster.brokers.end()) return first == second;
  const auto kind_of = [&](const scenario::Server& each) {
    return std::tuple{each.rack, each.config,
                      cluster.combined() && contains(cluster.voters(), each.id),
                      brokers_control(cluster) && each.id == cluster.first_active_controller()};
  };
  return kind_of(*first) == kind_of(*second);
}

// What can stand before a broker's id in its name.
std::vector<std::string> broker_prefixes(const Scenario& scenario) {
  std::vector<std::string> prefixes{"", "broker-"};
  bool all_control = true;
  for (const SiteId site : scenario.sites()) {
    const scenario::Cluster& cluster = scenario.at(site);
    all_control = all_control && brokers_control(cluster);
    prefixes.push_back(scenario::qualified(cluster.name, "broker-"));
    if (brokers_control(cluster))
      prefixes.push_back(scenario::qualified(cluster.name, "controller-"));
  }
  if (all_control) prefixes.emplace_back("controller-");
  return prefixes;
}

// An id in a list does not say its cluster, so brokers change places on all clusters or on none.
Exchange shuffled_brokers(const Scenario& scenario, std::string_view student) {
  const std::vector<scenario::Server>& brokers = scenario.cluster.brokers;
  const std::vector<std::string> prefixes = broker_prefixes(scenario);
  std::vector<scenario::Server> order = brokers;
  Exchange ids;
  for (std::size_t place = 0; place < order.size(); ++place) {
    const std::size_t other =
        place + draw(student, fmt::format("broker{}", place), order.size() - place);
    const auto are_alike_on = [&](SiteId site) {
      return are_alike(scenario.at(site), order[place].id, order[other].id);
    };
    if (std::ranges::all_of(scenario.sites(), are_alike_on)) std::swap(order[place], order[other]);
    for (const std::string& prefix : prefixes)
      ids[prefix + std::to_string(raw(brokers[place].id))] =
          prefix + std::to_string(raw(order[place].id));
  }
  return ids;
}

void exchange_ids(Json& json, const Exchange& ids, bool holds_ids) {
  const auto exchange = [&](std::string& id) {
    if (const auto found = ids.find(id); found != ids.end()) id = found->second;
  };
  if (holds_ids && json.is_scalar()) exchange(json.text);
  for (Json& item : json.items) {
    if (json.key == "log_end" || json.key == "high_watermarks") exchange(item.key);
    const bool names_brokers = contains(split("assignment nodes node from to except broker "
                                              "bootstrap replicas leader isr elr last_known_elr",
                                              " "),
                                        item.key);
    exchange_ids(item, ids,
                 names_brokers || (holds_ids && (json.is_array() || item.key == "contains")));
  }
}

void exchange_brokers(Scenario& scenario, std::string_view student) {
  Exchange ids = shuffled_brokers(scenario, student);
  Json json = scenario::parse_json(write(scenario)).json.value();
  exchange_ids(json, ids, false);
  scenario = scenario::read(to_line(json), scenario.name).scenario.value();
  std::erase_if(ids, [](const auto& each) { return each.first.find('-') == std::string::npos; });
  reword(scenario.description, ids);
}

// The clients start later too, so each count is reached as long after the start as before.
void start_later(Scenario& scenario, Duration by) {
  Exchange moments;
  const auto delay = [&](Duration& at) {
    moments[report::exact_text(at)] = report::exact_text(at + by);
    at += by;
  };
  delay(scenario.duration);
  for (scenario::Step& step : scenario.timeline) {
    if (step.at) delay(*step.at);
  }
  for (scenario::Producer& producer : scenario.producers) {
    producer.from += by;
    if (producer.until) delay(*producer.until);
  }
  for (scenario::Consumer& consumer : scenario.consumers) consumer.from += by;
  for (scenario::Mirror& mirror : scenario.mirrors) {
    if (mirror.starts) delay(*mirror.starts);
  }
  reword(scenario.description, moments, "at by before after since until from");
}

// "At least one" stays as it is.
void multiply(scenario::Check& check, std::int64_t factor, Exchange& counts) {
  using enum scenario::Field;
  auto* range = std::get_if<scenario::InRange>(&check.matcher);
  const bool is_count = (check.field >= high_watermark && check.field <= high_watermarks) ||
                        (check.field >= sent && check.field <= skipped) || check.field == lag ||
                        (check.field >= mirrored && check.field <= reread) ||
                        check.field == last_stable_offset ||
                        (check.field >= processed && check.field <= processor_missing);
  if (range == nullptr || !is_count) return;
  for (std::optional<std::int64_t>* bound : {&range->min, &range->max}) {
    if (bound->value_or(0) <= 1) continue;
    counts[std::to_string(**bound)] = std::to_string(**bound * factor);
    counts[report::number_text(**bound)] = report::number_text(**bound * factor);
    **bound *= factor;
  }
}

// Its transactions last as long as before, and its tombstones come as often.
void multiply(scenario::Producer& producer, std::int64_t factor) {
  producer.records_per_million_seconds *= factor;
  if (producer.records) *producer.records *= factor;
  if (producer.tombstone_every) *producer.tombstone_every *= factor;
  if (factor > 1 && transactional_id_of(producer) && !producer.transaction)
    producer.transaction.emplace();
  if (producer.transaction) producer.transaction->records *= factor;
}

void write_more(Scenario& scenario, std::int64_t factor) {
  Exchange counts;
  for (scenario::Producer& producer : scenario.producers) multiply(producer, factor);
  for (scenario::Consumer& consumer : scenario.consumers) consumer.processing_time /= factor;
  for (scenario::Check& check : scenario.expect.records) multiply(check, factor, counts);
  for (scenario::Step& step : scenario.timeline) {
    if (auto* burst = std::get_if<scenario::Produce>(&step.action)) burst->count *= factor;
    if (auto* goal = std::get_if<scenario::Expectation>(&step.action)) {
      for (scenario::Check& check : goal->checks) multiply(check, factor, counts);
    }
  }
  reword(scenario.description, counts);
}

}  // namespace

std::string plain_name(std::string_view student) {
  return lower_case(fmt::format("{}", fmt::join(split(student, " \t"), " ")));
}

Scenario variant_of(Scenario scenario, std::string_view student,
                    std::span<const scenario::Variation> kinds) {
  using enum scenario::Variation;
  const auto varies = [&](scenario::Variation kind) {
    return kinds.empty() || contains(kinds, kind);
  };
  const auto is_layout = [](const std::string& key) {
    return key.starts_with("/topics") && key.find("/config") == std::string::npos;
  };
  const bool has_fixed_replicas =
      !scenario.challenge || std::ranges::none_of(scenario.challenge->may_change, is_layout);
  // Another seed would place them elsewhere.
  const std::size_t topics = scenario.topics.size();
  if (has_fixed_replicas) scenario = cluster::with_placement(std::move(scenario));
  scenario.topics.resize(topics);
  scenario.seed = 2 + draw(student, "seed", 1'000'000'000);
  if (varies(brokers) && has_fixed_replicas) exchange_brokers(scenario, student);
  if (varies(times)) start_later(scenario, std::chrono::seconds(draw(student, "times", 10)));
  if (varies(counts))
    write_more(scenario, 1 + static_cast<std::int64_t>(draw(student, "counts", 3)));
  return scenario;
}

}  // namespace highwater::course
