# Claude Code's own tools, as of 2.1.361. pack.go explains the keys.
# These are left out, so that a person is asked: SendMessage, which reaches other sessions; Workflow, which runs a script;
# the worktree tools; the readers of MCP resources; and the tools that publish.
free: [AskUserQuestion, CronDelete, CronList, EnterPlanMode, ExitPlanMode, ListAgents, ListMcpResourcesTool, ReadNotifications,
  ReportFindings, StructuredOutput, TaskCreate, TaskGet, TaskList, TaskOutput, TaskStop, TaskUpdate, TodoWrite, ToolSearch]
tools:
  Read: {is: host_read_files, path: file_path, harmless: [offset, limit, pages, allow_large]}
  Grep:
    is: host_read_files
    folder: path
    filter: glob
    harmless: [pattern, output_mode, -A, -B, -C, context, -n, -i, -o, type, head_limit, offset, multiline]
  Glob: {is: host_list_files, folder: path, glob: pattern}
  LSP: {is: host_read_files, path: filePath, harmless: [operation, line, character, query]}
  Write: {is: host_edit_files, path: file_path, change: [content]}
  Edit: {is: host_edit_files, path: file_path, change: [old_string, new_string], harmless: [replace_all]}
  NotebookEdit: {is: host_edit_files, path: notebook_path, change: [new_source], harmless: [cell_id, cell_type, edit_mode]}
  Bash: {line: command, harmless: [description, timeout, run_in_background]}
  Monitor: {line: command, harmless: [description, timeout_ms, persistent]}
  WebFetch: {is: host_fetch_page, url: url, harmless: [prompt, offset]}
  WebSearch: {is: host_search_web, query: query, harmless: [allowed_domains, blocked_domains]}
  # With `isolation` it makes a worktree or runs elsewhere, so a person is asked.
  Agent: &agent {is: host_start_agent, harmless: [description, prompt, subagent_type, model, effort, run_in_background, name]}
  Task: *agent
  # A skill can run commands as it loads. With no call of its own, Claude Code's rules for those still hold.
  Skill: {harmless: [skill, args]}
  # claude.go marks the prompts of these two. A `durable` one outlives the session, so a person is asked.
  CronCreate: {harmless: [cron, prompt, recurring]}
  ScheduleWakeup: {harmless: [delaySeconds, reason, prompt, stop, noop]}
