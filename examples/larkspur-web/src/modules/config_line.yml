- name: Turn off root logins
  larkspur.web.config_line:
    path: /etc/ssh/sshd_config
    regexp: ^#?PermitRootLogin
    line: PermitRootLogin no
    mode: "0644"
    validate: sshd -t -f %s
