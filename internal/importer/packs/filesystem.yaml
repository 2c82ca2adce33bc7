# The Model Context Protocol project's filesystem server.
upstream: {command: [npx, -y, "@modelcontextprotocol/server-filesystem@2026.8.31"], shared: true}
programs: ["@modelcontextprotocol/server-filesystem", mcp-server-filesystem, mcp/filesystem]
takes: {what: folder}
audience: user
content: [edits]
drafted: [content, excludePatterns, head, path, paths, pattern, sortBy, tail]
shared:
  - &names {audience: public, sends_text: false}
  - &new {role: target, kind: path, creates: true}
# Nothing is yielded: the answers are text, in which a file's name can forge a line.
tools:
  read:
    read_file: Read a text file. The older name of read_text_file.
    read_text_file: Read a text file, whole or just its first or last lines.
    read_media_file: Read an image or a sound file.
    read_multiple_files: Read several text files at once.
    list_directory: {<<: *names, description: List what a folder holds.}
    list_directory_with_sizes: {<<: *names, description: "List what a folder holds, with sizes."}
    directory_tree:
      <<: *names
      description: Show a folder and everything below it as a tree.
      arguments: &everyLevel {path: {role: target, kind: path, below: names}}
    search_files:
      <<: *names
      description: Find the files below a folder whose paths match a glob.
      arguments: *everyLevel
    get_file_info: {<<: *names, description: "Show the size, times and permissions of a file or folder."}
    list_allowed_directories: {<<: *names, description: List the folders that the server can reach.}
  write:
    create_directory:
      description: Create a folder, with any missing parents.
      arguments: {path: {<<: *new, below: nothing}}
  destructive:
    write_file:
      description: Write a file, replacing it if it exists. Its folder must exist.
      needs: [create_directory]
      arguments: {path: *new}
    edit_file:
      description: Replace pieces of text in a file.
      needs: [read_text_file]
      effect_by: {dryRun: {"true": read}}
      arguments: {dryRun: {role: option, usual: [false]}}
    move_file:
      description: Move or rename a file or folder. The destination must not exist, and its folder must.
      needs: [create_directory]
      arguments: {source: {role: target, kind: path}, destination: *new}
service: your files
phrases:
  read_file: read {path}
  read_text_file: read {path}
  read_media_file: read {path}
  read_multiple_files: read {paths}
  list_directory: list {path}
  list_directory_with_sizes: list {path}
  directory_tree: list all below {path}
  search_files: find files by name below {path}
  get_file_info: show the size, times and permissions of {path}
  create_directory: create a folder at {path}
  write_file: write or replace {path}
  edit_file: edit {path}
  move_file: move {source} to {destination}
