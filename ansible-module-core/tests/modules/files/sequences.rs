//! Random sequences of the toolkit's calls, whose dry run must tell what the real run does.

use std::cell::RefCell;
use std::fs;
use std::ops::Range;
use std::os::unix::fs::{MetadataExt, symlink};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, UNIX_EPOCH};

use ansible_module_core::files::{
    self, Directory, File, FileOptions, Link, Outcome, PathInfo, Timestamp,
};
use ansible_module_core::prelude::*;
use ansible_module_core::testing::{DryRun, TaskResult};
use fastrand::Rng;

use super::{entries_of, set_mode};
use crate::scripted;

const SEQUENCES: u64 = 300;

/// Few names, so that the calls of a sequence meet. None leads out of the test's folder.
const PATHS: [&str; 14] = [
    "a",
    "a",
    "a/",
    "b",
    "dir",
    "dir/",
    "dir/a",
    "dir/sub",
    "dir/sub/a",
    "a/b",
    "b/a",
    "link",
    "link/a",
    "dir/../b",
];
const LINK_TARGETS: [&str; 6] = ["a", "b", "dir", "dir/", "dir/a", "sub"];
/// The owner keeps full access, since a dry run does not foresee what the system denies.
const MODES: [&str; 8] = [
    "0700", "0755", "2775", "6750", "go-r", "g=u", "o+X", "preserve",
];

type Call = Box<dyn Fn(&mut Context) -> Result<String>>;

/// One call, with words that describe it.
struct Step {
    description: String,
    call: Call,
}

struct Generator {
    random: Rng,
    folder: PathBuf,
    is_root: bool,
    /// The choices that were made for the current step.
    choices: Vec<String>,
}

impl Generator {
    fn pick(&mut self, what: &str, values: &[&'static str]) -> &'static str {
        let value = values[self.random.usize(..values.len())];
        self.choices.push(format!("{what}={value:?}"));
        value
    }

    fn sometimes(&mut self, what: &str) -> bool {
        let is_chosen = self.random.u8(..3) == 0;
        if is_chosen {
            self.choices.push(what.to_owned());
        }
        is_chosen
    }

    fn path(&mut self, what: &str) -> PathBuf {
        let name = self.pick(what, &PATHS);
        self.folder.join(name)
    }

    fn options(&mut self) -> FileOptions {
        let mut options = FileOptions::new();
        if self.sometimes("with") {
            options = options.mode(self.pick("mode", &MODES));
        }
        if self.is_root && self.sometimes("with") {
            let owners = ["0", "0", "0", "1", "1", "1", "no-such-user"];
            options = options.owner(self.pick("owner", &owners));
        }
        if self.is_root && self.sometimes("with") {
            options = options.group(self.pick("group", &["0", "2"]));
        }
        options
    }

    fn time(&mut self, what: &str) -> Timestamp {
        match self.pick(what, &["", "", "", "", "past", "past", "now"]) {
            "past" => Timestamp::At(UNIX_EPOCH + Duration::from_secs(1_000_000_000)),
            "now" => Timestamp::Now,
            _ => Timestamp::Preserve,
        }
    }

    fn file(&mut self, path: PathBuf) -> File {
        let file = File::new(path)
            .options(&self.options())
            .modified(self.time("modified"))
            .follow(!self.sometimes("no follow"))
            .create_parents(self.sometimes("parents"));
        match self.pick("from", &["text", "text", "source", "touch", "nothing"]) {
            "text" => file.content(self.pick("text", &["old\n", "new\n", ""])),
            "source" => file.source(self.path("source")),
            "touch" => file.create(true),
            _ => file,
        }
    }

    fn directory(&mut self, path: PathBuf) -> Directory {
        Directory::new(path)
            .options(&self.options())
            .modified(self.time("modified"))
            .follow(!self.sometimes("no follow"))
            .recurse(!self.sometimes("no recurse"))
            .follow_in_tree(self.sometimes("follow in tree"))
    }

    fn link(&mut self, path: PathBuf) -> Link {
        let link = if self.sometimes("hard") {
            Link::hard(path, self.path("target"))
        } else {
            Link::new(path, self.pick("target", &LINK_TARGETS))
        };
        link.options(&self.options())
            .modified(self.time("modified"))
            .force(self.sometimes("force"))
    }

    fn step(&mut self) -> Step {
        let calls = [
            "file",
            "file",
            "file",
            "directory",
            "directory",
            "link",
            "link",
            "remove",
            "remove_tree",
            "read",
        ];
        let kind = self.pick("call", &calls);
        let path = self.path("path");
        let call: Call = match kind {
            "file" => {
                let file = self.file(path);
                Box::new(move |ctx| file.ensure(ctx).map(describe))
            }
            "directory" => {
                let directory = self.directory(path);
                Box::new(move |ctx| directory.ensure(ctx).map(describe))
            }
            "link" => {
                let link = self.link(path);
                Box::new(move |ctx| link.ensure(ctx).map(describe))
            }
            "remove" => Box::new(move |ctx| files::remove(ctx, &path).map(describe)),
            "remove_tree" => Box::new(move |ctx| files::remove_tree(ctx, &path).map(describe)),
            _ => Box::new(move |ctx| Ok(format!("{:?}", files::current_content(ctx, &path)?))),
        };
        Step {
            description: std::mem::take(&mut self.choices).join(" "),
            call,
        }
    }

    /// A step, or a look that sees only what earlier tasks have done.
    fn task(&mut self) -> Step {
        let kind = self.pick("task", &["", "", "", "", "", "long", "look"]);
        if kind.is_empty() {
            return self.step();
        }
        let path = self.path("path");
        let call: Call = if kind == "long" {
            let file = File::new(path).content(self.pick("lines", &["x\n", "y\n"]).repeat(300));
            Box::new(move |ctx| file.ensure(ctx).map(describe))
        } else {
            Box::new(move |_| {
                let info = Value::from_serialize(&PathInfo::of(&path).unwrap_or(None))?;
                let content = files::read(&path).unwrap_or(None);
                Ok(format!("{content:?} {} {}", info["mode"], info["owner"]))
            })
        };
        Step {
            description: std::mem::take(&mut self.choices).join(" "),
            call,
        }
    }

    fn fill_folder(&mut self) {
        let folder = self.folder.clone();
        fs::create_dir(folder.join("dir")).unwrap();
        set_mode(&folder.join("dir"), 0o2750);
        if self.random.bool() {
            fs::write(folder.join("a"), "old\n").unwrap();
            set_mode(&folder.join("a"), 0o6755);
            fs::hard_link(folder.join("a"), folder.join("dir/a")).unwrap();
        }
        if self.random.bool() {
            fs::create_dir(folder.join("dir/sub")).unwrap();
        }
        symlink("dir", folder.join("link")).unwrap();
    }
}

fn describe(outcome: Outcome) -> String {
    format!("changed={} {}", outcome.changed(), outcome.path().display())
}

/// Every path below `folder`, with what any write would alter.
fn snapshot(folder: &Path) -> Vec<(PathBuf, i64, i64)> {
    let metadata = folder.symlink_metadata().unwrap();
    let mut entries = vec![(folder.to_owned(), metadata.ctime(), metadata.ctime_nsec())];
    if metadata.is_dir() {
        for path in entries_of(folder) {
            entries.extend(snapshot(&path));
        }
    }
    entries
}

/// A task's result, and what each of its steps gave. A step that fails does not end the task.
struct Run {
    result: TaskResult,
    steps: Vec<Result<String, String>>,
}

fn run(steps: &Rc<Vec<Step>>, range: Range<usize>, is_dry: bool) -> Run {
    let log = Rc::new(RefCell::new(Vec::new()));
    let (steps, task_log) = (Rc::clone(steps), Rc::clone(&log));
    let task = scripted(move |ctx| {
        for step in &steps[range.clone()] {
            let outcome = (step.call)(ctx).map_err(|error| error.to_string());
            task_log.borrow_mut().push(outcome);
        }
        Ok(())
    });
    let result = if is_dry { task.check() } else { task.run() };
    Run {
        result,
        steps: log.take(),
    }
}

fn filled_folder(seed: u64) -> (tempfile::TempDir, Generator) {
    // Memory spares the test a sync for each file.
    let folder = tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir());
    let folder = folder.unwrap();
    let mut generator = Generator {
        random: Rng::with_seed(seed),
        folder: folder.path().to_owned(),
        is_root: folder.path().metadata().unwrap().uid() == 0,
        choices: Vec::new(),
    };
    generator.fill_folder();
    (folder, generator)
}

#[test]
fn a_dry_run_tells_what_the_real_run_does() {
    let mut failures = 0;
    let mut warnings = 0;
    for seed in 0..SEQUENCES {
        let (folder, mut generator) = filled_folder(seed);
        let steps: Rc<Vec<Step>> = Rc::new((0..10).map(|_| generator.step()).collect());
        let before = snapshot(folder.path());

        // A dry run warns where it counts on an earlier task. The first such step is set aside, to be tried last.
        let mut count = steps.len();
        let mut dry = run(&steps, 0..count, true);
        let mut warning = None;
        while let Some(first) = dry.result.warnings().first() {
            warning = Some(first.to_string());
            count -= 1;
            dry = run(&steps, 0..count, true);
        }
        let descriptions: Vec<&str> = steps.iter().map(|step| &*step.description).collect();
        let case = format!("seed {seed}:\n{}", descriptions.join("\n"));
        assert_eq!(snapshot(folder.path()), before, "{case}");

        let real = run(&steps, 0..count, false);
        assert_eq!(dry.steps, real.steps, "{case}");
        assert_eq!(dry.result.changed(), real.result.changed(), "{case}");
        assert_eq!(dry.result["diff"], real.result["diff"], "{case}");
        failures += real.steps.iter().filter(|step| step.is_err()).count();

        if let Some(warning) = warning {
            let error = run(&steps, count..count + 1, false)
                .steps
                .remove(0)
                .unwrap_err();
            let (problem, _) = warning.split_once(';').unwrap();
            assert!(error.ends_with(problem), "{error}\n{warning}\n{case}");
            warnings += 1;
        }
    }
    assert!(failures > 20 && warnings > 20, "{failures}, {warnings}");
}

/// Runs one step as a task of its own: the next of this dry run, or else really.
fn run_as_task(
    steps: &Rc<Vec<Step>>,
    index: usize,
    dry_run: Option<&mut DryRun>,
) -> (TaskResult, String) {
    let said = Rc::new(RefCell::new(String::new()));
    let (steps, task_said) = (Rc::clone(steps), Rc::clone(&said));
    let task = scripted(move |ctx| {
        task_said.replace((steps[index].call)(ctx)?);
        Ok(())
    });
    let result = match dry_run {
        Some(dry_run) => dry_run.check(&task),
        None => task.run(),
    };
    (result, said.take())
}

#[test]
fn a_dry_run_of_a_play_tells_what_each_real_task_does() {
    let (mut failures, mut reliances) = (0, 0);
    for seed in 0..SEQUENCES {
        let (folder, mut generator) = filled_folder(seed);
        let steps: Rc<Vec<Step>> = Rc::new((0..12).map(|_| generator.task()).collect());
        let descriptions: Vec<&str> = steps.iter().map(|step| &*step.description).collect();
        let before = snapshot(folder.path());

        // From a task on that counts on some Python module, the dry run is about another play.
        let mut dry_run = DryRun::new();
        let dry: Vec<_> = (0..steps.len())
            .map(|index| run_as_task(&steps, index, Some(&mut dry_run)))
            .take_while(|(result, _)| result.warnings().is_empty())
            .collect();
        assert_eq!(snapshot(folder.path()), before, "seed {seed}");

        for (index, (dry, dry_said)) in dry.iter().enumerate() {
            let (real, real_said) = run_as_task(&steps, index, None);
            let play = descriptions[..=index].join("\n");
            let case = format!("seed {seed}:\n{play}\n{dry}\n{real}");
            for key in ["changed", "failed", "msg", "diff"] {
                assert_eq!(dry[key], real[key], "{key}, {case}");
            }
            assert_eq!(*dry_said, real_said, "{case}");
            failures += usize::from(real.failed());
            reliances += usize::from(dry["based_on_prediction"] == true.into());
        }
    }
    assert!(failures > 100 && reliances > 200, "{failures}, {reliances}");
}
