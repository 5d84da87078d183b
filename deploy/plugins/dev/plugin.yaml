# The manifest for Hermes.
name: rookery-dev
version: 0.1.0
description: "Query, sandbox, release, move and migrate databases: all of Rookery's tools and skills."
author: The Rookery authors
provides_hooks:
  - pre_tool_call
