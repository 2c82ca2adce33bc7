# The Model Context Protocol project's filesystem server.
upstream: {command: [npx, -y, "@modelcontextprotocol/server-filesystem@2026.8.31"], shared: true}
folder: true
content: [edits, dryRun]
tools:
  read:
    read_file: Read a text file. The older name of read_text_file.
    read_text_file: Read a text file, whole or just its first or last lines.
    read_media_file: Read an image or a sound file.
    read_multiple_files: Read several text files at once.
    list_directory: List what a folder holds.
    list_directory_with_sizes: List what a folder holds, with sizes.
    directory_tree:
      description: Show a folder and everything below it as a tree.
      arguments: &everyLevel {path: {role: target, kind: path, below: names}}
    search_files:
      description: Find the files below a folder whose paths match a glob.
      arguments: *everyLevel
    get_file_info: Show the size, times and permissions of a file or folder.
    list_allowed_directories: List the folders that the server can reach.
  write:
    create_directory:
      description: Create a folder, with any missing parents.
      arguments: {path: {role: target, kind: path, below: nothing}}
  # Nothing is yielded: the answers are text, in which a file's name can forge a line.
  destructive:
    write_file: Write a file, replacing it if it exists.
    edit_file: Replace pieces of text in a file.
    move_file: Move or rename a file or folder.
