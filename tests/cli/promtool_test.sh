#!/usr/bin/env bash
# Prometheus must take every sample of run --metrics. Usage: promtool_test.sh PATH_TO_HIGHWATER
command -v promtool >/dev/null || { echo "promtool is not installed." && exit 77; }

# shellcheck source-path=SCRIPTDIR source=helpers.sh
source "$(dirname "$0")/helpers.sh"

exits 0 run leader-crash --set 'group.id=a "b\c' --metrics run.om --metrics-start 1700000000
grep -qF 'consumergroup="a \"b\\c"' run.om || fail "the group's lag is missing"
stored=$(promtool tsdb create-blocks-from openmetrics run.om data | awk 'NR == 2 { print $2, $5 }')
[[ $stored == "1700000000000 $(grep -cv '^#' run.om)" ]] || fail "promtool stored: $stored"

((failures == 0))
