def human_bytes(size):
    if size < 1024:
        return f"{size} B"
    for unit in ("KiB", "MiB", "GiB", "TiB", "PiB", "EiB"):
        size /= 1024
        if size < 1023.95:
            return f"{size:.1f} {unit}"
    return f"{size:.1f} EiB"


class FilterModule:
    def filters(self):
        return {"human_bytes": human_bytes}
