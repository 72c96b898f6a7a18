#!/usr/bin/env bash
# Runs the commands of writable on an input and on ten times as much, and on values of 50 MB. It fails if
# the larger input takes over 15 times the CPU time, if a streaming command takes more memory for it,
# or if a huge value is held more often than its command needs.
#
# It needs GNU time, and 2 GB of room in $TMPDIR (default /var/tmp). WRITABLE names a built command to use.
set -euo pipefail

gnu_time=$(type -P time) || { echo "install GNU time (the package \"time\")" >&2; exit 1; }
work=$(mktemp -d "${TMPDIR:-/var/tmp}/scaling.XXXXXX")
trap 'rm -rf "$work"' EXIT
writable=$(realpath "${WRITABLE:-$work/writable}")
[[ -n ${WRITABLE:-} ]] || go build -C "$(dirname "$0")/.." -o "$writable" ./cmd/writable
cd "$work"
texts=(--key text --value text)
failed=0
export GOMAXPROCS=2 # Each core has its buffers, and the smaller input must fill them all.

# make_inputs fills a folder with inputs that are $1 times the smallest.
make_inputs() (
  mkdir "$1" "$1/parts" && cd "$1"
  awk -v n=$((150000 * $1)) 'BEGIN { for (i = 0; i < n; i++) printf "%010d\t\"%d\" %070d\n", i, rand() * 1e9, i }' >in.text
  "$writable" write "${texts[@]}" --format text --codec snappy -o in.seq in.text
  "$writable" write "${texts[@]}" --format text --mapfile -o in.map in.text
  "$writable" cat in.seq >in.json
  "$writable" cat --format raw in.seq >in.raw
  tr -d '"' <in.text >in.tsv
  cut -f 1 in.text >keys
  awk 'NR % 10 == 0' keys >some-keys
  "$writable" encode --type long - <keys >hex
  head -n 20 in.json | "$writable" write --like in.seq -o part
  seq -f 'parts/part-%05g' $((400 * $1)) | xargs -n 200 sh -c 'tee "$@" <part >/dev/null' tee
  awk -v n=$((20000 * $1)) 'BEGIN {
    for (record = 0; record < 3; record++) {
      printf "{\"key\":null,\"value\":{\"entries\":["
      for (i = 0; i < n; i++) printf "%s{\"key\":{\"int\":%d},\"value\":{\"int\":1}}", i ? "," : "", i
      print "]}}"
    } }' >maps.json
  "$writable" write --key null --value map -o maps.seq maps.json
  { printf '%08x\n' $((15000 * $1)) && head -n $((15000 * $1)) hex; } >array.hex
  seq -f 'com.example.C%g = {id:vlong,name:text,tags:array<text>}' $((40 * $1)) >classes.schema
)

# measure runs writable in the folder $1 with the file $2 as standard input. It sets $ms and $kib to
# the least CPU time and peak memory of three runs.
measure() {
  local TIMEFORMAT='%3U %3S' user system peak used
  ms='' kib=''
  for _ in 1 2 3; do
    rm -rf "$1/out" "$1/appended"
    [[ $* != *appended* ]] || cp "$1/in.seq" "$1/appended"
    { time (cd "$1" && "$gnu_time" -f %M -o ../memory "$writable" "${@:3}" <"$2" >/dev/null 2>../stderr); } 2>cpu ||
      { cat stderr >&2; exit 1; }
    read -r user system <cpu
    read -r peak <memory
    used=$((10#${user//[.,]/} + 10#${system//[.,]/}))
    ms=$((used < ${ms:-used} ? used : ${ms:-used})) kib=$((peak < ${kib:-peak} ? peak : ${kib:-peak}))
  done
}

fail() {
  echo "  FAILED: $1" >&2
  failed=1
}

# scales checks a command's time. $1 is its standard input.
scales() {
  measure 1 "$@"
  small_ms=$ms small_kib=$kib
  measure 10 "$@"
  printf '%6d %6d %6d %6d  %s\n' "$small_ms" "$ms" $((small_kib / 1024)) $((kib / 1024)) "${*:2}"
  ((ms <= 15 * small_ms + 30)) || fail "over 15 times the time"
}

# streams also checks its memory, with room for the garbage collector's timing.
streams() {
  scales "$@"
  ((kib <= small_kib * 3 / 2 + 6 * 1024)) || fail "more memory"
}

make_inputs 1
make_inputs 10
echo '    CPU ms       peak MiB'
echo '    1x    10x     1x    10x'
for format in json text raw lines; do streams /dev/null cat --format "$format" in.seq; done
streams /dev/null cat --charset GBK in.seq
streams /dev/null cat --split 1000:1000000000 --limit 1000000000 in.seq
streams in.seq cat -
for command in cat count info verify; do streams /dev/null "$command" parts; done
for command in count verify; do streams /dev/null "$command" in.seq; done
streams /dev/null verify in.map
for format in json text raw tsv; do streams "in.$format" write "${texts[@]}" --format "$format" --codec snappy -o out; done
streams in.json write "${texts[@]}" --mapfile -o out
streams in.json write --append -o appended
streams /dev/null salvage -o out in.seq
streams /dev/null reindex --force in.map
streams some-keys get in.map -
streams keys encode --type long -
streams hex decode --type long -
streams keys sizes -
# Here it is one value, or one schema, that grows.
for format in json text; do scales /dev/null cat --format "$format" maps.seq; done
scales maps.json write --key null --value map -o out
scales array.hex explain --type 'array<long>' -
scales /dev/null gen --schema classes.schema --lang go --package classes -o out
scales /dev/null gen --schema classes.schema --lang java -o out
rm -r 1 10

# holds checks that a command takes no more memory than $1 tenths of a huge value, and 20 MiB.
holds() {
  measure huge "${@:2}"
  printf '%6d %6s %6d %6s  %s\n' "$ms" '' $((kib / 1024)) '' "${*:3}"
  ((kib <= huge_bytes * $1 / 10240 + 20 * 1024)) || fail "over $1 tenths of a value"
}

echo 'Four values of 50 MB:'
huge_bytes=50000000
mkdir huge
for key in a b c d; do
  printf '%s\t' "$key"
  head -c "$huge_bytes" <(yes 'a line of "some" length') | tr '\n' ' '
  echo
done >huge/in.text
"$writable" write "${texts[@]}" --format text -o huge/in.seq huge/in.text
"$writable" cat huge/in.seq >huge/in.json
"$writable" cat --format raw huge/in.seq >huge/in.raw
for format in json text raw; do holds 10 /dev/null cat --format "$format" in.seq; done
holds 10 /dev/null cat --value hex in.seq
holds 10 /dev/null verify in.seq
holds 10 /dev/null salvage -o out in.seq
holds 12 in.raw write "${texts[@]}" --format raw -o out
for format in json text; do holds 22 "in.$format" write "${texts[@]}" --format "$format" -o out; done
# Two compressed values are worked on at once, each in both its forms.
holds 55 in.text write "${texts[@]}" --format text --codec snappy -o out
mv huge/out huge/snappy.seq
holds 30 /dev/null cat snappy.seq
exit "$failed"
