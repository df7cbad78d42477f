#!/usr/bin/env bash
# Each folder may include only itself and the folders listed after it, and every folder is listed.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

node="sim base kafka/protocol kafka/config kafka/runtime"
value="sim base kafka/protocol kafka/config scenario"
played="$node scenario audit audit/crossing run"
declare -A may_include=(
  [sim]=""
  [base]="sim"
  [kafka/protocol]="sim base"
  [kafka/config]="sim base kafka/protocol"
  [kafka/runtime]="sim base kafka/protocol kafka/config"
  [kafka/log]="$node"
  [kafka/replication]="$node kafka/log"
  [kafka/replication/history]="$node kafka/log kafka/replication"
  [kafka/controller]="$node"
  [kafka/membership]="$node"
  [kafka/kraft]="$node kafka/controller kafka/membership"
  [kafka/zookeeper]="$node kafka/controller kafka/membership"
  [kafka/coordinator]="$node"
  [kafka/broker]="$node kafka/log kafka/replication kafka/replication/history kafka/membership
                  kafka/kraft kafka/zookeeper kafka/coordinator"
  [kafka/client]="$node kafka/coordinator"
  [apps]="$node kafka/client"
  [apps/mirror]="$node kafka/client"
  [scenario]="$value"
  [scenario/json]="$value"
  [scenario/validate]="$value scenario/json"
  [scenario/load]="$value scenario/json scenario/validate"
  [scenario/import]="$value scenario/json scenario/validate scenario/load scenario/import/deployment
                     scenario/import/mirrors"
  [scenario/import/deployment]="$value scenario/json scenario/import"
  [scenario/import/mirrors]="$value scenario/load scenario/import scenario/import/deployment"
  [scenario/live]="$value scenario/load scenario/import"
  [scenario/live/rdkafka]="$value scenario/import scenario/live"
  [scenario/live/absent]="scenario/live"
  [observer]="$node kafka/log"
  [audit]="$node kafka/log scenario observer"
  [audit/crossing]="$node kafka/log scenario observer audit"
  [run]="$played observer kafka/log kafka/controller kafka/zookeeper kafka/coordinator kafka/broker
         kafka/client apps apps/mirror"
  [explore]="$played"
  [explore/fuzz]="$played kafka/controller explore scenario/json scenario/validate scenario/load"
  [explore/sweep]="$played explore scenario/json scenario/validate scenario/load"
  [explore/check]="$played kafka/controller explore explore/fuzz scenario/validate scenario/load"
  [present/replay]="$played"
  [present/report]="$played scenario/json scenario/validate scenario/load explore explore/fuzz explore/sweep
                    explore/check"
  [present/viewer]="$played scenario/json present/replay present/report"
  [teach/course]="$played scenario/json scenario/validate scenario/load present/report"
  [teach/shell]="$played scenario/json scenario/validate scenario/load present/replay present/report teach/course"
  [wire]="$played wire/messages wire/records wire/handlers"
  [wire/messages]="$played wire"
  [wire/records]="$played wire"
  [wire/handlers]="$played wire wire/messages wire/records"
  [serve]="$played wire wire/messages wire/records wire/handlers scenario/json present/report teach/shell"
  [teach/playground]="$played scenario/json scenario/validate scenario/load explore explore/fuzz
                      present/report present/viewer teach/course teach/shell"
)

status=0
complain() {
  echo "$1" >&2
  status=1
}

while read -r file; do
  folder=${file%/*}
  folder=${folder#src/}
  if [[ ! -v may_include[$folder] ]]; then
    complain "$file is in no layer"
    continue
  fi
  # history/algorithms.hpp is the one door to what older releases did.
  while read -r included; do
    [[ " $folder ${may_include[$folder]} " == *[[:space:]]"$included"[[:space:]]* ]] ||
      complain "$file may not include from $included/"
  done < <(sed -n '\|history/algorithms.hpp|d; s|^#include "\(.*\)/.*|\1|p' "$file")
done < <(find sim src -name '*.?pp')

# Today's replication asks no release what to do, and names none. It names its bugs' fixes.
if grep -nP '\brules(\(\))?[.-](?!has\(Fix::)|\b[0-4]\.[0-9]+\b' src/kafka/replication/*.?pp >&2; then
  complain "That belongs in src/kafka/replication/history/"
fi
if grep -rn 'Permit::' src/audit --exclude='permits.*' --exclude=story.cpp >&2; then
  complain "That belongs in src/audit/permits.cpp"
fi
exit "$status"
