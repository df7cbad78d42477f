// A run's data as a whole: its words, and what had to be left out.
#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>
#include <utility>

#include "present/report/history.hpp"
#include "present/report/json.hpp"
#include "present/report/narrator.hpp"
#include "present/report/phrases.hpp"
#include "present/report/summary.hpp"
#include "present/report/text.hpp"
#include "present/viewer/data.hpp"
#include "present/viewer/parts.hpp"
#include "scenario/json/write.hpp"

namespace highwater::viewer {
namespace {

using cluster::Result;
using replay::Budget;

constexpr std::size_t scenario_bytes_per_sentence = 200;

template <class Item>
std::span<const Item> first_of(const std::vector<Item>& items, std::size_t most) {
  return {items.data(), std::min(items.size(), most)};
}

std::set<PartitionId> deleted_partitions(const Result& result) {
  std::set<PartitionId> ids;
  for (const cluster::Happening& happening : result.happenings) {
    const auto* change = std::get_if<audit::PartitionChanged>(&happening.moment.what);
    if (change != nullptr && change->record.reason.trigger == ChangeReason::Trigger::deleted)
      ids.insert(change->record.partition);
  }
  return ids;
}

bool is_output(const Result& result, PartitionId id) {
  const std::string& topic = result.layout->name_of(result.layout->topic_of(id));
  return std::ranges::any_of(result.scenario->consumers,
                             [&](const scenario::Consumer& each) { return each.output == topic; });
}

// Those with a finding or an episode first, then those that changed most. Without a finding, what
// processors write comes before all that.
std::vector<PartitionId> partitions_by_interest(const Result& result) {
  std::vector<std::pair<bool, std::size_t>> interest(result.layout->partition_count());
  for (const audit::Finding& finding : result.findings) {
    if (finding.partition) interest[raw(*finding.partition)].first = true;
  }
  for (const audit::Episode& episode : result.episodes)
    interest[raw(episode.partition)].first = true;
  for (const cluster::PartitionStatus& partition : result.status.partitions) {
    if (!result.layout->is_internal(partition.id))
      interest[raw(partition.id)].second = partition.history.size();
  }
  const std::set<PartitionId> deleted = deleted_partitions(result);
  // A deletion leaves no history in the status, and counts as one change.
  for (const PartitionId id : deleted)
    interest[raw(id)].second = std::max<std::size_t>(interest[raw(id)].second, 2);
  std::vector<PartitionId> ids = result.layout->partitions();
  std::erase_if(ids, [&](PartitionId id) {
    const bool has_existed =
        result.last_metadata_of(id).find(id) != nullptr || deleted.contains(id);
    return !has_existed || !report::is_shown(result, id);
  });
  std::ranges::stable_sort(ids, std::greater{}, [&](PartitionId id) { return interest[raw(id)]; });
  if (result.findings.empty() && !result.status.processors.empty())
    std::ranges::stable_partition(ids, [&](PartitionId id) { return is_output(result, id); });
  return ids;
}

Json partition_json(std::optional<PartitionId> id) {
  return id ? Json(raw(*id)) : Json{};
}

Json line_json(const report::HistoryLine& line) {
  return {{"at", time_json(line.at)},
          {"text", line.text},
          {"major", line.weight >= report::HistoryLine::Weight::turning_point},
          {"partition", partition_json(line.partition)}};
}

template <class Subject>
Json moments_json(const Result& result, const audit::Story& story, const Subject& subject) {
  return json_array(story, [&](const audit::Moment& moment) {
    return Json{{"at", time_json(moment.at)},
                {"text", report::Narrator{result}.tell(moment, subject)}};
  });
}

std::vector<std::size_t> findings_to_tell(const Result& result) {
  std::vector<std::size_t> order = report::by_gravity(result.findings);
  std::erase_if(order, [&](std::size_t index) {
    return report::repeats_a_story(result, result.findings[index]);
  });
  return order;
}

Json stories_json(const Result& result, std::size_t most) {
  const report::Narrator narrator{result};
  Json stories = Json::array();
  for (const std::size_t index : findings_to_tell(result)) {
    if (stories.size() == most) break;
    const audit::Finding& finding = result.findings[index];
    const std::optional<Records>& record = finding.record;
    stories.push_back(
        {{"label", report::label_of(finding)},
         {"text", narrator.tell(finding)},
         {"partition", partition_json(finding.partition)},
         {"record", record ? Json::array({raw(record->producer), record->first}) : Json{}},
         {"moments", moments_json(result, result.stories[index], finding)},
         {"settings", report::tell_settings(result, index).value_or("")}});
  }
  for (std::size_t index = 0; index < result.episodes.size() && stories.size() < most; ++index) {
    const audit::Episode& episode = result.episodes[index];
    stories.push_back({{"label", report::name_of(episode.kind)},
                       {"text", narrator.tell(episode)},
                       {"partition", raw(episode.partition)},
                       {"record", nullptr},
                       {"moments", moments_json(result, result.episode_stories[index], episode)},
                       {"settings", ""}});
  }
  return stories;
}

replay::ToldMoments told_moments(const Result& result, std::span<const report::HistoryLine> lines,
                                 std::size_t most_stories) {
  replay::ToldMoments told;
  const auto add_story = [&](const audit::Story& story, std::optional<PartitionId> id) {
    for (const audit::Moment& moment : story) {
      told.of_stories.push_back(moment.at);
      if (id) told.by_partition[*id].push_back(moment.at);
    }
  };
  const std::vector<std::size_t> findings = findings_to_tell(result);
  for (const std::size_t index : first_of(findings, most_stories))
    add_story(result.stories[index], result.findings[index].partition);
  for (std::size_t index = 0;
       index < result.episodes.size() && findings.size() + index < most_stories; ++index)
    add_story(result.episode_stories[index], result.episodes[index].partition);
  for (const report::HistoryLine& line : lines) {
    told.of_events.push_back(line.at);
    if (line.partition) told.by_partition[*line.partition].push_back(line.at);
  }
  const auto put_in_order = [](std::vector<Instant>& moments) {
    std::ranges::sort(moments);
    moments.erase(std::unique(moments.begin(), moments.end()), moments.end());
  };
  put_in_order(told.of_stories);
  put_in_order(told.of_events);
  for (auto& [id, moments] : told.by_partition) put_in_order(moments);
  return told;
}

Json groups_json(const Result& result, std::size_t most) {
  return json_array(first_of(result.status.groups, most), [&](const cluster::GroupStatus& group) {
    const auto generation_json = [&](const audit::Moment& moment) {
      const auto& began = std::get<audit::GenerationBegan>(moment.what);
      std::vector<NodeId> members = began.members;
      std::ranges::sort(members);
      const auto name = [&](NodeId member) { return result.layout->name_of(member); };
      return Json::array({time_json(moment.at),
                          {{"number", raw(began.generation)},
                           {"size", began.members.size()},
                           {"members", json_array(first_of(members, 4), name)}}});
    };
    return Json{{"name", result.layout->name_of(group.id)},
                {"generations", json_array(first_of(group.history, 50 * most), generation_json)}};
  });
}

Json failures_json(const Result& result, std::size_t most) {
  Json failures = Json::array();
  for (const cluster::ExpectationResult& each : result.expectations) {
    if (!each.ok && failures.size() < most) failures.push_back(report::tell_failure(result, each));
  }
  return failures;
}

// One attempt at the data, within one budget.
class RunWriter {
 public:
  RunWriter(const Result& result, const Budget& budget) : result_(&result), budget_(budget) {}

  Json write(const std::vector<std::string>& caveats, cluster::Listener* listener) {
    const Result& result = *result_;
    const std::vector<PartitionId> all = partitions_by_interest(result);
    const std::vector<report::HistoryLine> lines = weightiest_lines();
    const replay::ToldMoments told = told_moments(result, lines, most_stories());
    const replay::Recording recording =
        replay::record(result, first_of(all, budget_.partitions), told, budget_, listener);
    note_cut("partitions, those with most to show", budget_.partitions, all.size());
    note_cut("faults", budget_.sentences, recording.machines.faults.size());
    note_cut("stories", most_stories(), findings_to_tell(result).size() + result.episodes.size());
    note_thinning(recording);
    Json json = summary(caveats);
    json["firstPartition"] = all.empty() ? Json{} : Json(raw(all.front()));
    json["moments"] = json_array(lines, line_json);
    json["groups"] = groups_json(result, most_stories());
    json["scenario"] = scenario_text();
    json["stories"] = stories_json(result, most_stories());
    json["clusters"] = clusters_json(result, budget_.sentences);
    json["mirrors"] = mirrors_json(result, recording.mirrors);
    json["failOvers"] = fail_overs_json(result);
    json["processors"] = processors_json(result);
    json["nodes"] = nodes_json(result, recording);
    json["faults"] = faults_json(result, recording.machines, budget_.sentences);
    json["operations"] = operations_json(result, budget_.sentences);
    json["traffic"] = traffic_json(recording.traffic);
    json["partitions"] = partitions_json(result, recording.logs, most_stories());
    json["journeys"] = journeys_json(result, recording.journeys);
    json["metrics"] = charts_json(recording.metrics);
    json["thinned"] = thinned_;
    return json;
  }

 private:
  [[nodiscard]] std::size_t most_stories() const { return budget_.sentences / 50 + 1; }

  [[nodiscard]] Json summary(const std::vector<std::string>& caveats) const {
    const Result& result = *result_;
    return {{"kind", "run"},
            {"name", result.scenario->name},
            {"description", result.scenario->description},
            {"setting", report::setting_text(*result.scenario)},
            {"kafka", name_of(result.scenario->kafka)},
            {"digest", report::digest_text(result.digest)},
            {"duration", result.scenario->duration.count()},
            {"end", time_json(result.ended_at)},
            {"verdict", name_of(result.verdict)},
            {"summary", report::verdict_summary(result)},
            {"records", report::counts_json(result.records)},
            {"caveats", caveats},
            {"failures", failures_json(result, most_stories())}};
  }

  std::vector<report::HistoryLine> weightiest_lines() {
    std::vector<report::HistoryLine> lines = report::history_lines(*result_);
    note_cut("sentences, those that matter most", budget_.sentences, lines.size());
    report::keep_weightiest(lines, budget_.sentences);
    return lines;
  }

  std::string scenario_text() {
    std::string text = scenario::write(*result_->scenario);
    if (text.size() <= budget_.sentences * scenario_bytes_per_sentence) return text;
    thinned_.emplace_back("The scenario is too long to include.");
    return "";
  }

  void note_cut(std::string_view what, std::size_t kept, std::size_t all) {
    if (kept >= all) return;
    thinned_.push_back(fmt::format("It has {} of {} {}.",
                                   report::number_text(static_cast<std::int64_t>(kept)),
                                   report::number_text(static_cast<std::int64_t>(all)), what));
  }

  void note_thinning(const replay::Recording& recording) {
    const auto note = [&](Duration grain, std::string_view sentence) {
      if (grain > replay::finest_grain)
        thinned_.push_back(fmt::format(fmt::runtime(sentence), report::rough_text(grain)));
    };
    const replay::Logs& logs = recording.logs;
    note(std::max({logs.progress.grain(), logs.positions.grain(), recording.machines.counts.grain(),
                   recording.mirrors.grain(), recording.disks.states.grain()}),
         "Between the lines of a story, offsets and counts can show up to {} late.");
    note(std::max({logs.decisions.grain(), logs.beliefs.grain(), logs.epochs.grain(),
                   logs.files.grain(), recording.machines.conditions.grain(),
                   recording.quotas.limits.grain()}),
         "Between those lines, leaders, ISRs and the states of nodes can show up to {} late.");
    note(recording.traffic.grain(),
         "Between two nodes, it has at most one message of each kind in {}.");
    const auto cut_short = std::ranges::count_if(
        logs.patches.partitions, [](const auto& each) { return each.second.known_until != never; });
    if (cut_short > 0)
      thinned_.push_back(
          fmt::format("In {}, transactions, tombstones and compaction are drawn only for the first "
                      "part of the run.",
                      report::counted(cut_short, "partition")));
    if (const std::int64_t stride = recording.journeys.stride(); stride > 1)
      thinned_.push_back(
          fmt::format("One batch in {} can be followed.", report::number_text(stride)));
  }

  const Result* result_;
  Budget budget_;
  std::vector<std::string> thinned_;
};

}  // namespace

std::string embeddable(const Json& json) {
  std::string text;
  for (const char letter : report::dump(json)) {
    if (letter == '<') {
      text += "\\u003c";
    } else {
      text += letter;
    }
  }
  return text;
}

std::string run_data(const Result& result, const std::vector<std::string>& caveats,
                     cluster::Listener* listener, std::size_t most_bytes) {
  for (Budget budget;; budget = budget.halved()) {
    std::string data = embeddable(RunWriter{result, budget}.write(caveats, listener));
    if (data.size() <= most_bytes || budget.partitions == 1) return data;
  }
}

}  // namespace highwater::viewer
