# The manifest for Hermes.
name: rookery-contributor
version: 0.1.0
description: "Skills for working on Rookery's own source."
author: The Rookery authors
provides_hooks:
  - pre_tool_call
