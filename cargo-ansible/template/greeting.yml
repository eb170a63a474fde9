- name: Greet the operators
  my_namespace.my_collection.greeting:
    path: /etc/motd
    name: operators
