# Gemini CLI's own tools, as of 0.72.0. pack.go explains the keys.
free: [activate_skill, ask_user, complete_task, enter_plan_mode, exit_plan_mode, get_internal_docs, list_background_processes,
  list_mcp_resources, read_background_output, tracker_add_dependency, tracker_create_task, tracker_get_task, tracker_list_tasks,
  tracker_update_task, tracker_visualize, update_topic, write_todos]
tools:
  read_file: {is: host_read_files, path: file_path, harmless: [start_line, end_line]}
  read_many_files: {is: host_read_files, glob: include, harmless: [exclude, recursive, useDefaultExcludes, file_filtering_options]}
  grep_search:
    is: host_read_files
    folder: dir_path
    filter: include_pattern
    harmless: [pattern, exclude_pattern, names_only, max_matches_per_file, total_max_matches, case_sensitive, fixed_strings,
      context, before, after, no_ignore]
  list_directory: {is: host_list_files, folder: dir_path, harmless: [ignore, file_filtering_options]}
  glob: {is: host_list_files, folder: dir_path, glob: pattern, harmless: [case_sensitive, respect_git_ignore, respect_gemini_ignore]}
  write_file: {is: host_edit_files, path: file_path, change: [content]}
  replace: {is: host_edit_files, path: file_path, change: [old_string, new_string], harmless: [instruction, allow_multiple]}
  run_shell_command: {line: command, folder: dir_path, harmless: [description, is_background, delay_ms]}
  web_fetch: {is: host_fetch_page, links: prompt}
  google_web_search: {is: host_search_web, query: query}
  invoke_agent: {is: host_start_agent, harmless: [agent_name, prompt]}
