- name: Manage Consul roles
  module_defaults:
    group/larkspur.services.consul:
      url: https://consul.example.com:8501
      token: "{{ consul_token }}"
  block:
    - name: Grant one more policy
      larkspur.services.consul_role:
        name: shop
        policies: [kv-readers]
        append: true

    - name: Have these roles, and leave the others alone
      larkspur.services.consul_roles:
        roles:
          - name: shop
            service_identities:
              - service_name: cart
                datacenters: [dc1]
          - name: intern
            state: absent

    - name: Look one role up
      larkspur.services.consul_role_info:
        name: shop
      register: found
