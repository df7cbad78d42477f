// With MirrorMaker's settings among the files, each of its clusters is imported from its own files,
// and all are joined in one scenario.
#pragma once

#include <span>

#include "scenario/import/deployment/documents.hpp"
#include "scenario/import/stages.hpp"

namespace highwater::importer {

// `documents` are those of all the sources, and the draft has no facts yet. Returns false, with
// only remarks added, if no mirror runs.
bool build_mirrored_clusters(Draft& draft, const Documents& documents,
                             std::span<const scenario::Source> sources);

// Of clusters that have been built, under their aliases.
void join_clusters(std::span<const Draft> clusters, Draft& whole);

}  // namespace highwater::importer
