// What the mirrors mean for the topics and groups that each cluster's files show.
#pragma once

#include <span>

#include "scenario/import/stages.hpp"

namespace highwater::importer {

// Before the clusters are built, and once their releases are chosen.
void sort_out_topics(std::span<const scenario::Mirror> mirrors, std::span<Draft> clusters);

}  // namespace highwater::importer
