name: Writable conformance
description: Judge an implementation of Hadoop's Writable serialization by vectors recorded from Java Hadoop.
inputs:
  command:
    description: The shell command that starts the testee.
    required: true
  known-failures:
    description: A file that lists the cases which are expected to fail.
    default: ""
  run:
    description: Judge only the cases that these patterns select, one a line.
    default: ""
  quirks:
    description: Set to true to judge Java's accidents too.
    default: "false"
  timeout:
    description: How long the testee may take over one reply.
    default: 10s
  junit:
    description: A file to write a JUnit report to.
    default: ""
runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version: "1.26"
        cache: false
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/conform.sh"'
      env:
        CONFORM_COMMAND: ${{ inputs.command }}
        CONFORM_KNOWN_FAILURES: ${{ inputs.known-failures }}
        CONFORM_RUN: ${{ inputs.run }}
        CONFORM_QUIRKS: ${{ inputs.quirks }}
        CONFORM_TIMEOUT: ${{ inputs.timeout }}
        CONFORM_JUNIT: ${{ inputs.junit }}
