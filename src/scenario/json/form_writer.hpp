// From typed values to JSON, by the forms.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "scenario/json/checks.hpp"
#include "scenario/json/document.hpp"
#include "scenario/json/json.hpp"

namespace highwater::scenario {

class FormWriter {
 public:
  enum class Defaults : std::uint8_t { left_out, filled_in };

  explicit FormWriter(Defaults defaults) : defaults_(defaults) {}

  // The property named `forced` is written even if it has its default.
  template <class T>
  [[nodiscard]] Json write_members(const T& value, std::string_view forced = {}) const {
    [[maybe_unused]] static const T blank{};
    Json json = Json::object();
    properties(Form<T>{}, [&](Label label, auto member, const auto& kind, std::string_view) {
      const bool wanted = label.required || label.name == forced ||
                          defaults_ == Defaults::filled_in || !(value.*member == blank.*member);
      if (!wanted) return;
      Json written = this->write_member(kind, value.*member);
      if (!written.is_null()) json.set(label.name, std::move(written));
    });
    return json;
  }

  template <class T>
  [[nodiscard]] Json write_member(const auto& kind, const std::optional<T>& value) const {
    return value ? write(kind, *value) : Json{};
  }

  [[nodiscard]] Json write_member(const auto& kind, const auto& value) const {
    return write(kind, value);
  }

 private:
  [[nodiscard]] Json write(const kind::Object& /*kind*/, const auto& value) const {
    return write_members(value);
  }

  template <class Item>
  [[nodiscard]] Json write(const kind::List<Item>& list, const auto& values) const {
    if (list.lone == kind::Lone::preferred && values.size() == 1)
      return write(list.item, values[0]);
    Json json = Json::array();
    for (const auto& value : values) json.items.push_back(write(list.item, value));
    return json;
  }

  static Json write(const kind::Quantity& kind, const auto& value) {
    return write_quantity(kind.unit, to_number(value));
  }

  template <class Row>
  static Json write(const kind::Word<Row>& kind, const auto& value) {
    return Json::string(name_in(kind.rows, value));
  }

  static Json write_quantity(Unit unit, std::int64_t number);
  static Json write(kind::Flag kind, bool value);
  static Json write(kind::Text kind, const std::string& text);
  static Json write(kind::Name kind, const std::string& name);
  static Json write(kind::Seed kind, std::uint64_t seed);
  static Json write(kind::Release kind, const Release& release);
  static Json write(kind::Node kind, const Selector& selector);
  static Json write(kind::Partition kind, const PartitionName& partition);
  static Json write(kind::Apis kind, ApiSet apis);
  static Json write(kind::Lose kind, const Lose& lose);
  static Json write(kind::Config kind, const Config& config);
  [[nodiscard]] Json write(const kind::Servers& kind, const std::vector<Server>& servers) const;
  [[nodiscard]] Json write(kind::Condition kind, const Condition& condition) const;
  [[nodiscard]] Json write(kind::Outcome kind, const Outcome& outcome) const;
  [[nodiscard]] Json write(kind::Step kind, const Step& step) const;
  [[nodiscard]] Json write_action(const Action& action) const;

  Defaults defaults_;
};

// A number or boolean where that means the same as the text.
[[nodiscard]] Json write_config_value(const std::string& value);

}  // namespace highwater::scenario
