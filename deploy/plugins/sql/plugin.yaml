# The manifest for Hermes.
name: rookery-sql
version: 0.1.0
description: "Write, check and run SQL: Rookery's db and sql tools, with skills for MariaDB's dialect."
author: The Rookery authors
provides_hooks:
  - pre_tool_call
