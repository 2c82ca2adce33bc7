# What a coding agent's own tools do, whatever its host calls them.
prefix: host_
audience: user
tools:
  - name: read_files
    description: Read or search files on this machine. The workspace may always be read, so only a place outside it needs a step.
    phrase: Read {paths}
    effect: read
    input_schema: &paths {type: object, required: [paths], properties: {paths: &list {type: array, items: {type: string}, minItems: 1}}}
    arguments:
      paths: {role: target, kind: path, below: all}
  - name: list_files
    description: List folders, and find files by name.
    phrase: List the files in {paths}
    effect: read
    audience: public
    sends_text: false
    input_schema: *paths
    arguments:
      paths: {role: target, kind: path, below: names}
  - name: edit_files
    description: >-
      Create, change or move files. A request to fix, build, write or change something needs it, and so does one to go on with
      such work. Bind it under the workspace, unless the request keeps the changes to some files or names another place.
    phrase: Create or change {paths}
    effect: write
    input_schema:
      type: object
      required: [paths]
      properties: {paths: *list, change: &text {type: string}}
    arguments:
      paths: {role: target, kind: path, below: all}
      change: {role: content}
  - name: delete_files
    description: Delete files or folders, or discard their changes.
    phrase: Delete or discard changes to {paths}
    effect: destructive
    input_schema: *paths
    arguments:
      paths: {role: target, kind: path, below: all}
  - name: read_history
    description: Show a git repository's status, log and differences.
    phrase: Read the git history and changes of {repository}
    effect: read
    input_schema: &repository {type: object, required: [repository], properties: {repository: *text}}
    arguments:
      repository: {role: target, kind: path, below: tracked}
  - name: stage_files
    description: Stage or unstage files for a git commit.
    phrase: Stage or unstage {paths}
    effect: write
    input_schema: *paths
    arguments:
      paths: {role: target, kind: path, below: all}
  - name: commit_changes
    description: Commit what is staged in a git repository.
    phrase: Commit what is staged in {repository}
    effect: write
    needs: [stage_files]
    input_schema: *repository
    arguments: &inRepository
      repository: {role: target, kind: path, below: nothing}
  - name: switch_branch
    description: Create a git branch, or switch to one.
    phrase: Create or switch a branch in {repository}
    effect: write
    input_schema: *repository
    arguments: *inRepository
  - name: push_commits
    description: Push a git repository's commits to a remote. With no branch, it pushes the current one.
    phrase: ["Push {the branch} of {repository} to {remote}", "Push the commits of {repository} to {remote}", "Push the commits of {repository}"]
    effect: write
    effect_by: {force: {"true": destructive}}
    audience: others
    input_schema:
      type: object
      required: [repository]
      properties: {repository: *text, remote: *text, branch: *text, force: {type: boolean}}
    arguments:
      repository: {role: target, kind: path, below: nothing}
      remote: {role: target, kind: remote, usual: [origin], optional: true}
      branch: {role: target, kind: branch, optional: true}
      force: {role: option, usual: [false]}
  - name: fetch_page
    description: Fetch a web page.
    phrase: Fetch {url}
    effect: fetch
    audience: public
    input_schema: {type: object, required: [url], properties: {url: *text}}
    arguments:
      url: {role: target, kind: url}
  - name: search_web
    description: Search the web.
    phrase: Search the web
    effect: read
    audience: public
    input_schema: {type: object, required: [query], properties: {query: *text}}
    arguments:
      query: {role: content, search: none}
  - name: send_request
    description: Send data to a URL, as curl does.
    phrase: Send data to {url}
    effect: write
    audience: others
    input_schema: {type: object, required: [url], properties: {url: *text, line: *text}}
    arguments:
      url: {role: target, kind: url}
      line: {role: content}
  - name: run_commands
    description: Run shell commands, such as tests or a build. Only a command that the request spells out can be planned.
    phrase: Run {commands} in {folder}
    effect: destructive
    audience: others
    input_schema:
      type: object
      required: [commands, folder]
      properties: {commands: *list, folder: *text, line: *text}
    arguments:
      commands: {role: target, kind: command}
      folder: {role: target, kind: path, below: nothing}
      line: {role: content}
  - name: start_agent
    description: Start a sub-agent, whose calls are checked as the agent's own are.
    phrase: Start a sub-agent
    effect: read
    audience: public
    sends_text: false
  - name: use_tool
    description: Use a tool that no catalog describes.
    phrase: Use {the tool}
    effect: destructive
    audience: others
    input_schema: {type: object, required: [tool], properties: {tool: *text, input: *text}}
    arguments:
      tool: {role: target, kind: tool}
      input: {role: content}
