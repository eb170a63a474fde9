---
- name: Try the collection, with API_URL and API_TOKEN in the environment
  hosts: localhost
  gather_facts: false
  tasks:
    - name: List the teams
      my_namespace.my_collection.team_info:
      register: result

    - name: Show them
      ansible.builtin.debug:
        var: result.teams
