// Pi has no MCP client, so this starts Rookery and registers each of its tools.
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const file = (name) => fileURLToPath(new URL(`../${name}`, import.meta.url));

/** One gateway on stdio. Once it has ended, every request fails with the end of its log. */
function connect(folder, onToolsChanged) {
  const { args } = JSON.parse(readFileSync(file(".mcp.json"), "utf8")).mcpServers.rookery;
  const child = spawn(file("scripts/launch"), args, { cwd: folder });
  const waiting = new Map();
  let lastId = 0;
  let log = "";
  let ended;

  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const end = (cause) => {
    ended ??= new Error(`Rookery has ended (${cause}); /reload starts it again.\n${log}`);
    waiting.forEach(({ reject }) => reject(ended));
  };
  child.on("error", end).on("close", (code) => end(`exit code ${code}`));
  child.stdin.on("error", () => {}); // "close" follows, with the cause.
  child.stderr.on("data", (text) => (log = (log + text).slice(-2000)));
  // Not with readline, which also ends a line at U+2028 in a value.
  let partial = "";
  child.stdout.setEncoding("utf8").on("data", (text) => {
    const lines = text.split("\n");
    lines[0] = partial + lines[0];
    partial = lines.pop();
    try {
      lines.forEach(receive);
    } catch {
      end("it wrote something other than MCP");
    }
  });

  function receive(line) {
    const { id, method, result, error } = JSON.parse(line);
    if (method === "notifications/tools/list_changed") onToolsChanged();
    else if (error) waiting.get(id)?.reject(new Error(error.message));
    else if (result) waiting.get(id)?.resolve(result);
  }

  function request(method, params, signal) {
    const id = ++lastId;
    const cancel = () => {
      send({ method: "notifications/cancelled", params: { requestId: id } });
      waiting.get(id).reject(new Error("Cancelled. A write may have taken effect."));
    };
    return new Promise((resolve, reject) => {
      if (ended) throw ended;
      signal?.throwIfAborted();
      waiting.set(id, { resolve, reject });
      signal?.addEventListener("abort", cancel);
      send({ id, method, params });
    }).finally(() => {
      waiting.delete(id);
      signal?.removeEventListener("abort", cancel);
    });
  }
  return { send, request, close: () => child.stdin.end() };
}

export default function (pi) {
  let gateway;

  async function registerTools() {
    for (const { name, description, inputSchema } of (await gateway.request("tools/list", {})).tools) {
      pi.registerTool({
        name,
        label: name,
        description,
        parameters: inputSchema,
        async execute(_id, values, signal) {
          const { content, isError } = await gateway.request("tools/call", { name, arguments: values }, signal);
          if (isError) throw new Error(content.map(({ text }) => text).join("\n"));
          return { content, details: {} };
        },
      });
    }
  }

  pi.on("session_start", async (_event, context) => {
    gateway?.close();
    gateway = connect(context.cwd, () => registerTools().catch((e) => context.ui.notify(e.message, "error")));
    await gateway.request("initialize", {
      protocolVersion: "2025-11-25",
      capabilities: {},
      clientInfo: { name: "pi", version: "0.1.0" },
    });
    gateway.send({ method: "notifications/initialized" });
    await registerTools();
  });
  pi.on("session_shutdown", async () => gateway?.close());
}
