---
requires_ansible: ">=2.16.0"

action_groups:
  all:
    - stamp
  site:
    - banner  # It was called motd.
    - stamp

plugin_routing:
  modules:
    # Since 2.0.0.
    motd:
      redirect: acme.site.banner
