# The manifest for Hermes.
name: @NAME@
version: @VERSION@
description: "@DESCRIPTION@"
author: The Rookery authors
provides_hooks:
  - pre_tool_call
