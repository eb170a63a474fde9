---
# Each task needs what the one before it makes. Under --check, each sees what that would have made.
- name: Configure a new shop
  hosts: localhost
  gather_facts: false
  vars:
    config: "{{ playbook_dir | dirname | dirname }}/target/demo/shop/shop.conf"
  tasks:
    - name: Start the configuration
      larkspur.web.config_line:
        path: "{{ config }}"
        line: port=80
        create: true

    - name: Turn TLS on
      larkspur.web.config_line:
        path: "{{ config }}"
        line: tls=on

    - name: Move to its port
      larkspur.web.config_line:
        path: "{{ config }}"
        regexp: ^port=
        line: port=443
