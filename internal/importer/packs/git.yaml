# The Model Context Protocol project's git server. It has no tool that pushes or pulls.
upstream:
  # From GitPython 3.3 on, it needs a newer git than Debian 12 has.
  command: [uvx, --with, "gitpython<3.3", mcp-server-git@2026.10.19]
  # Git would otherwise expand a name such as .en? into files that Remit has not checked.
  env: [GIT_LITERAL_PATHSPECS=1, SSL_CERT_FILE]
  shared: true # It keeps nothing between calls but the repository.
programs: [mcp-server-git, mcp_server_git, mcp/git]
takes: {what: folder, flags: [--repository, -r], optional: true}
audience: user
content: [branch_type, contains, not_contains]
arguments:
  repo_path: {role: target, kind: path, below: nothing}
  branch_name: &branch {role: target, kind: branch, within: [repo_path]}
  base_branch: {<<: *branch, usual: [main, master], optional: true}
  revision: &revision {role: target, kind: revision, within: [repo_path], usual: [HEAD, HEAD~1, main, master]}
  target: *revision
drafted: [context_lines, end_timestamp, max_count, message, start_timestamp]
shared:
  - &names {audience: public, sends_text: false}
  # A diff or a revision such as HEAD:.env can show any file that git tracks.
  - &everyFile {repo_path: {role: target, kind: path, below: tracked}}
tools:
  read:
    git_status: {<<: *names, description: "Show the current branch, and which files are changed, staged or untracked."}
    git_branch:
      <<: *names
      description: List the branches of a repository. The branch_type is local, remote or all.
      # A branch's name can hold no white space, so it cannot forge a line.
      yields: {branch: {pattern: '^[*+ ] (\S+)$', by: [$]}}
    git_log:
      description: List the latest commits, with their authors and messages.
      # A message can forge this line, but only to name another object of the same repository.
      yields: {revision: {pattern: "^Commit: ([0-9a-f]{40,64})$"}}
    git_diff_unstaged: {description: Show the changes that are not staged., arguments: *everyFile}
    git_diff_staged: {description: Show the changes that are staged., arguments: *everyFile}
    git_diff: {description: Show how the working tree differs from a branch or a commit., arguments: *everyFile}
    git_show: {description: "Show a commit and its changes, or a file as REVISION:PATH.", arguments: *everyFile}
  write:
    git_add:
      description: Stage files or folders for the next commit. Give plain paths, not patterns.
      needs: [git_status]
      arguments: {files: {role: target, kind: path, below: all, relative_to: repo_path}}
    git_commit:
      description: Commit what is staged.
      needs: [git_add, git_status]
      yields: {revision: {pattern: "^Changes committed successfully with hash ([0-9a-f]{40,64})$"}}
    git_reset: Unstage everything. The files keep their changes.
    git_create_branch:
      description: Create a branch, without switching to it.
      needs: [git_checkout]
      arguments: {branch_name: {<<: *branch, creates: true}}
    git_checkout: Switch to a branch.
service: git
phrases:
  git_status: show the status of {repo_path}
  git_branch: list the branches of {repo_path}
  git_log: list the commits of {repo_path}
  git_diff_unstaged: show the unstaged changes in {repo_path}
  git_diff_staged: show the staged changes in {repo_path}
  git_diff: show the differences in {repo_path}
  git_show: show a commit or a file of {repo_path}
  git_add: stage {files} in {repo_path}
  git_commit: commit what is staged in {repo_path}
  git_reset: unstage everything in {repo_path}
  git_create_branch: create {the branch_name} in {repo_path}
  git_checkout: switch to {the branch_name} in {repo_path}
