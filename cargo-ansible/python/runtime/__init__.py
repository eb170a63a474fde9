"""Connects Ansible to this collection's executables."""
