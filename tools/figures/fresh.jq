# The page of fresh.sh. Its input is the list of recordings.

def release: .kafka + (if .scenario.cluster.mode == "zookeeper" then ", ZooKeeper" else ", KRaft" end);
def has_step($names): any(.scenario.timeline[]; .do | IN($names[]));
def subject:
  if has_step(["fail_over"]) then "Two clusters"
  elif .scenario | [.producers, .processors, (.topics[] | select(.name | startswith("__") | not))]
    | tostring | test("transactional[.]id|\"output\"|compact") then "Transactions or compaction"
  elif has_step(["fill_disk", "fail_disk", "upgrade", "set_feature", "delete_topic", "reset_offsets",
    "remove_broker", "add_controller", "remove_controller", "change_address"]) then "Steps of a cluster's life"
  elif has_step(["create_topic", "add_partitions", "reassign", "alter_config", "add_broker", "rolling_restart"])
    then "Other admin steps"
  else "Faults alone" end;
def within($verdicts; $seeds): map(select(($verdicts[0][.name].seeds // infinite) <= $seeds)) | length;
def counts($verdicts): [within($verdicts; 20, 200)] | join(" | ");
def row($title): "| \($title) | \(length) | \(counts($kafka)) | \(counts($itself)) |";
def never_in($pattern): map(select($kafka[0][.name].subjects | any(test($pattern)))) | length;

def wilson($agreeing):
  length as $all | ($agreeing / $all) as $share | 1.96 as $z
  | ($share + $z * $z / 2 / $all) as $middle
  | ($z * ($share * (1 - $share) / $all + $z * $z / 4 / $all / $all | sqrt)) as $half
  | [$middle - $half, $middle + $half | 100 * . / (1 + $z * $z / $all) | round] | "\(.[0])% to \(.[1])%";

def quartiles: sort | [.[length * (1, 2, 3) / 4 | floor] * 10 | round / 10] | join(", ");
# Of runs in which most records met no fault, and no linger of 100 ms.
def usual_latency: map(.producers[].latency_ms.p50 | select(. != null and . < 100)) | quartiles;
# Without an initial delay, that is all cold code.
def first_generation: map(.groups[]?.history[0].at_ms | select(. != null and . < 480)) | quartiles;

"# Agreement on fresh recordings

Highwater was tuned on [the committed recordings](conformance.md), so they overstate how well it
predicts Kafka. These \(length) scenarios were drawn and recorded afterwards, once each. Highwater agrees with
**\(within($kafka; 20)) of \(length) within 20 seeds**, for which the 95% Wilson interval is \(wilson(within($kafka; 20))).

A scenario has many races, and one run has to take all of them as Kafka did. So even a perfect model misses
some within a few seeds. The last two columns measure that: they put a run of Highwater in Kafka's place.

| Recordings | Count | Within 20 seeds | 200 | Itself, within 20 | 200 |
|---|---|---|---|---|---|
\(group_by(release) | reverse | map(row(.[0] | release)) | join("\n"))
\(group_by(subject) | map(row(.[0] | subject)) | join("\n"))
\(map(select(.groups != [])) | row("With a group"))
\(row("**All**"))

Of those that none of 200 seeds agrees with, the closest run differs in leaders or ISRs in \(never_in("^(?!group).* history$")), in a group's
generations in \(never_in("^group .* history$")), and in whether records were lost in \(never_in("^lost$")). Kafka lost acknowledged records in \(map(select(.records.lost > 0)) | length)
of all the recordings, so they say little about loss.

| Recording | The closest run differs in |
|---|---|
\(map(select($kafka[0][.name].seeds == null) | "| \(.name) | \($kafka[0][.name].subjects | join(", ")) |") | join("\n"))

## Lateness

The defaults of [`lateness`](../docs/model/README.md#lateness) are round figures that were chosen to fit earlier
recordings. Here are their quartiles in milliseconds, on the same scenarios.

| Measure | Kafka | Highwater | Punctual |
|---|---|---|---|
| A producer's median latency, if below 100 ms | \(usual_latency) | \($late | usual_latency) | \($punctual | usual_latency) |
| A group's first generation, if before 480 ms | \(first_generation) | \($late | first_generation) | \($punctual | first_generation) |
| By how much a producer's timer is late, in the median | \(map(.producers[].lateness_ms.p50 | values) | quartiles) | 0.25 by design | 0 |

## Method

`tools/dev campaign 12001 --at-once 2` made the recordings in `fresh-recordings/`, on the two cores of
[speed.md](speed.md), with compilers and searches running beside it at idle priority. None was made again or left out.
The campaign draws from all that [the harness](../tools/conformance/README.md) can play, and passes over what it refuses.
`tools/figures/fresh.sh` holds them to [the usual comparison](../docs/conformance.md#the-comparison), and writes this page.
One false count was corrected after `drawn-12021` had shown it: records that expired on a cluster which their reader had left
counted as skipped. That recording still differs, in a count that the harness defines otherwise.
Once Highwater has been changed to suit them, they are fresh no longer: draw another campaign."
