//! The command line.

use std::path::PathBuf;

use ansible_module_core::__private::tool::PluginKind;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};
use clap_complete::Shell;

pub const EXIT_TASK_FAILED: u8 = 1;
pub const EXIT_ERROR: u8 = 3;

#[derive(Parser)]
#[command(name = "cargo", bin_name = "cargo")]
pub enum Cargo {
    /// Create, build, run and port Ansible collections that are written in Rust
    #[command(subcommand, version, display_name = "cargo-ansible", after_help = EXIT_CODES)]
    Ansible(Command),
}

const EXIT_CODES: &str = "Exit codes: 0 for success, 1 if the module of `run` failed or `compare` found a difference, 2 for a wrong command line, \
                          3 for any other error.";

#[derive(Subcommand)]
pub enum Command {
    /// Create a crate with a working module, test and playbook
    New(New),
    /// Add a crate to the collection whose galaxy.yml is in this folder
    Init(Init),
    /// Build the executables and their documentation, ready for Ansible
    Build(Build),
    /// Run a module once on this machine, without Ansible
    Run(Run),
    /// Print a plugin's documentation, or its argument_spec
    Doc(Doc),
    /// Add Rust declarations of Python modules to the crate
    ///
    /// A module that is named or given as a file is IMPORTED with your Python and Ansible, and run up to
    /// its AnsibleModule(..) call. Port only modules that you trust.
    Port(Port),
    /// List how each twin's options and constraints differ from its Python module's, and accept twins
    ///
    /// The Python modules are IMPORTED, as by `port`.
    Compare(Compare),
    /// Print completions for a shell
    ///
    /// For Bash, put `source <(cargo ansible completions bash)` into ~/.bashrc. For Zsh, save them as
    /// _cargo-ansible in a folder on $fpath. For Fish, pipe them to `source` in config.fish.
    Completions {
        /// The shell that will read them
        shell: Shell,
    },
}

#[derive(Args)]
pub struct Manifest {
    /// The crate's Cargo.toml [default: that of the current directory]
    #[arg(long, value_name = "PATH")]
    pub manifest_path: Option<PathBuf>,
}

#[derive(Args)]
pub struct New {
    /// Folder for the crate, which must be missing or empty
    pub dir: PathBuf,
    /// The collection's name
    #[arg(long, value_name = "NAMESPACE.NAME")]
    pub collection: String,
    /// Start with a declared resource on a JSON API, and not with a module that writes a file
    #[arg(long)]
    pub resource: bool,
    /// Where ansible-module-core comes from: a folder, a git URL, or a version on crates.io
    /// [default: where this tool was installed from]
    #[arg(long, value_name = "SOURCE")]
    pub core: Option<String>,
}

#[derive(Args)]
pub struct Init {
    /// Where ansible-module-core comes from: a folder, a git URL, or a version on crates.io
    /// [default: where this tool was installed from]
    #[arg(long, value_name = "SOURCE")]
    pub core: Option<String>,
}

#[derive(Args)]
pub struct Build {
    #[command(flatten)]
    pub manifest: Manifest,
    /// Folder to write under [default: target/ansible, beside the crate's Cargo.toml]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Rust target to build for; repeat it for several [default: `targets` in the manifest, or this machine;
    /// outside Linux also x86_64 and aarch64 Linux]
    #[arg(long, value_name = "TRIPLE")]
    pub target: Vec<String>,
    /// Build quickly, to try things: unoptimised, with no tarball, and for this machine unless --target is given
    #[arg(long)]
    pub debug: bool,
    /// Write nothing, and fail if a generated file is stale
    #[arg(long)]
    pub check: bool,
    /// What to write
    #[arg(long, value_enum, default_value_t = Layout::Collection)]
    pub layout: Layout,
    #[command(flatten)]
    pub import: Import,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Layout {
    /// ansible_collections/NAMESPACE/NAME and its Galaxy tarball
    Collection,
    /// library/, action_plugins/ and so on, to stand beside a playbook
    Playbook,
    /// library/NAME and library/NAME.yml: bare binary modules, with no Python
    Plain,
}

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    pub manifest: Manifest,
    /// The module's name
    pub module: String,
    /// Options as key=value, or a JSON or YAML mapping of them, in a file or in {braces}; a later one wins
    #[arg(value_name = "KEY=VALUE|FILE")]
    pub arguments: Vec<String>,
    /// Change nothing, and say what would change
    #[arg(long, short = 'C')]
    pub check: bool,
    /// Show the differences
    #[arg(long, short = 'D')]
    pub diff: bool,
    /// Show debug lines, each command and request, and where a failure arose
    #[arg(long, short = 'v', action = clap::ArgAction::Count)]
    pub verbose: u8,
    /// Print the result as JSON, for scripts
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Doc {
    #[command(flatten)]
    pub manifest: Manifest,
    /// The plugin's name
    pub name: String,
    /// What to print
    #[arg(long, value_enum, default_value_t = DocFormat::Yaml)]
    pub format: DocFormat,
    /// The kind of plugin, if several have this name
    #[arg(long = "type", short = 't', value_parser = kind_parser())]
    pub kind: Option<PluginKind>,
}

fn kind_parser() -> impl TypedValueParser<Value = PluginKind> {
    let names = PluginKind::ALL.iter().map(|kind| kind.name());
    PossibleValuesParser::new(names)
        .try_map(|name| PluginKind::named(&name).ok_or("no such kind of plugin"))
}

#[derive(Clone, Copy, ValueEnum)]
pub enum DocFormat {
    /// DOCUMENTATION, EXAMPLES and RETURN
    Yaml,
    /// The arguments of Python's AnsibleModule(..), as JSON
    Spec,
}

#[derive(Args)]
pub struct Port {
    #[command(flatten)]
    pub manifest: Manifest,
    /// Fully qualified names of installed modules, their .py files, or names of the collection's own
    #[arg(value_name = "FQCN|FILE.py", required_unless_present = "specs")]
    pub modules: Vec<String>,
    /// JSON lines of {"module": NAME, "spec": the arguments of AnsibleModule}; nothing is imported
    #[arg(long, value_name = "FILE.jsonl", conflicts_with = "modules")]
    pub specs: Option<PathBuf>,
    #[command(flatten)]
    pub import: Import,
}

#[derive(Args)]
pub struct Compare {
    #[command(flatten)]
    pub manifest: Manifest,
    /// Let these twins run for all users, if their specs agree, until their Python changes
    #[arg(long, value_name = "NAME", num_args = 1..)]
    pub accept: Vec<String>,
    /// Judge the report that playbooks have written to `ansible_rust_compare_report`, and not the specs
    #[arg(long, value_name = "FILE", conflicts_with = "accept")]
    pub report: Option<PathBuf>,
    #[command(flatten)]
    pub import: Import,
}

#[derive(Args)]
pub struct Import {
    /// The Python that has Ansible [default: that of ansible-doc, or python3]
    #[arg(long, value_name = "PROGRAM")]
    pub python: Option<PathBuf>,
    /// Seconds to wait for each module to import
    #[arg(long, value_name = "SECONDS", default_value_t = 30)]
    pub timeout: u64,
}
