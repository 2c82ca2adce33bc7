# Cursor's own tools, as its SDK 1.7.0 gives them to preToolUse. pack.go explains the keys.
# WriteShellStdin is left out, since the hook is not told what is typed.
free: [ListMcpResources]
tools:
  Read: {is: host_read_files, path: file_path}
  ReadLints: {is: host_read_files, folder: file_path}
  Grep: {is: host_read_files, folder: file_path, filter: glob, harmless: [pattern, output_mode]}
  List: {is: host_list_files, folder: file_path, harmless: [ignore]}
  Write: {is: host_edit_files, path: file_path, change: [content]}
  Delete: {is: host_delete_files, path: file_path}
  # cursor.go reads the folder, which has two names.
  Shell: {line: command, harmless: [cwd, working_directory, timeout]}
  Fetch: {is: host_fetch_page, url: url}
  Task: {is: host_start_agent, harmless: [description, prompt, subagent_type, model, readonly, run_in_background]}
