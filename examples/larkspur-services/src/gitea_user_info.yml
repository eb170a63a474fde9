- name: List the users
  larkspur.services.gitea_user_info:
    url: https://git.example.com
    token: "{{ gitea_token }}"
  register: gitea
