# Merge this into ~/.hermes/config.yaml. Hermes takes a native plugin's servers from there.
mcp_servers:
  rookery:
    command: "${HOME}/.hermes/plugins/rookery-dev/scripts/launch"
    args: ["start-server", "--transport=stdio"]
lsp:
  servers:
    rookery:
      command: ["~/.hermes/plugins/rookery-dev/scripts/launch", "lsp"]
      extensions: [".sql"]
      language_id: sql
