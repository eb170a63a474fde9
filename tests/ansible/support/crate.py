"""A crate outside the checkout."""

from .builds import cargo_ansible


class Crate:
    def __init__(self, folder, collection, program=None):
        self.folder = folder / "crate"
        cargo_ansible("new", self.folder, "--collection", collection, program=program)

    def tool(self, *words, **options):
        return cargo_ansible(*words, cwd=self.folder, **options)

    def edit(self, name, old, new):
        text = (self.folder / name).read_text()
        assert old in text
        (self.folder / name).write_text(text.replace(old, new))

    def error(self, *words, **options):
        done = self.tool(*words, check=False, **options)
        assert done.returncode == 3, done.stderr
        return done.stderr


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
