---
# A collection in Python, which the tests move to Rust.
namespace: acme
name: site
version: 2.4.0  # Raised with each release.
readme: README.md
authors:
  - Acme (@acme)
license:
  - MIT
repository: https://example.com/acme/site
build_ignore:
  # Editors leave these.
  - "*.swp"
