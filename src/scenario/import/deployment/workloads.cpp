// Kubernetes's own resources.
#include <algorithm>

#include "scenario/import/deployment/fleet.hpp"
#include "scenario/import/deployment/readers.hpp"
#include "scenario/import/foreign.hpp"

namespace highwater::importer {
namespace {

class PodReader {
 public:
  PodReader(const FileReading& reading, std::span<const Node> resources)
      : reading_(&reading), resources_(resources) {}

  [[nodiscard]] Container container_of(const Node& given, const Node& pod) const {
    Container container{.where = given.where(),
                        .image = given["image"].text(),
                        .command = std::string{
                            trimmed(given["command"].text(" ") + "\n" + given["args"].text(" "))}};
    for (const Node& source : given["envFrom"].items()) add_source(source, container);
    for (const Node& port : given["ports"].items())
      container.has_kafkas_port |= port["containerPort"].is("9092");
    Variables earlier;
    for (const Node& variable : given["env"].items()) {
      const Setting& added = container.environment.emplace_back(
          reading_->facts.unknowns.expanded(value_of(variable), earlier, Defaults::none));
      if (!has_placeholder(added.value)) earlier[added.key] = {added.value};
    }
    for (const Node& mount : given["volumeMounts"].items()) {
      container.mounts.push_back(mount["mountPath"].text());
      add_files_of(mount["name"].text(), pod, container);
    }
    return container;
  }

 private:
  [[nodiscard]] Node config_map(const Node& reference) const {
    const auto found = std::ranges::find_if(resources_, [&](const Node& each) {
      return each["kind"].is("ConfigMap") && each["metadata"]["name"].is(reference["name"].text());
    });
    return (found != resources_.end() ? *found : reference)["data"];
  }

  // No Secret is ever looked into.
  [[nodiscard]] Setting value_of(const Node& variable) const {
    const std::string name = variable["name"].text();
    if (!variable["valueFrom"]) return {name, variable["value"].text(), variable.where()};
    const Node reference = variable["valueFrom"]["configMapKeyRef"];
    const Node value = config_map(reference)[reference["key"].text()];
    return {name, value ? value.text() : "${" + name + "}", variable.where()};
  }

  void add_source(const Node& source, Container& container) const {
    if (!source["configMapRef"]) return;
    const Node data = config_map(source["configMapRef"]);
    if (!data) container.hidden_source = "a ConfigMap that was not given";
    for (const Node& each : data.items())
      container.environment.push_back(each.setting(source["prefix"].text() + each.key()));
  }

  void add_files_of(const std::string& volume_name, const Node& pod, Container& container) const {
    for (const Node& volume : pod["volumes"].items()) {
      if (!volume["name"].is(volume_name)) continue;
      for (const Node& file : config_map(volume["configMap"]).items())
        container.mounts.push_back(file.key());
    }
  }

  const FileReading* reading_;
  std::span<const Node> resources_;
};

// Strimzi's operator makes these, and its own resources say more.
bool is_generated(const Node& resource) {
  return static_cast<bool>(resource["metadata"]["labels"]["strimzi.io/kind"]);
}

bool has_lasting_volume(const Node& spec) {
  return !spec["volumeClaimTemplates"].is_empty() ||
         std::ranges::any_of(spec["template"]["spec"]["volumes"].items(), [](const Node& volume) {
           return std::ranges::none_of(volume.items(), [](const Node& source) {
             return is_listed(source.key(), "emptyDir configMap secret projected downwardAPI");
           });
         });
}

// These may start servers too, in ways that have no reader.
void warn_if_unread(const Node& resource, Remarks& remarks) {
  const std::string kind = resource["kind"].text();
  if (is_generated(resource) ||
      !is_listed(
          kind,
          "Template Pod DaemonSet DeploymentConfig CronJob HelmRelease HelmChart Application"))
    return;
  if (std::ranges::any_of(resource.flattened(), [](const Setting& each) {
        return mentions(lower_case(each.value), "kafka");
      }))
    remarks.warn(resource.where(),
                 "this " + kind + " is left out: import reads no resource of that kind");
}

}  // namespace

void read_workloads(const FileReading& reading, std::span<const Node> resources) {
  const PodReader pods{reading, resources};
  Fleet fleet{reading};
  for (const Node& resource : resources) {
    warn_if_unread(resource, reading.remarks);
    if (!is_listed(resource["kind"].text(), "StatefulSet Deployment ReplicationController Job") ||
        is_generated(resource))
      continue;
    const Node pod = resource["spec"]["template"]["spec"];
    for (const Node& container : pod["initContainers"].items())
      read_created_topics(reading, pods.container_of(container, pod));
    for (const Node& container : pod["containers"].items()) {
      const bool is_server = fleet.add(pods.container_of(container, pod),
                                       resource["spec"]["replicas"].setting("replicas"));
      if (is_server &&
          (container["volumeMounts"].is_empty() || !has_lasting_volume(resource["spec"])))
        warn_of_ephemeral_storage(container, reading.remarks);
    }
  }
  std::move(fleet).deploy(BrokerId{0});
}

}  // namespace highwater::importer
