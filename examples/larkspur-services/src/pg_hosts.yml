# production.pg_hosts.yml, with the connection string in PG_DSN
plugin: larkspur.services.pg_hosts
query: SELECT name, address, role, cores FROM machines WHERE active
compose:
  ansible_host: address
groups:
  large: cores >= 16
keyed_groups:
  - key: role
    prefix: role
cache: true
cache_plugin: ansible.builtin.jsonfile
cache_connection: ~/.cache/inventory
