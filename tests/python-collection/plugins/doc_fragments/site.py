class ModuleDocFragment:
    DOCUMENTATION = """
options:
  path:
    description: The file to manage.
    type: path
    required: true
"""
