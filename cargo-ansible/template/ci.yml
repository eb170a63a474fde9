---
# Tests every change, builds the collection for x86_64 and aarch64 Linux, and attaches it to the release of a tag
# such as v1.0.0. In Cargo.toml, ansible-module-core must come from somewhere that GitHub's machines can reach.
name: CI

"on":
  pull_request:
  push:
    branches: [main]
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5

      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"

      - name: Install the Rust targets, zig and Ansible
        run: |
          rustup target add x86_64-unknown-linux-musl aarch64-unknown-linux-musl
          python3 -m pip install cargo-zigbuild ansible-core

      - name: Install the cargo-ansible that matches the library
        run: |
          core=$(cargo metadata --format-version 1 | jq '.packages[] | select(.name == "ansible-module-core")')
          tool=$(dirname "$(jq -r .manifest_path <<<"$core")")/../cargo-ansible
          if [ -d "$tool" ]; then
            cargo install --locked --path "$tool"
          else
            cargo install --locked --version "$(jq -r .version <<<"$core")" cargo-ansible
          fi

      - name: Test
        run: cargo test

      - name: Build
        run: cargo ansible build --target x86_64-unknown-linux-musl --target aarch64-unknown-linux-musl

      - name: Run the playbook
        run: ansible-playbook playbook.yml --diff

      - uses: actions/upload-artifact@v4
        with:
          name: collection
          path: target/ansible/*.tar.gz

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: collection

      - name: Attach the tarball to the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --generate-notes
          gh release upload "$GITHUB_REF_NAME" ./*.tar.gz --clobber
