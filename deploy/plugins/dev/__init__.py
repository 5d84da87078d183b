"""The plugin for Hermes: this variant's skills, and its hook if it has one."""

import json
import subprocess
from pathlib import Path

ROOT = Path(__file__).parent
HOOK = ROOT / "scripts" / "no-dump-pipe"


def stop_dump_pipe(tool_name, args, **_):
    if tool_name != "terminal" or not HOOK.exists():
        return None
    verdict = subprocess.run([HOOK], input=json.dumps(args), capture_output=True, text=True, timeout=10, check=False)
    return {"action": "block", "message": verdict.stderr} if verdict.returncode == 2 else None


def register(ctx):
    for skill in sorted(ROOT.glob("skills/*/SKILL.md")):
        ctx.register_skill(skill.parent.name, skill)
    ctx.register_hook("pre_tool_call", stop_dump_pipe)
