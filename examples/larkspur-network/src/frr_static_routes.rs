//! The states and the results of a network resource module.

use ansible_module_core::prelude::*;
use ansible_module_core::resource::{Outcome, Policy, State as Presence};

use crate::route::{self, Commands, Destination};
use crate::router::{Hops, Router, Table, hops_of};

/// Manage the static routes of an FRR router.
///
/// It needs the connection C(ansible.netcommon.network_cli), and manages the default VRF.
///
/// # Notes
///
/// - A destination that has a route with other settings, such as a tag or a label, is left alone. It is an error to name it.
/// - If the router refuses a new next hop, it still takes the others, and no old one is removed. RV(commands) and
///   RV(after) then tell what has arrived.
/// - To go from forwarding to discarding at one distance, or back, the old next hop has to be removed a moment before
///   the new one is added.
#[derive(ModuleArgs)]
#[module(name = "frr_static_routes", check_mode, sandbox, examples = include_str!("frr_static_routes.yml"))]
#[module(validate = Self::check)]
#[module(required_if(state = State::Merged, config))]
#[module(required_if(state = State::Replaced, config))]
#[module(required_if(state = State::Overridden, config))]
pub struct FrrStaticRoutes {
    /// The routes, by destination.
    config: Option<Vec<Route>>,
    /// What to do with O(config).
    #[arg(default = State::Merged)]
    state: State,
}

#[derive(Choices, Clone, Copy, PartialEq)]
enum State {
    /// Add these next hops.
    Merged,
    /// Give these destinations exactly these next hops.
    Replaced,
    /// The same, and remove every other destination.
    Overridden,
    /// Remove these destinations or, without O(config), all of them.
    Deleted,
    /// Only read the routes.
    Gathered,
}

#[derive(ModuleArgs)]
struct Route {
    /// The network, such as V(192.0.2.0/24).
    dest: Destination,
    #[arg(flatten)]
    hops: Hops,
}

#[derive(ModuleOutput)]
#[output(nested)]
struct Found {
    /// The network.
    dest: String,
    #[output(flatten)]
    hops: Hops,
}

#[derive(ModuleOutput, Default)]
pub struct Output {
    /// The commands that have changed the router or, in a dry run, would be sent.
    #[output(omit_none, returned = "unless O(state=gathered)")]
    commands: Option<Vec<String>>,
    /// The routes before the task, in the form of O(config).
    #[output(omit_none, returned = "unless O(state=gathered)")]
    before: Option<Vec<Found>>,
    /// The routes after the task.
    #[output(omit_none, returned = "unless O(state=gathered)")]
    after: Option<Vec<Found>>,
    /// The routes.
    #[output(omit_none, returned = "if O(state=gathered)")]
    gathered: Option<Vec<Found>>,
}

impl FrrStaticRoutes {
    fn check(&self) -> Result<()> {
        for Route { dest, hops } in self.config.iter().flatten() {
            let hops = hops_of(Some(hops));
            if self.state == State::Deleted && !hops.is_empty() {
                return Err(format!(
                    "{dest} is deleted whole; to remove one next hop, use `state: replaced`"
                )
                .into());
            }
            if self.state != State::Deleted && hops.is_empty() {
                return Err(format!("{dest} needs at least one of next_hops").into());
            }
            for hop in &hops {
                if hops
                    .iter()
                    .any(|other| other != hop && other.has_same_gateway(hop))
                {
                    return Err(
                        format!("{dest} has a next hop twice, or discards in two ways").into(),
                    );
                }
                if hop.discards() && hop.address.is_some() {
                    return Err(format!(
                        "{dest} has a next hop that discards, and has an address too"
                    )
                    .into());
                }
                if let Some(address) = hop.address
                    && address.is_ipv4() != dest.is_ipv4()
                {
                    return Err(
                        format!("{address} and {dest} are of different address families").into(),
                    );
                }
            }
        }
        Ok(())
    }
}

impl Module for FrrStaticRoutes {
    type Output = Output;

    fn run(self, ctx: &mut Context) -> Result<Output> {
        let mut router = Router::connect(ctx.connection()?)?;
        let before = router.table.clone();
        let (presence, policy) = match self.state {
            State::Merged | State::Replaced => (Presence::Present, Policy::new()),
            State::Overridden => (Presence::Present, Policy::new().purge(true)),
            State::Deleted => (
                Presence::Absent,
                Policy::new().purge_all(self.config.is_none()),
            ),
            State::Gathered => {
                return Ok(Output {
                    gathered: Some(listed(before)),
                    ..Output::default()
                });
            }
        };

        let mut items = Vec::new();
        for Route { dest, mut hops } in self.config.unwrap_or_default() {
            if router.unmanaged.contains(&dest) {
                return Err(format!(
                    "{dest} has a route with settings that this module does not know"
                )
                .into());
            }
            // `Policy::append` would keep a gateway's old distance beside its new one.
            if self.state == State::Merged
                && let (Some(wanted), Some(present)) = (&mut hops.next_hops, before.get(&dest))
            {
                wanted.extend(route::not_named_in(wanted, present));
            }
            items.push((dest, presence, hops));
        }
        ctx.reconcile_set(&mut router, items, policy, |outcomes| {
            report(before, &outcomes)
        })
    }
}

fn report(before: Table, outcomes: &[Outcome<Destination, Hops>]) -> Output {
    let mut commands = Commands::default();
    let mut after = before.clone();
    for outcome in outcomes {
        let destination = *outcome.key();
        let hops = hops_of(outcome.after());
        commands.change(&destination, &hops_of(outcome.before()), &hops);
        after.insert(destination, hops);
    }
    after.retain(|_, hops| !hops.is_empty());
    Output {
        commands: Some([commands.first, commands.second].concat()),
        before: Some(listed(before)),
        after: Some(listed(after)),
        gathered: None,
    }
}

fn listed(table: Table) -> Vec<Found> {
    let mut routes = Vec::new();
    for (destination, hops) in table {
        routes.push(Found {
            dest: destination.to_string(),
            hops: Hops {
                next_hops: Some(hops),
            },
        });
    }
    routes
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;
    use std::sync::{Arc, Mutex};

    use ansible_module_core::testing::{Task, json};
    use ansible_module_core::{Error, Value};

    /// A router that only ever gains lines, unless it has a `complaint`. It stops at every prompt.
    fn task(next_hop: Value, complaint: &'static str) -> Task<'static, super::FrrStaticRoutes> {
        let config = Arc::new(Mutex::new(String::new()));
        let watched = config.clone();
        let mut typed = VecDeque::new();
        Task::new(json!({"config": [{"dest": "192.0.2.0/24", "next_hops": [next_hop]}]}))
            .watch(move || watched.lock().unwrap().clone())
            .device(move |method, args, kwargs| match method {
                "get_config" => Ok(format!("{}end", config.lock().unwrap()).into()),
                "get" if kwargs.contains_key("sendonly") => {
                    typed.extend(args[0].as_str().unwrap().lines().map(str::to_owned));
                    Ok(Value::Null)
                }
                "get" => Ok("".into()),
                "receive" => {
                    let line = typed.pop_front().unwrap();
                    if line == "end" {
                        return Ok("end\nedge#".into());
                    }
                    if complaint.is_empty() {
                        *config.lock().unwrap() += &format!("{line}\n");
                    }
                    Ok(format!("{line}\n{complaint}\nedge(config)#").into())
                }
                _ => Err(Error::msg("Method not found")),
            })
    }

    #[test]
    fn a_route_is_added_once() {
        let result = task(json!({"interface": "eth0"}), "").assert_idempotent();
        assert_eq!(result["commands"], json!(["ip route 192.0.2.0/24 eth0 1"]));
    }

    #[test]
    fn a_complaint_fails_the_task() {
        let result = task(json!({"interface": "eth0"}), "% Too many next hops").run();
        assert_eq!(
            result.msg(),
            "the router refuses `ip route 192.0.2.0/24 eth0 1`: Too many next hops"
        );
        assert_eq!(result["commands"], json!([]));
    }

    #[test]
    fn no_value_becomes_a_second_command() {
        for name in ["eth0\nend", "eth0\rend", "eth0 tag 5", "eth?", "5", ""] {
            let result = task(json!({"interface": name}), "").run();
            assert!(
                result.failed() && result.msg().contains("starts with a letter"),
                "{result}"
            );
        }
    }
}
