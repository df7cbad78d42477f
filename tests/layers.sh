#!/usr/bin/env bash
# A folder may include only itself and the folders listed after it.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

status=0
while read -r folder allowed; do
  own=${folder#src/}
  if grep -rn '^#include ".*/' "$folder" | grep -Ev "#include \"($own|${allowed// /|})/"; then
    echo "$folder may include only: $allowed" >&2
    status=1
  fi
done <<'END'
sim sim
src/protocol sim
src/log sim protocol
src/controller sim protocol
src/membership sim protocol
src/kraft sim protocol controller membership
src/zookeeper sim protocol controller membership
src/group sim protocol
src/broker sim protocol log membership kraft zookeeper group
src/client sim protocol group
src/scenario sim protocol
src/import sim protocol scenario
src/audit sim protocol log
src/cluster sim protocol log controller kraft zookeeper group broker client scenario audit
src/explore sim protocol scenario audit cluster
src/replay sim protocol cluster
src/report sim protocol scenario audit cluster explore
src/viewer sim protocol scenario cluster replay report
src/course sim protocol scenario cluster report
src/shell sim protocol scenario cluster replay report course
src/playground sim protocol scenario explore report viewer course
END
exit "$status"
