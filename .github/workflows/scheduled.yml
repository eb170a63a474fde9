---
# What is too slow for every change, and what can break without one: every published collection freezes our Python,
# so a coming ansible-core has to be tried before its users meet it.
name: Scheduled

"on":
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  check:
    name: ${{ matrix.name }}
    runs-on: ubuntu-latest
    timeout-minutes: 240
    container:
      image: rust:1.95-bookworm
      # The tests mount file systems and start sshd, each in namespaces of its own.
      options: --privileged --init
    strategy:
      fail-fast: false
      matrix:
        include:
          - name: Every supported ansible-core, with the thorough tests
            run: tests/all-releases
          - name: The next ansible-core
            # Mitogen rejects a release that it does not know.
            run: CORE_VERSIONS=next tests/run -k "not mitogen"
          - name: musl, aarch64, macOS and the oldest Rust
            run: tests/cross
          - name: The public interface
            run: cargo install --locked cargo-semver-checks && tests/semver
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          # Two checks need the latest release's commit.
          fetch-depth: 0

      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none

      - name: Install the Debian packages and the Pythons
        run: |
          git config --global --add safe.directory "$PWD"
          rustup component add clippy rustfmt
          scripts/debian-packages
          for version in 2.7 3.11 3.12 3.13 3.14; do
            micromamba create --yes --quiet --prefix "/opt/pyenv/versions/$version.0" --channel conda-forge "python=$version"
          done
          echo PYENV_ROOT=/opt/pyenv >>"$GITHUB_ENV"
          echo /opt/pyenv/versions/3.11.0/bin >>"$GITHUB_PATH"

      - name: Check
        run: ${{ matrix.run }}
