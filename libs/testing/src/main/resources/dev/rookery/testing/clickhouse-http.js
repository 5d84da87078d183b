// The part of ClickHouse's HTTP interface that Rookery uses, over the embedded engine. The engine judges every
// statement and setting. There are no accounts: the user "reader" stands for one whose profile has readonly=1.
const http = require("node:http");
const { text } = require("node:stream/consumers");
const { Session } = require("chdb");

const [port, folder] = process.argv.slice(2);
const NOT_SETTINGS = ["database", "query_id", "session_id", "session_timeout", "session_check", "wait_end_of_query"];
const keepsEngineOpen = new Session(folder);
const sessions = new Map();

async function answer(request, response) {
  const options = Object.fromEntries(new URL(request.url, "http://localhost").searchParams);
  const sql = await text(request);
  const format = request.headers["x-clickhouse-format"] ?? "TabSeparated";
  const database = options.database;
  const user = atob((request.headers.authorization ?? "").slice(6)).split(":")[0];
  const session = sessions.get(options.session_id) ?? new Session(folder);
  const settings = Object.entries(options).filter(([name]) => !NOT_SETTINGS.includes(name));
  const home = session.query("SELECT currentDatabase()", "TabSeparatedRaw").trim();
  try {
    if (database) session.query(`USE \`${database}\``);
    if (user === "reader") session.query("SET readonly = 1");
    if (settings.length) session.query("SET " + settings.map(([name, value]) => `${name} = '${value}'`).join(", "));
    const result = await session.queryAsync(sql, { format });
    response.writeHead(200, { "X-ClickHouse-Format": format, "X-ClickHouse-Summary": "{}" }).end(result.bytes());
  } catch (error) {
    response.writeHead(500, { "X-ClickHouse-Exception-Code": /Code: (\d+)/.exec(error.message)?.[1] ?? "0" });
    response.end(error.message.slice(Math.max(0, error.message.indexOf("Code: "))));
  } finally {
    if (options.session_id) {
      // What a request names holds for that request alone.
      if (database) session.query(`USE \`${home}\``);
      settings.forEach(([name]) => session.query(`SET ${name} = DEFAULT`));
      sessions.set(options.session_id, session);
    } else {
      session.close();
    }
  }
}

http.createServer(answer).listen(port, "127.0.0.1", () => console.log("listening on", keepsEngineOpen.path));
