- name: Have these roles, and no others
  larkspur.services.pg_roles:
    dsn: host=/run/postgresql user=postgres
    purge: true
    roles:
      - name: readers
      - name: shop
        login: true
        member_of: [readers]
        password: "{{ shop_password }}"

- name: Drop one role, and leave the rest
  larkspur.services.pg_roles:
    dsn: host=/run/postgresql user=postgres
    roles:
      - name: intern
        state: absent
