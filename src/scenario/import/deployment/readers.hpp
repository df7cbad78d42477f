// One reader for each kind of deployment.
#pragma once

#include <span>

#include "scenario/import/deployment/tree.hpp"
#include "scenario/import/file_reading.hpp"

namespace highwater::importer {

void read_strimzi(const FileReading& reading, std::span<const Node> resources);
// StatefulSets, Deployments and Jobs.
void read_workloads(const FileReading& reading, std::span<const Node> resources);
void read_compose(const FileReading& reading, const Node& top, const Variables& dotenv);

// Of Bitnami's chart, alone or as a part of another. False if it is not that.
[[nodiscard]] Node chart_values_in(const Node& top);
void read_chart_values(const FileReading& reading, const Node& top);

// .tf and .tfvars files, states, and what `terraform show -json` prints.
void read_terraform(const FileReading& reading, std::span<const Node> files);
// A part for each document, in order.
void read_spring(const FileReading& reading, std::span<const PropertiesFile> parts);
// kcat -L -J
void read_kcat_json(const FileReading& reading, const Node& top);

inline void warn_of_ephemeral_storage(const Node& sign, Remarks& remarks) {
  remarks.warn(sign.where(),
               "this storage is ephemeral: a pod that is replaced loses its logs, though the "
               "scenario's disks outlive a restart");
}

}  // namespace highwater::importer
