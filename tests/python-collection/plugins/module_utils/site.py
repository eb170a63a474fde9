def site_options():
    return {"path": {"type": "path", "required": True}}
