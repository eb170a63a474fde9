"""The action plugin behind every module of the collection. It decides what a module is told, and what is shown."""

from __future__ import annotations

from . import compat, connections, hiding, marks, memory, relay, sealed, sessions
from .build import BUILD, require_whole
from .delivery import CannotStart, Delivery
from .host_variables import HostVariables
from .interfaces import Arguments, Result, Variables

SANDBOX_VARIABLE = "ansible_rust_sandbox"

compat.warm_up()


class Launcher(compat.Action):
    # Those in the results that it has read, if any of them must be hidden.
    returned_secrets: list[str] | None = None
    rust_name: str

    def run(self, tmp: None = None, task_vars: Variables | None = None) -> Result:
        super().run(tmp, task_vars)
        self.task_vars = task_vars or {}
        with compat.explaining_changes():
            self.variables = HostVariables(self.task, self.templar, self.task_vars)
            try:
                result = self._run_plugin()
            finally:
                self.remove_remote_folder()
        for deprecated in BUILD["deprecated_returns"].get(self.rust_name, []):
            marks.mark_deprecated(result, deprecated["path"], deprecated["notice"])
        if self.returned_secrets is not None:
            hiding.hide(result, self.task, self.variables.host_name)
        return result

    def add_settings(self, module: str, arguments: Arguments) -> None:
        super().add_settings(module, arguments)
        arguments.setdefault(hiding.ARGUMENT, hiding.argument(self.task))

    def read_result(self, output: Result) -> Result:
        result = super().read_result(output)
        secrets = hiding.take_secrets(result, output["stdout"])
        if secrets is not None:
            self.returned_secrets = [*(self.returned_secrets or []), *secrets]
        return result

    def _run_plugin(self) -> Result:
        return self.run_module(self.rust_name, self.task.args)

    def run_module(self, name: str, task_args: Arguments, is_trial: bool = False) -> Result:
        """A trial is the dry run of a twin that is compared with Python."""
        require_whole()
        if self.is_for_windows():
            raise CannotStart(f"{BUILD['collection']} runs on POSIX hosts only.")
        arguments = self._arguments(name, task_args, is_trial)
        delivery = Delivery(self, self.variables, name)
        if self.task.async_val:
            return delivery.start_job(arguments)

        # Python knows of no prediction.
        remembers = memory.applies(self.task) and not is_trial and self.variables.switch(memory.VARIABLE) is not False
        spelt = self.task.action if name == self.rust_name else name
        self.add_settings(spelt, arguments)
        if arguments.get("_ansible_socket"):
            with relay.serving(arguments["_ansible_socket"]) as socket:
                return self._run_and_wait(delivery, {**arguments, relay.ARGUMENT: socket}, remembers)
        return self._run_and_wait(delivery, arguments, remembers)

    def _arguments(self, name: str, task_args: Arguments, is_trial: bool) -> Arguments:
        arguments = dict(task_args)
        # These are the launcher's alone to give.
        arguments.pop(sessions.ARGUMENT, None)
        arguments.pop(memory.ARGUMENT, None)
        arguments.pop(relay.ARGUMENT, None)
        if BUILD["modules"][name]:
            from .controller_files import collect

            arguments["_ansible_controller_files"] = collect(self, BUILD["modules"][name], arguments)
        arguments["_ansible_rust_secrets"] = compat.secrets_in(task_args)
        arguments[hiding.ARGUMENT] = hiding.argument(self.task, is_trial)
        sandbox = self.variables.switch(SANDBOX_VARIABLE)
        if sandbox is None and is_trial:
            sandbox = True
        if sandbox is not None:
            arguments["_ansible_rust_sandbox"] = sandbox
        return arguments

    def _run_and_wait(self, delivery: Delivery, arguments: Arguments, remembers: bool) -> Result:
        if delivery.cache:
            shelves = sessions.shelves(self._owner) + (memory.shelves(self._owner) if remembers else [])
            result = sealed.run_with(shelves, lambda sent: delivery.run_from_cache(arguments | sent))
            if result is not None:
                return result
        # These arguments go to the host's disk, so they get no key for sessions or predictions.
        result = delivery.run_from_transfer(arguments)
        if remembers and result.get("changed"):
            memory.warn_of_transfer()
        return result

    def _owner(self) -> list[object]:
        """The host that runs the task, and the user that it runs as."""
        connection = self.connection
        address, port = self.address_in_play()
        address = connections.option(connection, "host") or connections.option(connection, "remote_addr") or address
        port = connections.option(connection, "port") or port
        become = [connection.become.name, self.get_become_option("become_user")] if connection.become else None
        return [self.variables.host_name, connection.transport, address, port, self.remote_user(), become]
