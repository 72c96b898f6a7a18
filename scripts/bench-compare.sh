#!/usr/bin/env bash
# Compares the Go benchmarks of two git revisions through benchstat, and exits 1 if any is
# significantly slower by more than 10%. It needs no Java.
set -euo pipefail

usage() {
  echo "usage: $0 [-b BENCH_PATTERN] [-n COUNT] [-t BENCHTIME] OLD_REVISION [NEW_REVISION]" >&2
  echo "NEW_REVISION is HEAD, COUNT is 6 (at least 4) and BENCHTIME is 30ms unless given." >&2
  echo "With no BENCH_PATTERN, every benchmark but the survey is run." >&2
  exit 2
}

limit=10 pattern=. skip=^BenchmarkSurvey count=6 benchtime=30ms
while getopts b:n:t: option; do
  case $option in
    b) pattern=$OPTARG skip='' ;;
    n) count=$OPTARG ;;
    t) benchtime=$OPTARG ;;
    *) usage ;;
  esac
done
shift $((OPTIND - 1))
# With fewer than 4 samples a side, no difference is ever significant.
[[ $# -ge 1 && $# -le 2 && $count =~ ^[1-9][0-9]*$ && $count -ge 4 ]] || usage

cd "$(git rev-parse --show-toplevel)"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# build SIDE REVISION
build() {
  local commit
  if ! commit=$(git rev-parse --quiet --verify --end-of-options "$2^{commit}"); then
    echo "$2 is not a revision of this repository" >&2
    exit 2
  fi
  mkdir "$work/$1.src"
  git archive "$commit" | tar -x -C "$work/$1.src"
  go test -C "$work/$1.src" -c -o "$work/$1.test" ./bench
}

# measure PATTERN COUNT: the two sides run by turns, so that a drifting machine slows both.
measure() {
  local round side
  rm -f "$work/old" "$work/new"
  for ((round = 1; round <= $2; round++)); do
    echo "round $round of $2" >&2
    for side in old new; do
      if ! (cd "$work/$side.src/bench" &&
        "$work/$side.test" -test.run '^$' -test.short -test.bench "$1" -test.skip "$skip" -test.benchtime "$benchtime") >>"$work/$side"; then
        tail -n 20 "$work/$side" >&2
        exit 1
      fi
    done
  done
}

table() { go tool benchstat -ignore cpu -filter .unit:sec/item "$@" old="$work/old" new="$work/new"; }

# changes prints the name and the change of each benchmark that both sides have. benchstat's change
# is "~" unless it is significant.
changes() { table -format csv 2>/dev/null | awk -F, '$7 ~ /^p=/ { print $1, $6 }'; }

slower() { changes | awk -v limit="$limit" '$2 + 0 > limit'; }

build old "$1"
build new "${2:-HEAD}"
measure "$pattern" "$count"
table
if [[ -z $(changes) ]]; then
  echo "the two revisions have no benchmark in common that matches $pattern" >&2
  exit 1
fi

# Among some two hundred rows, chance alone makes a few look slower. So they are measured again.
suspects=$(slower | sed -E 's/(-[0-9]+)? .*//; s/[.]/[.]/g; s|/|$/^|g; s/.*/^Benchmark&$/' | paste -s -d '|' -)
if [[ -n $suspects ]]; then
  printf '\nMeasuring again those that look slower:\n'
  measure "$suspects" $((2 * count))
  table
  confirmed=$(slower)
  if [[ -n $confirmed ]]; then
    printf '\nSlower by more than %s%%:\n%s\n' "$limit" "$confirmed"
    exit 1
  fi
fi
printf '\nNothing is significantly slower by more than %s%%.\n' "$limit"
