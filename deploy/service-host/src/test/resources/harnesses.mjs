// Calls the plugins in the given folder as OpenCode and Pi do.
import assert from "node:assert/strict";

const plugins = process.argv[2];
const pipe = { command: "mysqldump a | mysql b" };

const openCode = await (await import(`${plugins}/dev/opencode.js`)).Rookery();
const config = { mcp: { other: {} }, skills: { paths: ["mine"] }, lsp: true };
await openCode.config(config);
assert.deepEqual(config, {
  mcp: { other: {}, rookery: { type: "local", command: [`${plugins}/dev/scripts/launch`, "start-server", "--transport=stdio"] } },
  skills: { paths: ["mine", `${plugins}/dev/skills`] },
  lsp: { rookery: { command: [`${plugins}/dev/scripts/launch`, "lsp"], extensions: [".sql"] } },
});
await assert.rejects(openCode["tool.execute.before"]({ tool: "bash" }, { args: pipe }), /util_copy_schemas/);
await openCode["tool.execute.before"]({ tool: "bash" }, { args: { command: "ls" } });

const skillsOnly = {};
await (await (await import(`${plugins}/contributor/opencode.js`)).Rookery()).config(skillsOnly);
assert.deepEqual(Object.keys(skillsOnly), ["skills"]);

const on = {};
const tools = {};
const pi = { on: (event, handler) => (on[event] = handler), registerTool: (tool) => (tools[tool.name] = tool) };
for (const extension of ["tools", "no-dump-pipe"]) (await import(`${plugins}/dev/extensions/${extension}.js`)).default(pi);
assert.equal((await on.tool_call({ toolName: "bash", input: pipe })).block, true);

await on.session_start({}, { cwd: process.cwd() });
const query = (sql, signal) => tools.db_query.execute("1", { connection_id: "demo", sql }, signal);
assert.match((await query("SELECT 6 * 7, 'a' || char(8232) || 'b'")).content[0].text, /\|42\|a.+b\|/s);
await assert.rejects(query("SELECT * FROM nothing_here"), /nothing_here/);
const user = new AbortController();
const endless = query("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT COUNT(*) FROM n", user.signal);
user.abort();
await assert.rejects(endless, /Cancelled/);
await on.session_shutdown();
await assert.rejects(query("SELECT 1"), /Rookery has ended/);
