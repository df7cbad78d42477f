#include <fmt/format.h>

#include "present/report/phrases.hpp"
#include "present/viewer/data.hpp"
#include "present/viewer/parts.hpp"

namespace highwater::viewer {

std::string sweep_data(const report::SweepReport& report, std::size_t most_bytes) {
  constexpr std::size_t most_cells = 5000;
  const auto axis_json = [](const explore::Axis& axis) {
    return Json{{"key", axis.key}, {"values", axis.values}, {"moment", axis.is_moment()}};
  };
  const auto figure_json = [](const report::SweepFigure& figure) {
    return Json::array({figure.size, figure.text});
  };
  const auto cell_json = [&](const report::SweepCell& cell) {
    return Json{{"indices", report.sweep.indices_of(cell.worst->cell)},
                {"verdict", name_of(cell.worst->verdict)},
                {"figures", json_array(cell.figures, figure_json)},
                {"command", report.command_for(*cell.worst)}};
  };
  std::vector<report::SweepCell> cells = report::sweep_cells(report);
  const auto cell_count = std::ssize(cells);
  Json json{{"kind", "sweep"},
            {"name", report.sweep.source.file},
            {"runs", report.rows.size()},
            {"axes", json_array(report.sweep.axes, axis_json)},
            {"figures", report::sweep_figure_titles(report)},
            {"notes", report::sweep_notes(report, report::CellNames::values)},
            {"thinned", Json::array()}};
  for (;;) {
    json["cells"] = json_array(cells, cell_json);
    std::string data = embeddable(json);
    if ((data.size() <= most_bytes && cells.size() <= most_cells) || cells.size() == 1) return data;
    cells.resize(cells.size() > most_cells ? most_cells : cells.size() / 2);
    json["notes"] = "";  // they would name cells that are gone
    json["thinned"] = Json::array(
        {fmt::format("It has the first {} of {}. --csv gives them all.",
                     report::number_text(std::ssize(cells)), report::counted(cell_count, "cell"))});
  }
}

}  // namespace highwater::viewer
