- name: Manage Consul policies
  module_defaults:
    group/larkspur.services.consul:
      url: https://consul.example.com:8501
      token: "{{ consul_token }}"
  block:
    - name: Give a policy a better name
      larkspur.services.consul_policy:
        name: kv-readers
        renamed_from: readers
        rules: key_prefix "" { policy = "read" }

    - name: Export every policy
      larkspur.services.consul_policy_info:
      register: export

    - name: Undo whatever has changed since the export
      larkspur.services.consul_policies:
        policies: "{{ export.policies }}"
        purge: true
