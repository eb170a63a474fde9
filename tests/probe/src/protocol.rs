//! Modules that exercise the way in and the way out.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use ansible_module_core::command::Command;
use ansible_module_core::prelude::*;

/// Return the arguments.
#[derive(ModuleArgs)]
#[module(name = "echo", read_only)]
pub struct Echo {
    /// Anything.
    pub value: Option<Value>,
    /// Text.
    #[arg(deprecated_alias("words", date = "2099-01-31"))]
    pub text: Option<String>,
    /// A secret.
    pub token: Option<Secret<String>>,
    /// An option on its way out.
    #[arg(deprecated(version = "9.0.0"))]
    pub old: Option<u16>,
}

#[derive(ModuleOutput)]
pub struct Echoed {
    /// The value.
    value: Option<Value>,
    /// The value as the module sees it, in JSON.
    seen: String,
    /// The text.
    text: Option<String>,
}

impl Module for Echo {
    type Output = Echoed;

    fn run(self, ctx: &mut Context) -> Result<Echoed> {
        ctx.set_fact("echoed", &self.text);
        Ok(Echoed {
            seen: self.value.clone().unwrap_or_default().to_string(),
            value: self.value,
            text: self.text,
        })
    }
}

#[derive(Choices)]
enum Way {
    Panic,
    ThreadPanic,
    Stray,
    Exit,
    Overflow,
    ThreadOverflow,
    Fault,
    FailAfterChange,
    Leak,
    Command,
    Debug,
    Script,
}

/// Go wrong.
#[derive(ModuleArgs)]
#[module(name = "misbehave")]
pub struct Misbehave {
    /// How.
    way: Way,
    /// The secret to let slip.
    token: Secret<String>,
    /// Shell command for `way=script`, which runs with a long timeout.
    script: Option<String>,
}

pub fn overflow(depth: u64) -> u64 {
    if std::hint::black_box(depth) == u64::MAX {
        0
    } else {
        1 + std::hint::black_box(overflow(depth + 1))
    }
}

#[allow(unsafe_code)]
fn read_unmapped_memory() {
    let address = std::hint::black_box(8 as *const u8);
    // SAFETY: none; the fault is the point.
    unsafe { address.read_volatile() };
}

impl Module for Misbehave {
    type Output = ();

    fn run(self, ctx: &mut Context) -> Result<()> {
        let token = self.token.expose();
        match self.way {
            Way::Panic => panic!("cannot use {token:?}"),
            Way::ThreadPanic => {
                std::thread::scope(|scope| {
                    scope.spawn(|| panic!("cannot use {token}"));
                });
            }
            Way::Stray => {
                print!("{{\"failed\": true}}\nprinted {token}");
                std::process::Command::new("sh")
                    .args(["-c", "echo child $0; echo child $0 >&2", token])
                    .status()?;
            }
            Way::Exit => std::process::exit(255),
            Way::Overflow => {
                overflow(0);
            }
            Way::ThreadOverflow => {
                let _ = std::thread::spawn(|| overflow(0)).join();
            }
            Way::Fault => read_unmapped_memory(),
            Way::FailAfterChange => {
                let scratch = ctx.scratch_dir()?.to_owned();
                ctx.change("restart", |_| Ok(()))?;
                std::fs::read(format!("/missing/{token}"))
                    .context("cannot read the key")
                    .map_err(|error| error.with_field("scratch", scratch))?;
            }
            Way::Leak => {
                let old = ctx.secret(token.chars().rev().collect::<String>());
                ctx.warn(format!(
                    "warned {token:?} {}",
                    ansible_module_core::http::encode(token)
                ));
                ctx.deprecate(format!("deprecated {token}"), "9.0.0");
                ctx.converge(old.expose(), token, |_| Ok(()))?;
            }
            Way::Command => {
                Command::new("sh")
                    .args(["-c", "echo \"$0\"; echo \"$0\" >&2; exit 3", token])
                    .query()?;
            }
            Way::Debug => {
                let learnt: String = token.chars().rev().collect();
                ctx.debug(format!("given {token}, found {learnt}"));
                let command = Command::new("true").arg(token);
                std::thread::spawn(move || command.query())
                    .join()
                    .unwrap()?;
                ctx.secret(learnt);
            }
            Way::Script => {
                Command::new("sh")
                    .args(["-c", &self.script.context("give a script")?])
                    .timeout(Duration::from_secs(600))
                    .query()?;
            }
        }
        Ok(())
    }
}

/// Report where and as whom the module runs.
#[derive(ModuleArgs)]
#[module(name = "visit", check_mode)]
pub struct Visit {
    /// File that gets a line for each real run.
    log: Option<PathBuf>,
    /// Shell command to run afterwards.
    then: Option<String>,
    /// A value from the environment.
    #[arg(env = "PROBE_NOTE")]
    note: Option<String>,
    /// A secret.
    token: Option<Secret<String>>,
}

#[derive(ModuleOutput)]
pub struct Visited {
    /// The user's name.
    user: String,
    /// The working directory.
    cwd: PathBuf,
    /// The umask.
    umask: String,
    /// The executable.
    executable: PathBuf,
    /// The architecture that it was built for.
    architecture: String,
    /// The note.
    note: Option<String>,
    /// How many lines the log has.
    visits: usize,
    /// The output of the command.
    output: Option<String>,
    /// The secret, in a sentence.
    sentence: Option<String>,
}

impl Module for Visit {
    type Output = Visited;

    fn run(self, ctx: &mut Context) -> Result<Visited> {
        if let Some(log) = &self.log {
            ctx.change("log the visit", |_| {
                let mut file = std::fs::File::options()
                    .create(true)
                    .append(true)
                    .open(log)?;
                file.write_all(b"visit\n")?;
                Ok(())
            })?;
        }
        let log_text = match &self.log {
            Some(log) => std::fs::read_to_string(log).unwrap_or_default(),
            None => String::new(),
        };
        Ok(Visited {
            user: shell("/usr/bin/id -un")?,
            cwd: std::env::current_dir()?,
            umask: shell("umask")?,
            // qemu loses track of it once the directory has changed.
            executable: std::env::current_exe().unwrap_or_default(),
            architecture: std::env::consts::ARCH.into(),
            note: self.note,
            visits: log_text.lines().count(),
            output: match &self.then {
                Some(script) => Some(shell(script)?),
                None => None,
            },
            sentence: self
                .token
                .map(|token| format!("the token is {}", token.expose())),
        })
    }
}

/// What a shell script prints.
fn shell(script: &str) -> Result<String> {
    let output = Command::new("/bin/sh").args(["-c", script]).query()?;
    Ok(output.stdout().trim().to_owned())
}

#[derive(Choices)]
enum Spelling {
    No,
    #[choice(rename = "ON")]
    On,
    #[choice(rename = "1.10")]
    Float,
    #[choice(rename = "0644")]
    Octal,
    Null,
    #[choice(rename = "2030-01-31")]
    Date,
    #[choice(rename = "a: #b \"\"\" ''' \\ \u{2028}é\0")]
    Quotes,
}

#[derive(Choices)]
enum Speed {
    /// Like `careful`, but **faster**.
    Fast,
    /// Checks `rules.port`.
    Careful,
}

#[derive(ModuleArgs)]
struct Rule {
    /// Port, unless O(spelling) says otherwise.
    port: u16,
    /// Depends on `port`.
    label: Option<String>,
}

/// Have documentation that is hard to write down: all of it.
///
/// Set `spelling=no` or run `f(x)`, as [the guide](https://example.com/guide) and <https://example.com> say.
///
/// ```sh
/// echo "\n"
/// ```
#[derive(ModuleArgs)]
#[module(
    name = "awkward",
    version_added = "1.0.0",
    author = "The probe authors"
)]
pub struct Awkward {
    /// no
    #[arg(default = Spelling::No, alias = "null")]
    spelling: Spelling,
    /// How fast.
    speed: Option<Speed>,
    /// A large number.
    #[arg(default = 1e30, rename = "on")]
    large: f64,
    /// Rules.
    #[arg(default = [])]
    rules: Vec<Rule>,
}

impl Module for Awkward {
    type Output = ();

    fn run(self, _: &mut Context) -> Result<()> {
        Ok(())
    }
}

#[derive(ModuleArgs)]
struct Item {
    /// Name.
    name: String,
    /// Port.
    port: u16,
}

/// Take a lot, for the benchmarks.
#[derive(ModuleArgs)]
#[module(name = "bulk", read_only)]
pub struct Bulk {
    /// Items to validate.
    #[arg(default = [])]
    items: Vec<Item>,
    /// Numbers to validate.
    #[arg(default = [])]
    numbers: Vec<i64>,
    /// Text to return.
    text: Option<String>,
    /// Secrets in the text.
    secrets: Option<Secret<Vec<String>>>,
}

impl Module for Bulk {
    type Output = Echoed;

    fn run(self, _: &mut Context) -> Result<Echoed> {
        Ok(Echoed {
            value: None,
            seen: (self.items.len() + self.numbers.len()).to_string(),
            text: self.text,
        })
    }
}
