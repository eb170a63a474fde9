"""The collection in tests/python-collection, at each stage of its move to Rust."""

import functools
import os
import re
import shutil

from . import ROOT, WORK, once, sh, venv
from .builds import cargo_ansible
from .crate import Crate

BANNER = """
    fn run(self, ctx: &mut Context) -> Result<Output> {
        let mut wanted = self.text;
        if let Some(token) = &self.token {
            wanted += token.expose();
        }
        if std::fs::read_to_string(&self.path).ok().as_ref() != Some(&wanted) {
            ctx.change("write the banner", |_| {
                std::fs::write(&self.path, &wanted)?;
                let log = format!("{}.log", self.path.display());
                let lines = std::fs::read_to_string(&log).unwrap_or_default();
                Ok(std::fs::write(log, lines + "Rust\\n")?)
            })?;
        }
        ctx.set_diff(vec![Dict::new().with("after", wanted.replace("unshown", "unshown too"))]);
        // Python counts bytes, so that there is a difference to find.
        Ok(Output { size: wanted.chars().count() as i64 })
    }
"""
STAMP = """
    fn run(self, ctx: &mut Context) -> Result<()> {
        ctx.change("stamp", |_| Ok(std::fs::write(&self.path, "Rust\\n")?))?;
        Ok(())
    }
"""


class Collection(Crate):
    """A git checkout of it, where ansible-test would have it."""

    def __init__(self, folder, source=ROOT / "tests/python-collection"):
        self.root = folder / "ansible_collections/acme/site"
        self.folder = self.root / "rust"
        shutil.copytree(source, self.root)
        if not (self.root / ".git").exists():
            self.git("init")
            self.commit()

    def git(self, *words):
        return sh("git", "-c", "user.name=test", "-c", "user.email=test@example.com", *words, cwd=self.root).stdout

    def commit(self):
        self.git("add", ".")
        self.git("commit", "--message", "Move on")

    def tool(self, *words, **options):
        return super().tool(*words, env={"PATH": f"{venv('2.22')}/bin:{os.environ['PATH']}"}, **options)

    def init(self):
        cargo_ansible("init", cwd=self.root)
        shutil.copy(ROOT / "Cargo.lock", self.folder)

    def port(self):
        report = self.tool("port", "banner", "../plugins/modules/stamp.py").stderr
        for name, body in [("banner", BANNER), ("stamp", STAMP)]:
            source = self.folder / f"src/{name}.rs"
            source.write_text(re.sub(r"\n    fn run.*?\n    }\n", body, source.read_text(), flags=re.S))
        return report

    def install_into(self, folder):
        """As its users get it."""
        self.write("target/debug/left-over", "")
        galaxy, env = venv("2.22") / "bin/ansible-galaxy", {"ANSIBLE_HOME": str(folder / "home"), "LC_ALL": "C.UTF-8"}
        sh(galaxy, "collection", "build", "--output-path", folder, cwd=self.root, env=env)
        sh(galaxy, "collection", "install", "--offline", "-p", folder, folder / "acme-site-2.4.0.tar.gz", env=env)


@functools.cache
def stages():
    """A folder with the collection paths `python`, `twins`, `clone`, `twins-installed`, `rust` and `rust-installed`."""
    folder = WORK / "moving"

    def move():
        shutil.rmtree(folder, ignore_errors=True)
        Collection(folder / "python")
        collection = Collection(folder / "rust")
        collection.init()
        (folder / "port.log").write_text(collection.port())
        (folder / "build.log").write_text(collection.tool("build", "--debug").stderr)
        collection.commit()
        Collection(folder / "twins", collection.root)
        collection.git("clone", ".", folder / "clone/ansible_collections/acme/site")
        collection.install_into(folder / "twins-installed")

        collection.git("rm", "plugins/modules/banner.py")
        collection.tool("build", "--debug")
        collection.install_into(folder / "rust-installed")

    once("moving", move)
    return folder
