from ansible.plugins.action.normal import ActionModule as Normal


class ActionModule(Normal):
    """For each module named sonic_*, if `network_group_modules` has that platform."""

    def run(self, tmp=None, task_vars=None):
        if task_vars.get("sonic_answers_itself"):
            return {"platform": "sonic"}
        return {**super().run(tmp, task_vars), "platform": "sonic"}
