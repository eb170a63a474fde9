- name: Manage teams
  module_defaults:
    group/my_namespace.my_collection.all:
      url: https://example.com/api
      token: "{{ api_token }}"
  block:
    - name: Add Ann to a team
      my_namespace.my_collection.team:
        name: web
        members: [ann]
        append: true

    - name: Export every team
      my_namespace.my_collection.team_info:
      register: export

    - name: Undo whatever has changed since the export
      my_namespace.my_collection.teams:
        teams: "{{ export.teams }}"
        purge: true
