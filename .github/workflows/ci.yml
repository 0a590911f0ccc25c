name: CI

on:
  pull_request:
  push:
    branches: [main]
  schedule:
    - cron: '17 2 * * *'

permissions: {}

concurrency:
  group: ci-${{ github.event_name }}-${{ github.event.pull_request.number || github.sha }}
  cancel-in-progress: true

env:
  GPUGATE_NO_MANAGED: "1"

jobs:
  cpu:
    if: github.event_name != 'schedule'
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: ci/test
      - run: ci/sanitize
      - run: ci/lint

  nightly:
    if: github.event_name == 'schedule'
    runs-on: [self-hosted, cuda]
    timeout-minutes: 90
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: ci/nightly

  gpu-pull-request:
    if: github.event_name == 'pull_request'
    runs-on: [self-hosted, gpu]
    timeout-minutes: 60
    permissions:
      contents: read
      pull-requests: write
    steps:
      # See docs/ci.md.
      - name: Refuse a fork's code without approval
        if: >-
          github.event_name == 'pull_request' &&
          github.event.pull_request.head.repo.full_name != github.repository &&
          github.run_attempt == '1'
        run: echo "::error::A maintainer must read this push, and then re-run the job." && exit 1
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: ci/test
      - uses: ./
        with:
          program: build/bin/gpugate

  gpu-record:
    if: github.event_name == 'push'
    runs-on: [self-hosted, gpu]
    timeout-minutes: 60
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: ci/test
      - uses: ./
        with:
          program: build/bin/gpugate
