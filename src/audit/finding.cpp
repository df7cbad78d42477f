#include "audit/finding.hpp"

namespace highwater::audit {

void Findings::add(const Finding& finding) {
  const auto [entry, is_new] =
      index_.try_emplace({finding.partition, finding.kind, finding.permitted_by}, findings_.size());
  if (is_new) {
    findings_.push_back(finding);
  } else {
    findings_[entry->second].count += finding.count;
  }
}

}  // namespace highwater::audit
