#!/usr/bin/env bash
# The commands for a course: shell, grade and --html. Usage: teaching_test.sh PATH_TO_HIGHWATER
docs=$(realpath "$(dirname "$0")/../../docs")
answers=$(realpath "$(dirname "$0")/../course/answers")

# shellcheck source-path=SCRIPTDIR source=helpers.sh
source "$(dirname "$0")/helpers.sh"

# A script as Windows saves it, with a continued line.
printf '\xef\xbb\xbfset acks=1\r\nwait 2s\r\nisolate 1 \\\r\n except clients for 15s\r\nverdict\r\nsave mine.json\r\n' >script
exits 0 shell challenge-acks <script
prints 'Verdict: permitted-loss. 76 of 150'
exits 0 run mine.json
prints 'Verdict: permitted-loss. 76 of 150'
exits 1 shell lesson-acks <<<'expect orders-0 leader=2'
prints 'leader: expected 2, found 1'
refuses 'line 2: unknown command "wiat"; did you mean "wait"?' shell <<<$'wait 1s\nwiat 1s\nsave not.json'
refuses 'line 1: cannot write none/a.json' shell <<<'save none/a.json'
refuses 'standard input is for' shell - </dev/null
leaves_only mine.json script

mkdir -p class/late class/.git
mv mine.json 'class/=1+1.json'
cp "$answers/challenge-acks/failing.json" class/late/b.txt
cp "$answers/challenge-isr/passing.json" class/c.json
echo '{"timeline": [' >class/d.json
touch class/.git/config
cd class || exit 1
exits 0 grade challenge-acks '=1+1.json' . --csv marks.csv
says '2 of 5 answers passed.'
out=$(<marks.csv)
prints $'file,mark,reason,faults,verdict,acked,lost,digest'
prints "'=1+1.json,passed,,1,permitted-loss,150,76,"
prints './c.json,disallowed,The scenario'
prints './d.json,unreadable,'
prints './late/b.txt,failed,"In the end, the number of acknowledged records lost had to be at least 1, and not 0."'
exits 0 grade challenge-acks '=1+1.json' --vary --gradescope .results.json
prints 'the answer has no name'
[[ $(jq -c '[.score, .tests[0].status]' .results.json) == '[0,"failed"]' ]] || fail "Gradescope's results are wrong"
refuses 'leader-crash is no challenge' grade leader-crash .
refuses 'nowhere: no such file or folder' grade challenge-acks nowhere
cd .. && rm -r class script

# block LANGUAGE PAGE
block() { sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{//!p}" "$docs/$2"; }
exits 0 shell < <(block text shell.md)
prints 'leads (stale)'
prints 'Verdict: permitted-loss'
exits 0 shell mirror-failover-synced < <(block console shell.md)
prints 'Topic: east.orders'
block json course/lecturers-guide.md >task.json
exits 0 shell task.json <<<$'set acks=1\nwait 1s\nisolate leader(orders-0) clients for 20s\nsave answer.json'
exits 0 grade task.json task.json answer.json
prints 'task.json,failed'
prints 'answer.json,passed'
rm zombie.json task.json answer.json

exits 2 run lesson-acks --html none/a.html
says 'cannot write none/a.html'
prints 'Verdict: '
refuses '--trace and --html name the same file' run lesson-acks --html a --trace ./a
refuses '--csv and --html name the same file' sweep lesson-acks --html a --csv a
exits 0 run lesson-acks --html a.html
exits 0 run lesson-acks --html b.html
cmp -s a.html b.html || fail 'equal runs give different pages'
leaves_only a.html b.html

((failures == 0))
