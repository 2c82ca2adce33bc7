# Codex's own tools, as of 0.182.0, by the names that its hooks get. pack.go explains the keys.
# A namespace is joined to its tool's name with nothing between. The calls that a script in `exec` makes come one by one.
free: [update_plan, request_user_input, request_user_input_async, message_userrequest_user_input, tool_search, wait,
  list_agent_models, list_mcp_resources, list_mcp_resource_templates, clocksleep, clockcurr_time,
  goalscreate_goal, goalsget_goal, goalsupdate_goal,
  send_input, wait_agent, close_agent, resume_agent,
  multi_agent_v1send_input, multi_agent_v1wait_agent, multi_agent_v1close_agent, multi_agent_v1resume_agent,
  collaborationfollowup_task, collaborationinterrupt_agent, collaborationlist_agents, collaborationsend_message, collaborationwait_agent]
tools:
  Bash: {line: command}
  apply_patch: {patch: command}
  view_image: {is: host_read_files, path: path, harmless: [detail]}
  spawn_agent: &agent {is: host_start_agent, harmless: [message, task_name, agent_type, model, reasoning_effort, fork_context, fork_turns]}
  collaborationspawn_agent: *agent
