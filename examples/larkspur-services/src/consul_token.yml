- name: Manage Consul tokens
  module_defaults:
    group/larkspur.services.consul:
      url: https://consul.example.com:8501
      token: "{{ consul_token }}"
  block:
    - name: Have a token for the shop
      larkspur.services.consul_token:
        description: The shop's servers
        roles: [shop]
      register: shop_token

    - name: Hand it over
      ansible.builtin.copy:
        dest: /etc/shop/consul-token
        content: "{{ shop_token.secret_id }}"
        mode: "0600"
