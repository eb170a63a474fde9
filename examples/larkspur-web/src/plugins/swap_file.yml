- name: Replace the logo, and keep each host's old one
  larkspur.web.swap_file:
    src: logo.png
    dest: /srv/www/logo.png
    keep: "{{ playbook_dir }}/old/{{ inventory_hostname }}/logo.png"
