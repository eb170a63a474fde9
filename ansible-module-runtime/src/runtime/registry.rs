//! What `main!` knows about an executable.

use super::task::Surroundings;
#[cfg(feature = "controller")]
use crate::controller::Handler;
use crate::output::ReturnDecl;
use crate::spec::declaration::{StructDecl, same};
use crate::spec::mentions;
use crate::spec::verdict::Verdict;
use crate::sys::stdio::Diverted;
use crate::{Context, Dict, Result, Value};

/// Cargo's metadata, for the documentation. [`package!`](crate::package) makes one.
#[derive(Clone, Copy, Debug)]
pub struct Package {
    pub(crate) name: &'static str,
    pub(crate) version: &'static str,
    pub(crate) authors: &'static str,
    pub(crate) collection: Option<&'static str>,
}

pub const fn package(
    [name, version, authors]: [&'static str; 3],
    collection: Option<&'static str>,
) -> Package {
    Package {
        name,
        version,
        authors,
        collection,
    }
}

pub type RunModule = fn(&mut Context, Dict, &Surroundings<'_>) -> Result<Value>;

pub enum Run {
    OnHost(RunModule),
    #[cfg(feature = "controller")]
    OnController(Handler),
}

/// One plugin.
pub struct Entry {
    /// `module`, `action`, `filter`, `test` or `lookup`.
    pub kind: &'static str,
    pub declared: &'static StructDecl,
    pub returns: ReturnDecl,
    /// Why the plugin's struct would not take validated arguments.
    pub refuses: fn(Value) -> Option<String>,
    pub run: Run,
}

impl Entry {
    pub fn name(&self) -> &'static str {
        self.declared.name.unwrap_or_default()
    }

    /// Whether a playbook uses it as a task.
    pub const fn is_task(&self) -> bool {
        same(self.kind, "module") || same(self.kind, "action")
    }
}

/// One function for each list of `main!`.
pub mod plugins {
    use super::{Entry, ReturnDecl, Run};
    #[cfg(feature = "controller")]
    use crate::controller::{self, Action, Lookup, function::Function};
    use crate::runtime::task::run_module;
    use crate::types::field::codec;
    use crate::{Module, ModuleArgs, OutputType};

    const fn entry<A: ModuleArgs>(kind: &'static str, returns: ReturnDecl, run: Run) -> Entry {
        Entry {
            kind,
            declared: A::DECL,
            returns,
            refuses: codec::<A>().typed.refuses,
            run,
        }
    }

    pub const fn modules<M: Module>() -> Entry {
        entry::<M>("module", M::Output::RETURN, Run::OnHost(run_module::<M>))
    }

    #[cfg(feature = "controller")]
    pub const fn actions<A: Action>() -> Entry {
        entry::<A>(
            "action",
            A::Output::RETURN,
            Run::OnController(controller::action::handle::<A>),
        )
    }

    #[cfg(feature = "controller")]
    pub const fn lookups<L: Lookup>() -> Entry {
        entry::<L>(
            "lookup",
            Vec::<L::Item>::RETURN,
            Run::OnController(controller::lookup::handle::<L>),
        )
    }

    #[cfg(feature = "controller")]
    pub const fn filters<F: Function<false>>() -> Entry {
        entry::<F>(
            "filter",
            F::RETURN,
            Run::OnController(controller::function::handle::<false, F>),
        )
    }

    #[cfg(feature = "controller")]
    pub const fn tests<F: Function<true>>() -> Entry {
        entry::<F>(
            "test",
            F::RETURN,
            Run::OnController(controller::function::handle::<true, F>),
        )
    }
}

type Groups = &'static [&'static [Entry]];
type Serve = fn(&Registry, Diverted) -> Result<()>;

pub struct Registry {
    pub package: Package,
    groups: Groups,
    /// Absent without controller plugins, so that the linker drops the code.
    pub serve: Option<Serve>,
}

impl Registry {
    pub const fn new(package: Package, groups: Groups) -> Self {
        Self {
            package,
            groups,
            serve: server_for(groups),
        }
    }

    pub fn plugins(&self) -> impl Iterator<Item = &'static Entry> + use<> {
        self.groups.iter().copied().flatten()
    }

    pub fn modules(&self) -> Vec<(&'static str, RunModule)> {
        let module = |entry: &Entry| match entry.run {
            Run::OnHost(run) => Some((entry.name(), run)),
            #[cfg(feature = "controller")]
            Run::OnController(_) => None,
        };
        self.plugins().filter_map(module).collect()
    }
}

const fn server_for(groups: Groups) -> Option<Serve> {
    each!(_group in groups => {
        #[cfg(feature = "controller")]
        if let [Entry { run: Run::OnController(_), .. }, ..] = _group {
            return Some(crate::controller::serve);
        }
    });
    None
}

/// What only `main!` can see: a missing or shared name, and markup in an output. `idents` mirrors `groups`.
pub const fn check_plugins(groups: Groups, mut idents: &[&[&str]]) -> Verdict {
    each!(group in groups => {
        let mut position = 0;
        each!(entry in *group => {
            let Some(name) = entry.declared.name else {
                return Verdict::mistake(&["`", idents[0][position], "` has no name; add `#[module(name = \"..\")]` to it"]);
            };
            if namesakes(groups, entry, name) > 1 {
                return Verdict::mistake(&["`", idents[0][position], "` is not the only one named `", name, "`; rename one"]);
            }
            let markup = mentions::returned_mentions(entry.declared, &entry.returns);
            if markup.is_mistake() {
                return markup.and(&[" (in the output of `", idents[0][position], "`)"]);
            }
            position += 1;
        });
        idents = idents.split_at(1).1;
    });
    Verdict::FINE
}

const fn namesakes(groups: Groups, entry: &Entry, name: &str) -> usize {
    let mut count = 0;
    each!(group in groups => {
        each!(other in *group => {
            let rivals = same(entry.kind, other.kind) || (entry.is_task() && other.is_task());
            count += (rivals && matches!(other.declared.name, Some(other_name) if same(name, other_name))) as usize;
        });
    });
    count
}
