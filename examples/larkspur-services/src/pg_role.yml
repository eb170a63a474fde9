- name: Let the shop log in, as a member of readers and nothing else
  larkspur.services.pg_role:
    dsn: host=/run/postgresql user=postgres
    name: shop
    login: true
    member_of: [readers]
    password: "{{ shop_password }}"

- name: Add it to writers, and leave all else as it is
  larkspur.services.pg_role:
    dsn: host=/run/postgresql user=postgres
    name: shop
    member_of: [writers]
    append: true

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
