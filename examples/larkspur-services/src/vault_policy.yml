- name: Manage Vault policies
  module_defaults:
    group/larkspur.services.vault:
      url: https://vault.example.com:8200
      login_user: ansible
      login_password: "{{ login_password }}"
  block:
    - name: Let readers read secrets
      larkspur.services.vault_policy:
        name: readers
        policy: path "secret/*" { capabilities = ["read"] }

    - name: Have these policies, and no others
      larkspur.services.vault_policies:
        purge: true
        policies:
          - name: readers
            policy: path "secret/*" { capabilities = ["read"] }

    - name: Export every policy
      larkspur.services.vault_policy_info:
      register: export
