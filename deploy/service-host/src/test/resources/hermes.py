"""Calls the plugin in the given folder as Hermes does."""

import importlib.util
import sys
from types import SimpleNamespace

spec = importlib.util.spec_from_file_location("plugin", sys.argv[1] + "/__init__.py")
plugin = importlib.util.module_from_spec(spec)
spec.loader.exec_module(plugin)

skills, hooks = {}, {}
plugin.register(SimpleNamespace(register_skill=skills.__setitem__, register_hook=hooks.__setitem__))

assert "name: move-data" in skills["move-data"].read_text()
hook = hooks["pre_tool_call"]
assert hook(tool_name="terminal", args={"command": "mysqldump a | mysql b"}, task_id="1")["action"] == "block"
assert hook(tool_name="terminal", args={"command": "ls"}, task_id="1") is None
