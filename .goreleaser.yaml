version: 2
project_name: writable

builds:
  - &binary
    id: writable
    main: ./cmd/writable
    binary: writable
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/gowritable/writable/internal/cli.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    # scripts/check-release.sh narrows this line to the machine it runs on.
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64, windows_arm64]
  - <<: *binary
    id: writable-ref
    main: ./cmd/writable-ref
    binary: writable-ref

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [LICENSE, README*, CHANGELOG*, docs/*, conformance/example/*]

checksum:
  name_template: checksums.txt

changelog:
  disable: true # CHANGELOG.md holds it

release:
  draft: true
