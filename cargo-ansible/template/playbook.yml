---
- name: Try the collection
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Write a greeting
      my_namespace.my_collection.greeting:
        path: "{{ playbook_dir }}/target/greeting.txt"
        name: Ansible
      register: result

    - name: Show it
      ansible.builtin.debug:
        var: result.greeting
