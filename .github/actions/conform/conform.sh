#!/usr/bin/env bash
# Builds writable from the checkout that holds this action, and judges
# CONFORM_COMMAND in the current folder. action.yml explains the variables.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# The job's own Go settings are for the testee: they may name another platform, workspace or vendor folder.
GOOS='' GOARCH='' GOWORK=off GOFLAGS=-mod=readonly CGO_ENABLED=0 \
  go build -C "$(dirname "${BASH_SOURCE[0]}")/../../.." -buildvcs=false -o "$work/" ./cmd/writable

arguments=("--quirks=${CONFORM_QUIRKS:-false}" "--timeout=${CONFORM_TIMEOUT:-10s}")
if [[ -n ${CONFORM_KNOWN_FAILURES:-} ]]; then
  arguments+=("--known-failures=$CONFORM_KNOWN_FAILURES")
fi
while read -r pattern; do
  [[ -z $pattern ]] || arguments+=("--run=$pattern")
done <<<"${CONFORM_RUN:-}"
arguments+=(-- bash -c "${CONFORM_COMMAND:?the input \"command\" is required}")

status=0
"$work/writable" conform "${arguments[@]}" || status=$?
if [[ -n ${CONFORM_JUNIT:-} ]]; then
  mkdir -p "$(dirname "$CONFORM_JUNIT")"
  "$work/writable" conform --format junit "${arguments[@]}" >"$CONFORM_JUNIT" || status=$?
fi
exit "$status"
