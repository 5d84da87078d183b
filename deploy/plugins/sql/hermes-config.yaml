# Merge this into ~/.hermes/config.yaml. Hermes takes a native plugin's servers from there.
mcp_servers:
  rookery:
    command: "${HOME}/.hermes/plugins/rookery-sql/scripts/launch"
    args: ["start-server", "--transport=stdio", "--functionGroups=db,sql"]
lsp:
  servers:
    rookery:
      command: ["~/.hermes/plugins/rookery-sql/scripts/launch", "lsp"]
      extensions: [".sql"]
      language_id: sql
