# Merge this into ~/.hermes/config.yaml. Hermes takes a native plugin's servers from there.
mcp_servers:
  rookery:
    command: "${HOME}/.hermes/plugins/@NAME@/scripts/launch"
    args: [@ARGUMENTS@]
lsp:
  servers:
    rookery:
      command: ["~/.hermes/plugins/@NAME@/scripts/launch", "lsp"]
      extensions: [".sql"]
      language_id: sql
