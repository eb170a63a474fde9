---
- name: Deploy the shop
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Make the release live
      larkspur.web.app_release:
        app: shop
        version: "1.10"
        state: "{{ state | default('present') }}"
