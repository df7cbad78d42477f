// The way of single records, with a sentence for each step.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "present/report/narrator.hpp"
#include "present/viewer/parts.hpp"

namespace highwater::viewer {
namespace {

using Stage = replay::Journeys::Stage;

// Where the record is from then on, and the sentence, with the node's name for {0}.
struct Telling {
  std::string_view station;
  std::string_view sentence;
};

Telling telling_of(Stage stage, Error error) {
  switch (stage) {
    case Stage::offered: return {"batch", "{0} calls send(), and the record waits in a batch"};
    case Stage::sent: return {"request", "{0} sends the batch in a Produce request"};
    case Stage::received: return {"network", "a network thread of {0} takes the request"};
    case Stage::queued: return {"queue", "the request joins the request queue of {0}"};
    case Stage::dequeued: return {"io", "an I/O thread of {0} takes it from the queue"};
    case Stage::appended:
      return {"cache", "{0} appends the record to its log, which puts it in the page cache"};
    case Stage::parked:
      return {"purgatory",
              "the request waits in purgatory on {0}, and the I/O thread is free again"};
    case Stage::copied: return {"followers", "{0} fetches a copy into its own page cache"};
    case Stage::committed:
      return {"committed", "the high watermark of {0} passes the record: it is committed"};
    case Stage::answered:
      return {"response",
              error == Error::none ? "{0} answers the request" : "{0} answers with {1}"};
    case Stage::acknowledged: return {"done", "{0} counts the record as acknowledged"};
    case Stage::failed:
      return {"", error == Error::transaction_aborted
                      ? "{0} does not commit the record's transaction"
                      : "{0} gives the record up with {1}"};
    case Stage::consumed: return {"", "{0} reads the record"};
    case Stage::flushed: return {"", "by now the copy on {0} has reached the disk"};
    case Stage::picked_up: return {"", "{0} reads the record, and gives its producer a copy"};
    case Stage::mirrored: return {"", "the other cluster acknowledges that copy to {0}"};
    case Stage::deleted: return {"", "{0} deletes its copy, along with the topic"};
    case Stage::replicated:
      return {
          "committed",
          "the high watermark of {0} passes the record, but a marker decides whether it counts"};
    case Stage::marked_committed:
      return {"", "{0} appends the marker that commits its transaction"};
    case Stage::marked_aborted: return {"", "{0} appends the marker that aborts its transaction"};
    case Stage::compacted: return {"", "the cleaner of {0} removes its copy"};
    case Stage::dropped: break;
  }
  return {"", "{0} drops its copy"};
}

// Most steps are told alike, so each telling is stored once.
class Phrasebook {
 public:
  explicit Phrasebook(const cluster::Layout& layout) : layout_(&layout) {}

  std::size_t place_of(const replay::Journeys::Step& step) {
    const auto [entry, is_new] =
        places_.try_emplace({step.stage, step.node, step.error}, phrases.size());
    if (is_new) {
      const auto [station, sentence] = telling_of(step.stage, step.error);
      phrases.push_back({{"station", station},
                         {"bad", step.error != Error::none || step.stage == Stage::dropped ||
                                     step.stage == Stage::marked_aborted},
                         {"text", fmt::format(fmt::runtime(sentence), layout_->name_of(step.node),
                                              report::tell_error(step.error))}});
    }
    return entry->second;
  }

  Json phrases = Json::array();

 private:
  const cluster::Layout* layout_;
  std::map<std::tuple<Stage, NodeId, Error>, std::size_t> places_;
};

// [node, offset, from, until], for each time that a log held it.
Json copies_json(const std::vector<replay::Journeys::Step>& steps, Instant end) {
  Json copies = Json::array();
  for (auto step = steps.begin(); step != steps.end(); ++step) {
    if (step->stage != Stage::appended && step->stage != Stage::copied) continue;
    const auto dropped = std::find_if(step, steps.end(), [&](const replay::Journeys::Step& later) {
      return contains(std::array{Stage::dropped, Stage::deleted, Stage::compacted}, later.stage) &&
             later.node == step->node;
    });
    copies.push_back({raw(step->node), step->offset.value, time_json(step->at),
                      time_json(dropped != steps.end() ? dropped->at : end + 1us)});
  }
  return copies;
}

}  // namespace

Json journeys_json(const cluster::Result& result, const replay::Journeys& journeys) {
  Phrasebook book{*result.layout};
  Json records = Json::array();
  for (const auto& [record, journey] : journeys.all()) {
    std::vector<replay::Journeys::Step> steps = journey.steps;
    std::ranges::stable_sort(steps, {}, &replay::Journeys::Step::at);
    const auto step_json = [&](const replay::Journeys::Step& step) {
      return Json::array({time_json(step.at), book.place_of(step)});
    };
    records.push_back({{"partition", raw(record.partition)},
                       {"producer", raw(record.producer)},
                       {"first", journey.batch.first},
                       {"number", record.number},
                       {"offset", json_of(journey.offset)},
                       {"copies", copies_json(steps, result.ended_at)},
                       {"steps", json_array(steps, step_json)}});
  }
  return {{"phrases", std::move(book.phrases)}, {"records", std::move(records)}};
}

}  // namespace highwater::viewer
