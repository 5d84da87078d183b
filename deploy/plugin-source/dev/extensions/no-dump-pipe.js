// The hook, for Pi.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const hook = fileURLToPath(new URL("../scripts/no-dump-pipe", import.meta.url));

export default function (pi) {
  pi.on("tool_call", async ({ toolName, input }) => {
    if (toolName !== "bash") return undefined;
    const verdict = spawnSync(hook, { input: JSON.stringify(input), encoding: "utf8" });
    return verdict.status === 2 ? { block: true, reason: verdict.stderr } : undefined;
  });
}
