- name: Manage users, with one login
  module_defaults:
    group/larkspur.services.vault:
      url: https://vault.example.com:8200
      login_user: ansible
      login_password: "{{ login_password }}"
  block:
    - name: Let Ann read secrets, for an hour at a time
      larkspur.services.vault_user:
        name: ann
        password: "{{ ann_password }}"
        token_ttl: 1h
        token_policies: [readers]

    - name: Remove Bob
      larkspur.services.vault_user:
        name: bob
        state: absent
