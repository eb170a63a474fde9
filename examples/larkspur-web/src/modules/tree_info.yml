- name: Find large logs
  larkspur.web.tree_info:
    path: /var/log
    filters:
      patterns: ["*.log"]
      min_size: 10M
  register: logs
