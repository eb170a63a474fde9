"""The collection in tests/python-collection, at each stage of its move to Rust."""

import functools
import os
import re
import shutil

from . import ROOT, WORK, once, sh, venv
from .ansible import Ansible
from .builds import cargo_ansible
from .crate import Crate

SITE = "ansible_collections/acme/site"
RUNTIME = "plugins/plugin_utils/rust_acme_site"
SPELLINGS = ["acme.site.banner", "banner", "acme.site.motd"]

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
        ctx.set_diff(vec![Dict::new().with("after", &wanted)]);
        // Python counts bytes, so that there is a difference to find.
        Ok(Output { size: wanted.chars().count() as i64 })
    }
"""
STAMP = """
    fn run(self, ctx: &mut Context) -> Result<()> {
        let text = std::fs::read_to_string(self.src.context("no src")?)?;
        ctx.change("stamp", |_| Ok(std::fs::write(&self.path, text + "Rust\\n")?))?;
        Ok(())
    }
"""
# Certain texts make it go wrong.
KEY = """
    fn run(self, ctx: &mut Context) -> Result<()> {
        use ansible_module_core::files::{File, FileOptions};

        let (mut path, mut text, mut mode) = (self.path, self.text.as_str(), "0600");
        match text {
            "hand back" => return Err(Error::hand_back("that is rare")),
            "too late" => text = "half",
            "other content" => text = "OTHER CONTENT",
            "other mode" => mode = "0666",
            "" => ctx.warn("only Rust says this"),
            "other path" => path = path.with_extension("new"),
            _ => {}
        }
        File::new(path).content(text).options(&FileOptions::new().mode(mode)).ensure(ctx)?;
        if self.text == "too late" {
            return Err(Error::hand_back("that is rare"));
        }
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

    def write_each_run(self):
        for name, body in [("banner", BANNER), ("stamp", STAMP), ("sonic_key", KEY)]:
            source = self.folder / f"src/{name}.rs"
            source.write_text(re.sub(r"\n    fn run.*?\n    }\n", body, source.read_text(), flags=re.S))

    def install_into(self, folder):
        """As its users get it. The executables pose as optimised ones, which would take long to build."""
        self.edit(f"../{RUNTIME}/executables.json", '"is_debug": true', '"is_debug": false')
        self.write("target/debug/left-over", "")
        galaxy, env = venv("2.22") / "bin/ansible-galaxy", {"ANSIBLE_HOME": str(folder / "home"), "LC_ALL": "C.UTF-8"}
        sh(galaxy, "collection", "build", "--output-path", folder, cwd=self.root, env=env)
        sh(galaxy, "collection", "install", "--offline", "-p", folder, folder / "acme-site-2.4.0.tar.gz", env=env)
        self.edit(f"../{RUNTIME}/executables.json", '"is_debug": false', '"is_debug": true')


@functools.cache
def stages():
    """A folder with the collection paths `python`, `stub`, `twins`, `clone`, `twins-installed`, `rust` and `rust-installed`."""
    folder = WORK / "existing-collection"

    def move():
        shutil.rmtree(folder, ignore_errors=True)
        Collection(folder / "python")
        collection = Collection(folder / "rust")
        collection.init()
        port = collection.tool("port", "banner", "../plugins/modules/stamp.py", "sonic_key")
        (folder / "port.log").write_text(port.stderr)
        (folder / "stub.log").write_text(collection.tool("build", "--debug").stderr)
        Collection(folder / "stub", collection.root)

        collection.write_each_run()
        collection.tool("compare", "--accept", "banner", "acme.site.stamp", "sonic_key")
        (folder / "build.log").write_text(collection.tool("build", "--debug").stderr)
        collection.commit()
        Collection(folder / "twins", collection.root)
        collection.git("clone", ".", folder / "clone/ansible_collections/acme/site")
        collection.install_into(folder / "twins-installed")

        collection.git("rm", "plugins/modules/banner.py", "plugins/modules/stamp.py")
        collection.tool("build", "--debug")
        collection.install_into(folder / "rust-installed")

    once("existing-collection", move)
    return folder


def using(stage, version, folder):
    ansible = Ansible(version, folder, None)
    ansible.env["ANSIBLE_COLLECTIONS_PATH"] = str(stages() / stage)
    return ansible


def copy_of(stage, folder):
    """The root of a copy that a test may alter, and an Ansible that uses it."""
    shutil.copytree(stages() / stage / SITE, folder / SITE)
    return folder / SITE, using(folder, "2.22", folder)


def play_each_spelling(ansible, folder, *flags):
    tasks = ""
    for name in SPELLINGS:
        tasks += f"- {{name: {name}, {name}: {{text: {name}}}}}\n"
    defaults = f"module_defaults: {{group/acme.site.site: {{path: '{folder}/{{{{ inventory_hostname }}}}'}}}}"
    return ansible.play(tasks, *flags, header=f"collections: [acme.site]\n{defaults}", check=False)


def writers(path):
    return path.with_name(f"{path.name}.log").read_text().split()


def warnings_of(run):
    return [text.strip() for text in " ".join(run.output.split()).split("[WARNING]: ")[1:]]
