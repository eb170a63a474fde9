- name: Deploy the shop
  larkspur.web.app_release:
    app: shop
    version: "1.10"
    token: "{{ release_token }}"

- name: Take it down, with the token from RELEASE_TOKEN
  larkspur.web.app_release:
    app: shop
    state: absent
