- name: Configure the shop
  larkspur.web.site_config:
    src: shop.conf.j2
    dest: /etc/nginx/conf.d/shop.conf
    mode: "0644"
