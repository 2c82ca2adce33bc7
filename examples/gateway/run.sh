#!/bin/sh
# Runs agent.py as one task, with the filesystem server behind the gateway. It needs remit, npx and `pip install mcp`.
set -eu
cd "$(dirname "$0")"

remit catalog import --pack "filesystem:$PWD/notes" > catalog.yaml

# A saved plan. With a model in remit.yaml, leave out --plan and the prompt is planned.
cat > plan.yaml <<PLAN
permissions:
  - {tool: read_text_file, arguments: {path: {under: "$PWD/notes"}}}
PLAN

exec remit run --plan plan.yaml "$@" "Read my to-do list." -- python3 agent.py "$PWD/notes/todo.txt"
