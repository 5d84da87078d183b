// The plugin for OpenCode. It adds whichever parts this variant has, and leaves the user's own entries as they are.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const file = (name) => fileURLToPath(new URL(name, import.meta.url));

export const Rookery = async () => ({
  async config(config) {
    config.skills = { ...config.skills, paths: [...(config.skills?.paths ?? []), file("skills")] };
    if (!existsSync(file(".mcp.json"))) return;
    const { args } = JSON.parse(readFileSync(file(".mcp.json"), "utf8")).mcpServers.rookery;
    config.mcp = { rookery: { type: "local", command: [file("scripts/launch"), ...args] }, ...config.mcp };
    if (config.lsp === false) return;
    config.lsp = { rookery: { command: [file("scripts/launch"), "lsp"], extensions: [".sql"] }, ...config.lsp };
  },

  async "tool.execute.before"({ tool }, { args }) {
    if (tool !== "bash" || !existsSync(file("scripts/no-dump-pipe"))) return;
    const verdict = spawnSync(file("scripts/no-dump-pipe"), { input: JSON.stringify(args), encoding: "utf8" });
    if (verdict.status === 2) throw new Error(verdict.stderr);
  },
});
