#include "scenario/import/deployment/fleet.hpp"
#include "scenario/import/deployment/readers.hpp"

namespace highwater::importer {
namespace {

class ComposeService {
 public:
  ComposeService(const FileReading& reading, const Node& service, const Variables& dotenv)
      : reading_(&reading), service_(service), dotenv_(&dotenv) {}

  [[nodiscard]] Container container() const {
    Container container{.where = service_.where(),
                        .image = interpolated(service_["image"].setting("image")).value,
                        .environment = environment(),
                        .command = interpolated({"", command_text()}).value};
    for (const Node& volume : service_["volumes"].items())
      container.mounts.push_back((volume.is_scalar() ? volume : volume["target"]).text());
    container.has_kafkas_port = mentions(service_["ports"].text(" "), "9092");
    if (service_["env_file"])
      container.hidden_source = "an env_file, which docker compose config fills in";
    return container;
  }

  [[nodiscard]] Setting replicas() const {
    return interpolated((service_["scale"] ? service_["scale"] : service_["deploy"]["replicas"])
                            .setting("replicas"));
  }

 private:
  // "$$" leaves a dollar sign for the container.
  [[nodiscard]] Setting interpolated(Setting setting) const {
    const std::string text = std::exchange(setting.value, {});
    for (std::string_view rest = text;; setting.value += '$') {
      const std::size_t escape = rest.find("$$");
      const Setting part = reading_->facts.unknowns.expanded(
          {"", std::string{rest.substr(0, escape)}}, *dotenv_, Defaults::shell);
      setting.value += part.value;
      if (!part.default_of.empty()) setting.default_of = part.default_of;
      if (escape == std::string_view::npos) return setting;
      rest.remove_prefix(escape + 2);
    }
  }

  // A variable without a value takes that of whoever starts it.
  [[nodiscard]] Settings environment() const {
    Settings variables;
    const Node given = service_["environment"];
    for (const Node& each : given.items()) {
      Setting variable =
          given.is_list() ? setting_of(each.text(), each.where()) : each.setting(each.key());
      if (given.is_list() ? !mentions(each.text(), "=") : !each)
        variable.value = "${" + variable.key + "}";
      variables.push_back(interpolated(std::move(variable)));
    }
    return variables;
  }

  [[nodiscard]] std::string command_text() const {
    return std::string{
        trimmed(service_["entrypoint"].text(" ") + "\n" + service_["command"].text(" "))};
  }

  const FileReading* reading_;
  Node service_;
  const Variables* dotenv_;
};

}  // namespace

// The first version of the format had its services at the top.
void read_compose(const FileReading& reading, const Node& top, const Variables& dotenv) {
  Fleet fleet{reading};
  for (const Node& service : (top["services"] ? top["services"] : top).items()) {
    const std::string name = lower_case(service.key());
    if (service["extends"] &&
        (mentions(name, "kafka") || mentions(name, "broker") || mentions(name, "controller"))) {
      reading.refuse(service.where(), "this service extends another",
                     "what docker compose config prints");
      continue;
    }
    const ComposeService given{reading, service, dotenv};
    fleet.add(given.container(), given.replicas());
  }
  std::move(fleet).deploy(BrokerId{1});
}

}  // namespace highwater::importer
