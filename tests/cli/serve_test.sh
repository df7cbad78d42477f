#!/usr/bin/env bash
# `serve`, with kcat as the application. Usage: serve_test.sh PROGRAM
command -v kcat >/dev/null || { echo "kcat is not installed." && exit 77; }
# shellcheck source=tests/cli/helpers.sh
source "$(dirname "${BASH_SOURCE[0]}")/helpers.sh"

# start ARGUMENT...: leaves the addresses in $brokers, and takes commands on descriptor 7.
start() {
  last="serve $*"
  rm -f "$work/commands"
  mkfifo "$work/commands"
  : >"$work/served"
  timeout 120 "$program" serve --port 0 "$@" <"$work/commands" >"$work/served" 2>"$work/logged" &
  server=$!
  exec 7>"$work/commands"
  await bootstrap.servers=
  brokers=$(sed -n 's/^bootstrap.servers=//p' "$work/served")
}

await() {
  for _ in {1..600}; do
    grep -qF -- "$1" "$work/served" && return
    sleep 0.1
  done
  fail "it never printed: $1"
}

# stops_with STATUS
stops_with() {
  local status=0
  echo quit >&7
  exec 7>&-
  wait "$server" || status=$?
  out=$(<"$work/served")
  err=$(<"$work/logged")
  ((status == $1)) || fail "exit status $status, not $1: $err"
}

client() { timeout 60 kcat -q -b "$brokers" "$@"; }
holds() { jq -e "$1" result.json >/dev/null || fail "the result does not have $1"; }

records_outlive_their_leader() {
  local codec command
  start --speed 4 --result result.json --record recording.json
  for codec in none gzip snappy lz4 zstd; do
    seq -f "secret-$codec:%g" 100 | tee -a sent |
      client -P -t orders -K : -z "$codec" -H origin=shop -X client.id=shop -E
    [[ $codec != snappy ]] || echo "crash leader(orders-0) for 20s" >&7
  done
  client -G billing -o beginning -c 500 -f '%k:%s %h\n' -X client.id=billing -E orders >got
  sed 's/$/ origin=shop/' sent | cmp -s - got || fail "what came back is not what was sent"
  stops_with 0
  prints "is killed"
  holds '.verdict == "no-loss" and .records.acked == 500'
  ! grep -q secret recording.json || fail "the recording has a key"
  exits 0 run recording.json --json
  holds ".digest == $(jq .digest <<<"$out")"
  exits 0 run recording.json --html replay.html
  for command in fuzz shrink sweep serve; do refuses "that is a recording" "$command" recording.json; done
}

a_zombie_leader_loses_what_the_application_misses() {
  local writer=(-P -t orders -X client.id=shop -X acks=1)
  start --speed 4 --result result.json
  seq 10 | client "${writer[@]}"
  # Brokers hand out their leader as they knew it, so the zombie goes on naming itself.
  local all=$brokers
  brokers=$(client -L -J -t orders |
    jq -r '.topics[0].partitions[0].leader as $id | .brokers[] | select(.id == $id) | .name')
  printf '%s\n' "wait 1s" "isolate leader(orders-0) except shop" >&7
  await "leader epoch 1"
  seq 11 17 | client "${writer[@]}" || fail "the zombie did not acknowledge"
  echo heal >&7
  await "truncates"
  brokers=$all
  local kept
  kept=$(client -C -t orders -e -X client.id=billing | wc -l)
  ((kept == 10)) || fail "$kept records are left"
  stops_with 0
  holds '.records.acked == 17 and .records.lost == 7'
}

only_the_right_password_gets_in() {
  local mechanism login=(-L -X security.protocol=sasl_plaintext -X sasl.username=ann)
  start --user ann:sesame
  for mechanism in PLAIN SCRAM-SHA-256 SCRAM-SHA-512; do
    client "${login[@]}" -m 30 -X "sasl.mechanism=$mechanism" -X sasl.password=sesame >/dev/null ||
      fail "$mechanism refuses the password"
    ! client "${login[@]}" -m 1 -X "sasl.mechanism=$mechanism" -X sasl.password=barley &>/dev/null ||
      fail "$mechanism takes a wrong password"
  done
  stops_with 0
  says "authentication failed"
  [[ $out$err != *sesame* && $out$err != *barley* ]] || fail "a password is shown"
}

bad_input_harms_nothing_else() {
  start
  local port=${brokers##*:}
  exec 8<>"/dev/tcp/127.0.0.1/$port"
  printf 'GET / HTTP/1.1\r\n\r\n' >&8
  timeout 30 cat <&8 &>/dev/null
  (($? != 124)) || fail "an oversized frame leaves its connection open"
  exec 8>&-
  client -L -m 30 >/dev/null || fail "it serves nobody after a bad frame"
  refuses "$port" serve --port "$port"
  echo "crash nobody" >&7
  stops_with 2
  says "closes a connection"
  says '"crash nobody"'
}

# More than the server has descriptors for, and then a thousand that it has.
many_connections_stall_nothing() {
  local limit port socket sockets
  ulimit -Sn 2048
  for limit in 64 2048; do
    printf '#!/bin/sh\nulimit -n %s && exec "%s" "$@"\n' $limit "$program" >limited
    chmod +x limited
    program=$PWD/limited start
    port=${brokers##*:} sockets=()
    for _ in {1..1000}; do
      exec {socket}<>"/dev/tcp/127.0.0.1/$port"
      printf '\0\0\0\13\0\22\0\0\0\0\0\1\0\1x' >&"$socket"
      sockets+=("$socket")
      ((limit > 64 || ${#sockets[@]} < 100)) || break
    done
    echo help >&7
    await "prints the verdict"
    for socket in "${sockets[@]}"; do
      [[ $(timeout 30 head -c 8 <&"$socket" | wc -c) == 8 ]] || { fail "a connection is not served" && break; }
      exec {socket}>&-
    done
    stops_with 0
  done
}

records_outlive_their_leader
many_connections_stall_nothing
a_zombie_leader_loses_what_the_application_misses
only_the_right_password_gets_in
bad_input_harms_nothing_else
((failures == 0))
