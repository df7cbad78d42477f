#include "teach/course/goals.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "present/report/narrator.hpp"
#include "present/report/phrases.hpp"
#include "present/report/summary.hpp"

namespace highwater::course {
namespace {

using scenario::Field;

// {0} is the partition, node or client, and {1} the key of a map.
constexpr auto field_words = std::to_array<Named<Field>>({
    {"the replicas of {0}", Field::replicas},
    {"the leader of {0}", Field::leader},
    {"the leader epoch of {0}", Field::leader_epoch},
    {"the number of times that the controller changed the leader or the followers of {0}",
     Field::partition_epoch},
    {"the ISR of {0}", Field::isr},
    {"the eligible leader replicas of {0}", Field::elr},
    {"the last known eligible replicas of {0}", Field::last_known_elr},
    {"the high watermark of {0}", Field::high_watermark},
    {"the number of records in broker-{1}'s log of {0}", Field::log_end},
    {"broker-{1}'s high watermark of {0}", Field::high_watermarks},
    {"the time that {0} had been without a leader", Field::offline_ms},
    {"the time that {0} had been below min ISR", Field::under_min_isr_ms},
    {"the time that {0} had taken no writes", Field::unwritable_ms},
    {"the time that {0} had served no reads", Field::unreadable_ms},
    {"the last stable offset of {0}", Field::last_stable_offset},
    {"{0}", Field::state},
    {"the reason for the state of {0}", Field::reason},
    {"the number of records sent", Field::sent},
    {"the number of acknowledged records", Field::acked},
    {"the number of failed sends", Field::failed},
    {"the number of records never sent", Field::unsent},
    {"the number of acknowledged records lost", Field::lost},
    {"the number of committed records lost", Field::committed_lost},
    {"the number of duplicates in the log", Field::duplicated},
    {"the number of records out of order", Field::reordered},
    {"the number of failed sends that are in the log", Field::failed_but_written},
    {"the number of records read and then lost", Field::consumed_then_lost},
    {"the number of records deleted on purpose", Field::deleted},
    {"the number of aborted records", Field::aborted},
    {"the number of aborted records read", Field::aborted_read},
    {"the number of records compacted away", Field::compacted},
    {"the number of records read", Field::consumed},
    {"the number of records processed twice", Field::reprocessed},
    {"the number of records skipped", Field::skipped},
    {"the number of times that {0} had seen {1}", Field::errors},
    {"the wait of {0} for an acknowledgement ({1})", Field::latency_ms},
    {"the longest stall of {0}", Field::longest_stall_ms},
    {"the number of records that {0} had yet to read", Field::lag},
    {"the partitions of {0}", Field::assignment},
    {"the generation of {0}", Field::generation},
    {"the longest that a record had waited for its copy", Field::max_lag_ms},
    {"the number of records mirrored", Field::mirrored},
    {"the number of records without a copy", Field::missing},
    {"the number of extra copies", Field::mirror_duplicated},
    {"the number of records that fail-overs left behind", Field::left_behind},
    {"the number of records read again after a fail-over", Field::reread},
    {"the longest recovery from a fail-over", Field::recovery_ms},
    {"the number of inputs with an output", Field::processed},
    {"the number of extra outputs", Field::processor_duplicated},
    {"the number of inputs without an output", Field::processor_missing},
});

std::string noun_for(const cluster::CheckedField& goal) {
  const Field field = goal.check.field;
  const std::string owner = report::printable(goal.subject);
  if (field == Field::latency_ms && goal.check.key == "max")
    return fmt::format("the longest wait of {} for an acknowledgement", owner);
  const std::string_view words = name_in(field_words, field);
  const bool omits_owner = !owner.empty() && words.find("{0}") == std::string_view::npos;
  return fmt::format(fmt::runtime(words), owner, report::printable(goal.check.key.value_or(""))) +
         (omits_owner ? " for " + owner : "");
}

std::string amount_text(Field field, std::int64_t amount) {
  if (field == Field::leader) return fmt::format("broker-{}", amount);
  return name_of(field).ends_with("_ms") ? report::rough_text(Duration{amount})
                                         : report::number_text(amount);
}

std::string range_text(Field field, const scenario::InRange& range) {
  if (range.min == range.max && range.min) return amount_text(field, *range.min);
  if (field == Field::leader && !range.max && range.min <= 1) return "some broker";
  if (range.min && range.max)
    return fmt::format("from {} to {}", amount_text(field, *range.min),
                       amount_text(field, *range.max));
  return (range.min ? "at least " : "at most ") +
         amount_text(field, range.min.value_or(range.max.value_or(0)));
}

std::string items_text(const std::vector<scenario::Item>& items) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const scenario::Item& item : items) {
    const auto* broker = std::get_if<BrokerId>(&item);
    names.push_back(broker != nullptr ? report::broker_name(*broker)
                                      : report::printable(std::get<std::string>(item)));
  }
  return names.empty() ? "none" : report::enumerated(names, names.size());
}

std::string nothing_text(Field field) {
  return field == Field::leader ? "nobody" : "unknown";
}

std::string wanted_text(const scenario::Check& check) {
  return std::visit(
      Overloaded{
          [&](scenario::IsNull) { return "be " + nothing_text(check.field); },
          [&](const scenario::InRange& range) { return "be " + range_text(check.field, range); },
          [](const scenario::IsText& word) { return "be " + report::printable(word.text); },
          [](const scenario::Contains& some) { return "include " + items_text(some.items); },
          [&](const scenario::HasSize& sized) {
            return "number " + range_text(check.field, sized.size);
          },
          [](const auto& all) { return "be " + items_text(all.items); },
      },
      check.matcher);
}

std::string found_text(Field field, const scenario::Found& found) {
  return std::visit(Overloaded{
                        [&](std::monostate) { return nothing_text(field); },
                        [&](std::int64_t amount) { return amount_text(field, amount); },
                        [](Duration time) { return report::rough_text(time); },
                        [](const std::string& word) { return report::printable(word); },
                        [](const auto& list) { return items_text({list.begin(), list.end()}); },
                    },
                    found);
}

}  // namespace

std::string tell_missed_goal(const cluster::Result& result,
                             const cluster::ExpectationResult& goal) {
  const std::string when =
      goal.step ? "At " + report::exact_text(goal.at.time_since_epoch()) : "In the end";
  if (const auto* field = std::get_if<cluster::CheckedField>(&goal.what))
    return fmt::format("{}, {} had to {}, and not {}.", when, noun_for(*field),
                       wanted_text(field->check),
                       (std::holds_alternative<scenario::HasSize>(field->check.matcher) ||
                                std::holds_alternative<scenario::Contains>(field->check.matcher)
                            ? "be "
                            : "") +
                           found_text(field->check.field, field->found));
  if (const auto* verdict = std::get_if<cluster::CheckedVerdict>(&goal.what)) {
    const bool wants_no_loss = verdict->expected == std::vector{Verdict::no_loss};
    return fmt::format(
        "{}, {}. Instead: {}", when,
        wants_no_loss ? "nothing was to be lost"
                      : "the verdict had to be " + report::tell_expectation(result, goal).expected,
        report::verdict_summary(result));
  }
  if (const auto* finding = std::get_if<cluster::CheckedFinding>(&goal.what);
      finding != nullptr && finding->expected)
    return fmt::format("{}, the run had to have the finding {}. Instead: {}", when,
                       name_of(finding->kind), report::verdict_summary(result));
  const auto [subject, expected, found] = report::tell_expectation(result, goal);
  return fmt::format("{}: the goal was {}, and the run had {}.", subject, expected, found);
}

}  // namespace highwater::course
