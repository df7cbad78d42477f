// What each value must be on its own, by the forms.
#include <fmt/format.h>

#include <algorithm>

#include "kafka/config/keys.hpp"
#include "kafka/config/library_settings.hpp"
#include "scenario/json/checks.hpp"
#include "scenario/settings.hpp"
#include "scenario/sites.hpp"
#include "scenario/validate/passes.hpp"

namespace highwater::scenario {
namespace {

void check_quantity(const kind::Quantity& kind, std::int64_t number, const Place& place) {
  if (number >= kind.min && number <= kind.max.most) return;
  if (kind.min == kind.max.most) {
    place.error("must be " + quantity_text(kind.unit, kind.min));
  } else if (number < kind.min) {
    place.error("must be at least " + quantity_text(kind.unit, kind.min));
  } else if (kind.max.text.empty()) {
    const bool is_share = kind.unit == Unit::chance || kind.unit == Unit::percent;
    place.error("must be at most " + quantity_text(kind.unit, kind.max.most) +
                (is_share ? R"(; write a fraction such as 0.05, or "5%")" : ""));
  } else {
    place.exceeds(kind.max);
  }
}

class FormChecker {
 public:
  // Keys are checked by that cluster's release.
  FormChecker(const Document& document, const ClusterEntry& cluster)
      : document_(&document),
        release_(document.release_of(cluster)),
        mode_(document.mode_of(cluster)),
        cluster_config_(&cluster.config) {}

  template <class T>
  void check_members(const T& value, const Place& place) const {
    properties(Form<T>{}, [&](Label label, auto member, const auto& kind, std::string_view) {
      if constexpr (std::derived_from<T, Client> &&
                    OneOf<std::decay_t<decltype(kind)>, kind::Config>) {
        this->check_halves(kind, value, place);
      } else {
        this->check_member(kind, value.*member, place / label.name);
      }
    });
  }

 private:
  void check_halves(const kind::Config& kind, const Client& client, const Place& place) const {
    if (kind.with_producer) check_client(Scope::producer, half_of(client, Scope::producer), place);
    check_client(kind.scope, kind.with_producer ? half_of(client, kind.scope) : client, place);
  }

  template <class T>
  void check_member(const auto& kind, const std::optional<T>& value, const Place& place) const {
    if (value) check(kind, *value, place);
  }

  void check_member(const auto& kind, const auto& value, const Place& place) const {
    check(kind, value, place);
  }

  // Every value of these kinds is fine here. Whether a name exists is for check_references.
  template <OneOf<kind::Flag, kind::Seed, kind::Node, kind::Partition, kind::Visit> Kind>
  static void check(Kind /*kind*/, const auto& /*value*/, const Place& /*place*/) {}

  void check(const kind::Object& /*kind*/, const auto& value, const Place& place) const {
    checker_for(value).check_members(value, place);
  }

  template <class T>
  [[nodiscard]] FormChecker checker_for(const T& value) const {
    if constexpr (std::is_same_v<T, NamedCluster>) {
      return {*document_, value};
    } else if constexpr (std::is_same_v<T, TopicEntry>) {
      return on(value.cluster.value_or(std::string{cluster_in(value.name)}));
    } else if constexpr (std::derived_from<T, Client>) {
      return on(value.cluster.value_or(
          value.topics.empty() ? "" : std::string{cluster_in(value.topics.front())}));
    } else {
      return *this;
    }
  }

  [[nodiscard]] FormChecker on(std::string_view cluster) const {
    return cluster.empty() ? *this : FormChecker{*document_, document_->cluster_named(cluster)};
  }

  template <class Item>
  void check(const kind::List<Item>& list, const auto& values, const Place& place) const {
    if (values.empty() && list.empty == kind::Empty::refused) place.error("must not be empty");
    if (!place.within(list.limit, std::ssize(values))) return;
    for (std::size_t index = 0; index < values.size() && !place.gave_up(); ++index) {
      check(list.item, values[index], place / index);
    }
  }

  static void check(const kind::Quantity& kind, const auto& value, const Place& place) {
    check_quantity(kind, to_number(value), place);
  }

  template <class Row, class Value>
  static void check(const kind::Word<Row>& /*kind*/, Value /*value*/, const Place& /*place*/) {}

  static void check(kind::Text /*kind*/, const std::string& text, const Place& place) {
    if (std::ssize(text) > limits::text_bytes.most) place.exceeds(limits::text_bytes);
  }

  static void check(kind::Name /*kind*/, const std::string& name, const Place& place) {
    const auto is_control = [](unsigned char letter) { return letter < ' '; };
    if (name.empty()) place.error("must not be empty");
    if (std::ssize(name) > limits::name_bytes.most) place.exceeds(limits::name_bytes);
    if (trimmed(name) != name || std::ranges::any_of(name, is_control)) {
      place.error("a name can neither hold control characters nor begin or end with a blank");
    }
  }

  static void check(kind::Release /*kind*/, const Release& release, const Place& place) {
    if (!exists(release)) place.error("Kafka has had no release " + highwater::name_of(release));
  }

  static void check(kind::Apis /*kind*/, ApiSet apis, const Place& place) {
    ApiSet known = 0;
    for (const ApiName& api : api_names()) known |= api.apis;
    if (apis == 0 || (apis & ~known) != 0) place.error("must name one or more of Kafka's APIs");
  }

  static void check(kind::Lose /*kind*/, const Lose& lose, const Place& place) {
    check(kind::records, lose.records, place / "records");
  }

  void check(kind::Config kind, const Config& config, const Place& place) const {
    if (!place.within(limits::config_keys, std::ssize(config))) return;
    if (kind.altered) return;
    for (const ConfigEntry& entry : config) {
      const ConfigKey* const key = modelled_key(kind.scope, entry.key);
      if (key != nullptr && key->use == ConfigKey::Use::only_dynamic)
        (place / entry.key).warn(entry.key + " has no effect in a server's file; use alter_config");
    }
    check_entries(kind, config, place);
  }

  void check_entries(kind::Config kind, const Config& config, const Place& place) const {
    const Config none;
    const Config& beneath = kind.over_cluster ? *cluster_config_ : none;
    report(check_config(release_, mode_, kind.scope, config, beneath), place);
  }

  static void report(const std::vector<ConfigProblem>& problems, const Place& place) {
    for (const ConfigProblem& problem : problems)
      (place / problem.key).report(severity_of(problem.weight), problem.cause);
  }

  void check_client(Scope scope, const Client& client, const Place& place) const {
    if (!client.build().has_valid_version())
      (place / "version")
          .error(fmt::format("{} has had no version {}", highwater::name_of(client.library),
                             in_quotes(*client.version)));
    if (client.library == Library::kafkajs && scope == Scope::producer)
      (place / "library")
          .report(Severity::caveat,
                  "kafkajs can report success for a send() to several partitions, and never write "
                  "some of "
                  "it, if a leader moves meanwhile. Here each send() has one record");
    if (client.library == Library::kafkajs && scope == Scope::producer &&
        value_in(client.config, keys::enable_idempotence) == "true")
      (place / "config")
          .report(Severity::caveat,
                  "after a failed send(), idempotent kafkajs uses its sequence numbers again, and "
                  "can be told that a new record is a duplicate. That loss is not simulated");
    if ((place / "config").within(limits::config_keys, std::ssize(client.config)))
      report(check_client_config(client.build(), release_, mode_, scope, client.config),
             place / "config");
  }

  void check(const kind::Servers& kind, const std::vector<Server>& servers,
             const Place& place) const {
    const kind::Empty empty = kind.may_combine ? kind::Empty::accepted : kind::Empty::refused;
    check(kind::List{kind::Object{}, kind::Lone::refused, empty, kind.limit}, servers, place);
  }

  void check(kind::Condition /*kind*/, const Condition& condition, const Place& place) const {
    if (const auto* const sent = std::get_if<Sent>(&condition)) {
      check_members(*sent, place);
    } else {
      check_expectation(std::get<Expectation>(condition), place);
    }
  }

  void check(kind::Outcome /*kind*/, const Outcome& outcome, const Place& place) const {
    check_members(outcome, place);
    check_checks(outcome.records, Owner::run, place);
  }

  void check(kind::Step /*kind*/, const Step& step, const Place& place) const {
    const ActionInfo* const info = info_of(step.action);
    if (step.lasts && (info == nullptr || info->effect != ActionInfo::Effect::hold)) {
      (place / "for")
          .error(fmt::format(R"({} holds nothing that "for" could release)", name_of(step.action)));
    }
    check_members(step, place);
    const FormChecker there = on(step.cluster.value_or(""));
    std::visit(
        Overloaded{[&](const Expectation& value) { check_expectation(value, place / "expect"); },
                   [&](const auto& action) { there.check_members(action, place); }},
        step.action);
    if (const auto* alter = std::get_if<AlterConfig>(&step.action))
      there.on(cluster_in(alter->topic.value_or(""))).check_altered(*alter, place);
  }

  // A key that Kafka cannot alter is for Kafka to refuse.
  void check_altered(const AlterConfig& alter, const Place& place) const {
    const Scope scope = alter.topic ? Scope::topic : Scope::server;
    if (std::ssize(alter.config) > limits::config_keys.most) return;
    check_entries({scope, !alter.topic}, alter.config, place / "config");
    for (const ConfigEntry& entry : alter.config) {
      const ConfigKey* const key = modelled_key(scope, entry.key);
      if (key != nullptr && key->use == ConfigKey::Use::dynamic_in_kafka)
        (place / "config" / entry.key).not_simulated("altering " + entry.key);
    }
    for (std::size_t index = 0; index < alter.deleted.size() && !place.gave_up(); ++index) {
      const std::string& name = alter.deleted[index];
      if ((scopes_of(name) & only(scope)) == 0) {
        (place / "delete" / index).error(unknown_key_text(only(scope), name));
      } else if (std::ranges::count(alter.config, name, &ConfigEntry::key) > 0) {
        (place / "delete" / index).error(in_quotes(name) + " is both set and deleted");
      }
    }
  }

  static void check_expectation(const Expectation& expectation, const Place& place) {
    if (expectation.checks.empty()) place.warn("names no field, so it always holds");
    check_checks(expectation.checks, owner_of(expectation.subject), place);
  }

  const Document* document_;
  Release release_;
  Mode mode_;
  const Config* cluster_config_;
};

}  // namespace

Severity severity_of(ConfigProblem::Weight weight) {
  switch (weight) {
    case ConfigProblem::Weight::refused: return Severity::error;
    case ConfigProblem::Weight::ignored_but_matters: return Severity::caveat;
    default: return Severity::warning;
  }
}

void check_values(const Document& document, Problems& problems) {
  FormChecker(document, document.cluster_named("")).check_members(document, Place(problems));
}

}  // namespace highwater::scenario
