#include "present/report/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "present/report/history.hpp"
#include "present/report/known_bug.hpp"
#include "present/report/narrator.hpp"
#include "present/report/phrases.hpp"
#include "present/report/summary.hpp"

namespace highwater::report {
namespace {

using cluster::Result;

constexpr std::size_t most_rows = 6;
constexpr std::size_t most_findings = 5;
constexpr std::size_t most_episodes = 3;
constexpr std::size_t most_failures = 8;

// ANSI's Select Graphic Rendition codes.
constexpr std::string_view bold = "1";
constexpr std::string_view red = "1;31";
constexpr std::string_view green = "1;32";
constexpr std::string_view yellow = "1;33";

std::string styled(const TextOptions& options, std::string_view style, std::string_view text) {
  return options.colour ? fmt::format("\x1b[{}m{}\x1b[0m", style, text) : std::string{text};
}

std::string heading(const TextOptions& options, std::string_view title) {
  return "\n" + styled(options, bold, title) + "\n";
}

std::string more_line(std::size_t count, std::string_view noun) {
  return fmt::format("  (and {}; --verbose shows all)\n",
                     counted(static_cast<std::int64_t>(count), fmt::format("more {}", noun)));
}

std::string title_text(const scenario::Scenario& scenario, const TextOptions& options) {
  std::string text = fmt::format("{}: {}\n", styled(options, bold, printable(scenario.name)),
                                 setting_text(scenario));
  if (!scenario.description.empty()) text += wrapped(printable(scenario.description), 0) + "\n";
  return text;
}

// Where there are too many rows to show, those that matter come first.
template <class Item, class Trouble, class Row>
std::string worst_rows(const std::vector<Item>& items, const TextOptions& options, Trouble trouble,
                       Row row, std::vector<std::string> titles, std::size_t first_number) {
  std::vector<const Item*> shown;
  shown.reserve(items.size());
  for (const Item& item : items) shown.push_back(&item);
  if (!options.everything && shown.size() > most_rows + 1) {
    std::ranges::stable_sort(shown, std::greater{},
                             [&](const Item* item) { return trouble(*item); });
    shown.resize(most_rows);
  }
  const std::string noun = lower_case(titles[0]);
  Rows rows{std::move(titles)};
  for (const Item* item : shown) rows.push_back(row(*item));
  const std::string table = table_text(rows, first_number);
  return shown.size() < items.size() ? table + more_line(items.size() - shown.size(), noun) : table;
}

std::string or_dash(const BrokerList& brokers) {
  return brokers.empty() ? "-" : list_text(brokers);
}

std::string partitions_table(const Result& result, const TextOptions& options) {
  const auto trouble = [](const cluster::PartitionStatus& each) {
    return std::tuple{each.unwritable, each.state->replicas.size() - each.state->isr.size(),
                      each.offline, each.under_min_isr, each.history.size()};
  };
  const auto row = [&](const cluster::PartitionStatus& each) -> std::vector<std::string> {
    const PartitionState& state = *each.state;
    return {result.layout->name_of(each.id),
            leader_text(state.leader),
            std::to_string(raw(state.leader_epoch)),
            list_text(state.replicas),
            or_dash(state.isr),
            or_dash(state.elr),
            each.high_watermark ? number_text(each.high_watermark->value) : "-",
            rough_text(each.unwritable),
            rough_text(each.unreadable),
            rough_text(each.offline),
            rough_text(each.under_min_isr)};
  };
  std::vector<cluster::PartitionStatus> shown = result.status.partitions;
  std::erase_if(
      shown, [&](const auto& each) { return !options.everything && !is_shown(result, each.id); });
  return worst_rows(shown, options, trouble, row,
                    {"Partition", "Leader", "Epoch", "Replicas", "ISR", "ELR", "High watermark",
                     "Unwritable", "Unreadable", "Offline", "Under min ISR"},
                    6);
}

std::string latency_text(const audit::Account& account, std::int64_t percent) {
  const std::optional<Duration> latency = account.latency.percentile(percent);
  return latency ? rough_text(*latency) : "-";
}

std::string producers_table(const Result& result, const TextOptions& options) {
  const auto trouble = [](const cluster::ProducerStatus& each) {
    return std::tuple{each.account.records.lost, each.account.records.failed,
                      each.account.records.unsent, each.account.longest_stall};
  };
  const auto row = [&](const cluster::ProducerStatus& each) -> std::vector<std::string> {
    const audit::RecordCounts& records = each.account.records;
    return {printable(result.layout->name_of(each.id)),
            number_text(records.sent),
            number_text(records.acked),
            number_text(records.failed),
            number_text(records.unsent),
            number_text(records.lost),
            number_text(records.duplicated),
            latency_text(each.account, 50),
            latency_text(each.account, 99),
            rough_text(each.account.longest_stall)};
  };
  return worst_rows(result.status.producers, options, trouble, row,
                    {"Producer", "Sent", "Acked", "Failed", "Unsent", "Lost", "Duplicated", "p50",
                     "p99", "Longest stall"},
                    1);
}

std::string consumers_table(const Result& result, const TextOptions& options) {
  const auto trouble = [](const cluster::ConsumerStatus& each) {
    return std::tuple{each.account.records.skipped, each.account.longest_stall};
  };
  const auto row = [&](const cluster::ConsumerStatus& each) -> std::vector<std::string> {
    const audit::RecordCounts& records = each.account.records;
    return {printable(result.layout->name_of(each.id)), number_text(records.consumed),
            number_text(records.reprocessed), number_text(records.skipped),
            rough_text(each.account.longest_stall)};
  };
  return worst_rows(result.status.consumers, options, trouble, row,
                    {"Consumer", "Consumed", "Reprocessed", "Skipped", "Longest stall"}, 1);
}

std::string processors_table(const Result& result, const TextOptions& options) {
  const auto trouble = [](const cluster::ProcessorStatus& each) {
    return std::tuple{each.counts.missing, each.counts.duplicated};
  };
  const auto row = [&](const cluster::ProcessorStatus& each) -> std::vector<std::string> {
    return {printable(result.layout->name_of(each.consumer.id)),
            number_text(each.counts.processed),
            number_text(each.counts.duplicated),
            number_text(each.counts.missing),
            number_text(each.output.aborted),
            rough_text(each.consumer.account.longest_stall)};
  };
  return worst_rows(result.status.processors, options, trouble, row,
                    {"Processor", "Processed", "Duplicated", "Missing", "Aborted", "Longest stall"},
                    1);
}

std::string mirrors_table(const Result& result) {
  Rows rows{
      {"Mirror", "From", "To", "Mirrored", "Missing", "Duplicated", "Orphaned", "Longest lag"}};
  for (const audit::MirrorAccount& each : result.status.mirrors) {
    const scenario::Mirror& entry = result.scenario->mirrors[result.layout->node(each.id).index];
    rows.push_back({printable(entry.name), entry.from, entry.to, number_text(each.mirrored),
                    number_text(each.missing), number_text(each.duplicated),
                    number_text(each.orphaned), rough_text(each.max_lag)});
  }
  return table_text(rows, 3);
}

std::string fail_overs_table(const Result& result) {
  Rows rows{{"At", "Clients", "To", "Left behind", "Read again", "Skipped", "Recovery"}};
  for (const audit::FailOverAccount& each : result.fail_overs) {
    std::vector<std::string> names;
    names.reserve(each.clients.size());
    for (const NodeId client : each.clients)
      names.push_back(printable(result.layout->name_of(client)));
    rows.push_back({clock_text(each.at), enumerated(names, 2), result.layout->name_of(each.to),
                    number_text(each.left_behind), number_text(each.reread),
                    number_text(each.skipped), each.recovery ? rough_text(*each.recovery) : "-"});
  }
  return table_text(rows, 3);
}

// The counts that are nearly always zero, and so have no column.
std::string rare_counts(const audit::RecordCounts& records) {
  std::vector<std::string> parts;
  const auto add = [&](std::int64_t count, std::string_view what) {
    if (count > 0) parts.push_back(fmt::format("{} {}", number_text(count), what));
  };
  add(records.committed_lost, "committed and then lost");
  add(records.consumed_then_lost, "consumed and then lost");
  add(records.failed_but_written, "failed but written");
  add(records.reordered, "out of order");
  add(records.aborted, "aborted");
  add(records.aborted_read, "aborted and read");
  add(records.compacted, "compacted away");
  add(records.deleted, "deleted by an operator");
  return parts.empty() ? "" : fmt::format("  Of all records: {}.\n", fmt::join(parts, ", "));
}

std::string story_title(const audit::Finding& finding) {
  if (!finding.record) return fmt::format("The story of the {} finding", name_of(finding.kind));
  return fmt::format("The story of the first {} ({})",
                     is_loss(finding) ? "lost record" : "such record", name_of(finding.kind));
}

std::string story_text(const Result& result, std::size_t index) {
  const Narrator narrator{result};
  std::string text;
  for (const audit::Moment& moment : result.stories[index]) {
    text += timed_line(moment.at, narrator.tell(moment, result.findings[index]));
  }
  if (const auto settings = tell_settings(result, index))
    text += "  " + wrapped(*settings, 4) + "\n";
  return text;
}

// Skipped records matter more than repeated ones, and the story of one stands for the rest.
std::string episodes_text(const Result& result, const TextOptions& options) {
  const Narrator narrator{result};
  std::vector<std::size_t> order(result.episodes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{},
                           [&](std::size_t index) { return result.episodes[index].kind; });
  const std::size_t shown =
      options.everything ? order.size() : std::min(order.size(), most_episodes);
  std::string text;
  for (std::size_t place = 0; place < shown; ++place)
    text += "  " + wrapped(narrator.tell(result.episodes[order[place]]), 4) + "\n";
  if (shown < order.size()) text += more_line(order.size() - shown, "partition");
  const std::size_t told =
      options.everything ? shown : static_cast<std::size_t>(result.findings.empty());
  for (std::size_t place = 0; place < told && !result.episode_stories.empty(); ++place) {
    const audit::Episode& episode = result.episodes[order[place]];
    text += heading(options,
                    fmt::format("The story of the first {} record of {}", name_of(episode.kind),
                                result.layout->name_of(episode.partition)));
    for (const audit::Moment& moment : result.episode_stories[order[place]])
      text += timed_line(moment.at, narrator.tell(moment, episode));
  }
  return text;
}

std::string verdict_text(const Result& result, const TextOptions& options) {
  const std::string_view style = std::array{green, yellow, red}.at(raw(result.verdict));
  std::string text =
      fmt::format("\nVerdict: {}. {}\n", styled(options, style, name_of(result.verdict)),
                  verdict_summary(result));
  text += known_bugs_text(result);
  if (!result.near_misses.empty()) {
    const audit::Finding& miss = result.near_misses.front();
    text += "  " +
            wrapped(fmt::format("A near miss at {}: {} {}", clock_text(miss.at),
                                Narrator{result}.tell(miss), tell_excuse(miss.permitted_by)),
                    2) +
            "\n";
  }
  for (const std::string& caveat : options.caveats)
    text += "  " + wrapped("Caveat: " + printable(caveat), 2) + "\n";
  return text;
}

std::string expectations_text(const Result& result, const TextOptions& options) {
  if (result.expectations.empty()) return "";
  std::string failures;
  std::size_t failed = 0;
  for (const cluster::ExpectationResult& each : result.expectations) {
    if (each.ok || (++failed > most_failures && !options.everything)) continue;
    const std::string sentence = tell_failure(result, each);
    failures += each.step ? timed_line(each.at, sentence)
                          : fmt::format("{:>10}  {}\n", "in the end", sentence);
  }
  if (failed > most_failures && !options.everything)
    failures += more_line(failed - most_failures, "failure");
  const auto total = std::ssize(result.expectations);
  if (failed == 0) return fmt::format("Expectations: {} held, none failed.\n", number_text(total));
  const auto broken = static_cast<std::int64_t>(failed);
  return fmt::format("Expectations: {} held, {}.\n{}",
                     broken == total ? "none" : number_text(total - broken),
                     styled(options, red, number_text(broken) + " failed"), failures);
}

}  // namespace

std::string findings_text(const Result& result, const TextOptions& options) {
  const Narrator narrator{result};
  const std::vector<std::size_t> order = by_gravity(result.findings);
  const std::size_t shown =
      options.everything ? order.size() : std::min(order.size(), most_findings);
  std::string text;
  for (std::size_t place = 0; place < shown; ++place) {
    const audit::Finding& finding = result.findings[order[place]];
    text +=
        "  " + wrapped(fmt::format("{}: {}", label_of(finding), narrator.tell(finding)), 4) + "\n";
  }
  if (shown < order.size()) text += more_line(order.size() - shown, "finding");
  for (std::size_t place = 0; place < shown && !result.stories.empty(); ++place) {
    const audit::Finding& finding = result.findings[order[place]];
    if (place > 0 && (!options.everything || repeats_a_story(result, finding))) continue;
    text += heading(options, story_title(finding));
    text += story_text(result, order[place]);
  }
  return text;
}

std::string to_text(const Result& result, const TextOptions& options) {
  const cluster::ClusterStatus& status = result.status;
  std::string text = title_text(*result.scenario, options);
  text += heading(options, "What happened") + history_text(result, options.everything);
  if (!status.partitions.empty()) {
    text += heading(options, "Partitions at " + exact_text(result.scenario->duration));
    text += partitions_table(result, options);
  }
  return text + outcome_text(result, options);
}

std::string outcome_text(const Result& result, const TextOptions& options) {
  const cluster::ClusterStatus& status = result.status;
  std::string text;
  if (!status.producers.empty() || result.records.consumed > 0) {
    text += heading(options, "Records, after settling");
    if (!status.producers.empty()) text += producers_table(result, options);
    if (!status.consumers.empty()) text += consumers_table(result, options);
    if (!status.processors.empty()) text += processors_table(result, options);
    text += rare_counts(result.records);
  }
  if (!status.mirrors.empty())
    text += heading(options, "Mirrors, after settling") + mirrors_table(result);
  if (!result.fail_overs.empty()) text += heading(options, "Fail-overs") + fail_overs_table(result);
  if (!result.episodes.empty())
    text += heading(options, "Reprocessed and skipped") + episodes_text(result, options);
  if (!result.findings.empty())
    text += heading(options, "Findings") + findings_text(result, options);
  return text + verdict_text(result, options) + expectations_text(result, options);
}

}  // namespace highwater::report
