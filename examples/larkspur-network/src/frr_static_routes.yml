- name: Add a route, with a backup
  larkspur.network.frr_static_routes:
    config:
      - dest: 192.0.2.0/24
        next_hops:
          - address: 198.51.100.1
          - address: 198.51.100.2
            distance: 200

- name: Read the routes
  larkspur.network.frr_static_routes:
    state: gathered
  register: routes
