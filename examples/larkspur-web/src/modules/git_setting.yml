- name: Rebase on pull
  larkspur.web.git_setting:
    path: /etc/gitconfig
    key: pull.rebase
    value: "true"
