name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  linux:
    name: Linux, ${{ matrix.compiler }}
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        compiler: [gcc, clang]
    # The tests of agent CLIs and of packages make namespaces, and need Debian and root for them.
    container:
      image: debian:12
      options: --privileged --init --shm-size 1g
    env:
      CC: ${{ matrix.compiler }}
    steps:
      - name: Install git and the compiler
        run: apt-get update && apt-get install --yes git "$CC"
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - if: matrix.compiler == 'gcc'
        run: scripts/lint
      - if: ${{ !cancelled() }}
        run: scripts/test

  macos:
    name: macOS, clang
    runs-on: macos-15
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: scripts/test
