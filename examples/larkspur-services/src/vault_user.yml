- name: Let Ann read secrets, for an hour at a time
  larkspur.services.vault_user:
    url: https://vault.example.com:8200
    login_user: ansible
    login_password: "{{ login_password }}"
    name: ann
    password: "{{ ann_password }}"
    token_ttl: 1h
    token_policies: [readers]
