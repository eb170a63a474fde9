- name: Create the user of the build server
  larkspur.services.gitea_user:
    url: https://git.example.com
    token: "{{ gitea_token }}"
    username: builder
    email: builder@example.com
    password: "{{ builder_password }}"
    teams: [shop/readers]

- name: Hide its profile, with the server from GITEA_URL and GITEA_TOKEN
  larkspur.services.gitea_user:
    username: builder
    visibility: private
