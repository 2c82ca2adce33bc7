# GitHub's own server, with all of its toolsets. Its paths are in repositories, and its calls do not depend on earlier ones.
upstream: {url: "https://api.githubcopilot.com/mcp/x/all", token_env: GITHUB_TOKEN, shared: true}
hosts: [api.githubcopilot.com]
programs: [github-mcp-server, ghcr.io/github/github-mcp-server]
content: [tree_sha, confidence, is_suggestion, side, startSide, subjectType, reaction, state_reason, expectedHeadSha, commitID,
  after_id, before_id, secret_type, affects, cwes, modified, published, updated, tool_name, field_names, field_name,
  iteration_duration, iterations, layout, visible_fields, visible_field_names, updated_field, issue_type, issue_fields, autoInit]
arguments:
  org: &owner {role: target, kind: owner}
  organization: *owner
  item_owner: *owner
  item_repo: {role: target, kind: repo, within: [item_owner]}
  issue_number: &issue {role: target, kind: issue, within: [owner, repo]}
  duplicate_of: {<<: *issue, optional: true}
  parent_issue_number: {<<: *issue, optional: true}
  sub_issue_id: {role: target, kind: issue_id} # The global id, not the number.
  pullNumber: {role: target, kind: pull_request, within: [owner, repo]}
  branch: &branch {role: target, kind: branch, within: [owner, repo]}
  base_ref: &origin {<<: *branch, usual: [main, master], optional: true}
  from_branch: *origin
  resource_id: {role: target, kind: resource, within: [owner, repo]}
  labels: {role: target, kind: label, within: [owner, repo], optional: true}
  milestone: {role: target, kind: milestone, within: [owner, repo], optional: true}
  maintainer_can_modify: {role: option, usual: [true, false]}
  view_id: {role: target, kind: view, optional: true}
  inputs: {role: target} # What a workflow is run with.
drafted: [action, affiliation, after, alertNumber, allow_symlink_write, assignees, author, base, before, body, category, color, commentId,
  commentNodeID, comment_id, commit_message, commit_title, confidence_threshold, content, custom_instructions, cveId, description, detail,
  direction, discussionNumber, draft, ecosystem, end_line, event, failed_only, field_filters, field_id, fields, "files[*].content",
  "files[*].path", filter, findingNumber, ghsaId, gist_id, head, includeReplies, isWithdrawn, item_id, item_type, "items[*].issue_number",
  "items[*].item_id", "items[*].item_owner", "items[*].item_repo", "items[*].node_id", job_id, lastReadAt, line, merge_method, message,
  method, minimal_output, new_name, notificationID, order, orderBy, owner, owner_type, page, path, path_filter, perPage, per_page, private,
  project_number, public, query, rationale, recursive, ref, related_issue_number, related_owner, related_repo, replace_parent, repo,
  resolution, return_content, reviewers, run_id, severity, sha, since, sort, startLine, start_date, start_line, state, status,
  status_update_id, tag, tail_lines, target_date, team_slug, threadID, title, type, until, user, username, workflow_jobs_filter,
  workflow_runs_filter]
# Its paths are those of a repository, wherever the server runs.
kinds:
  path: {root: /, local: false}
  owner: &anyCase {case: insensitive}
  repo: *anyCase
  user: *anyCase
  team: *anyCase
  label: *anyCase
shared:
  - &names {audience: public, sends_text: false}
  # Anyone can write a title, so `where` reads only what GitHub or the maintainers set.
  - &numbers {issue: {path: "$.issues[*].number", by: [$.state, $.labels, $.user.login]}}
  - &inFile {path: {role: target, kind: path, within: [owner, repo]}, sha: {role: content}}
  - &onLine {path: {role: content}}
  - &emoji {content: {role: content}}
tools:
  read:
    get_me: {<<: *names, description: Show the signed-in GitHub user., yields: {user: $.login, owner: $.login}}
    get_teams: List the teams that a user is in.
    get_team_members: {description: List the members of a team., yields: {user: {path: "$[*]", by: [$]}}}
    search_users: {<<: *names, description: Search for GitHub users.}
    search_orgs: {<<: *names, description: Search for organizations.}
    search_repositories: Search for repositories.
    search_code: Search the code of all visible repositories.
    search_commits: Search the commits of all visible repositories.
    search_issues: Search for issues.
    search_pull_requests: Search for pull requests.
    list_starred_repositories: List the repositories that a user has starred.
    list_repository_collaborators: List who has access to a repository.
    get_file_contents: Read a file or list a folder in a repository.
    get_file_blame: Show who last changed each line of a file.
    get_repository_tree: List the files of a repository.
    list_branches: {<<: *names, description: List the branches of a repository., yields: {branch: {path: "$[*].name", by: [$.name]}}}
    list_commits: {description: List the commits of a branch., arguments: {path: {role: content}}, yields: {sha: "$[*].sha"}}
    get_commit: Read one commit and its changes.
    list_tags: {<<: *names, description: List the tags of a repository.}
    get_tag: Read one tag.
    list_releases: List the releases of a repository.
    get_latest_release: Read the newest release of a repository.
    get_release_by_tag: Read the release that has a tag.
    list_issues: {description: List the issues of a repository., arguments: {labels: {role: content}}, yields: *numbers}
    issue_read: Read an issue, or its comments, labels, parent or sub-issues.
    issue_dependency_read: List what an issue blocks or is blocked by.
    find_duplicate: Find issues that look like a given one.
    list_issue_types: {<<: *names, description: List the types that an issue can have.}
    list_issue_fields: List the custom fields of issues.
    list_label: {<<: *names, description: List the labels of a repository.}
    get_label: {description: Read one label., arguments: {name: &label {role: target, kind: label, within: [owner, repo]}}}
    list_pull_requests:
      description: List the pull requests of a repository.
      arguments: {base: {role: content}, head: {role: content}}
      yields: {pull_request: {path: "$[*].number", by: [$.state, $.labels, $.user.login, $.base.ref]}}
    pull_request_read: Read a pull request, or its diff, files, commits, checks, reviews or comments.
    list_discussions: {description: List discussions., yields: {discussion: "$.discussions[*].number"}}
    list_discussion_categories: {<<: *names, description: List the categories of discussions.}
    get_discussion: Read a discussion.
    get_discussion_comments: Read the comments on a discussion.
    list_gists: {description: List a user's gists., yields: {gist: "$[*].id"}}
    get_gist: Read a gist.
    list_notifications: {description: List the user's notifications., yields: {notification: {path: "$[*].id", by: [$.reason, $.repository.full_name, $.subject.type]}}}
    get_notification_details: Read one notification.
    actions_list: {description: "List workflows, or their runs, jobs or artifacts.", yields: {run: {path: "$.workflow_runs[*].id", by: [$.status, $.conclusion]}}}
    actions_get: Read a workflow, or one of its runs, jobs or artifacts.
    get_job_logs: Read the logs of a workflow's job.
    projects_list: List projects, or a project's items, fields, views or status updates.
    projects_get: Read a project, or one of its items, fields, views or status updates.
    list_code_scanning_alerts: {sensitive: true, description: List the code scanning alerts of a repository.}
    get_code_scanning_alert: {sensitive: true, description: Read one code scanning alert.}
    get_code_quality_finding: Read one code quality finding.
    list_dependabot_alerts: {sensitive: true, description: List the alerts about a repository's dependencies.}
    get_dependabot_alert: {sensitive: true, description: Read one alert about a dependency.}
    list_secret_scanning_alerts: {sensitive: true, description: List the secrets that were found in a repository.}
    get_secret_scanning_alert: {sensitive: true, description: Read one alert about a leaked secret.}
    list_global_security_advisories: {<<: *names, description: List public security advisories.}
    get_global_security_advisory: {<<: *names, description: Read one public security advisory.}
    list_org_repository_security_advisories: {sensitive: true, description: List the security advisories of an organization's repositories.}
    list_repository_security_advisories: {sensitive: true, description: List the security advisories of a repository.}
    list_copilot_spaces: List the user's Copilot Spaces.
    get_copilot_space: {description: Read a Copilot Space., arguments: {name: {role: target, kind: space}}}
    github_support_docs_search: {<<: *names, description: Search GitHub's own manual.}
    ui_get: List the labels, assignees, milestones, branches or reviewers that a form can offer.
  write:
    create_issue: Open an issue.
    issue_write: {description: Open an issue or change one., arguments: {type: {role: content}, issue_number: {<<: *issue, optional: true}}}
    add_issue_comment:
      description: Comment on an issue or a pull request.
      arguments: {comment_id: {role: target, kind: comment, within: [owner, repo], optional: true}}
    add_issue_reaction: {description: React with an emoji to an issue., arguments: *emoji}
    add_issue_comment_reaction: {description: React with an emoji to a comment on an issue., arguments: *emoji}
    update_issue_title: Change an issue's title.
    update_issue_body: Change an issue's text.
    update_issue_state: Close or reopen an issue.
    update_issue_assignees: Set who an issue is assigned to.
    update_issue_labels: Set an issue's labels.
    update_issue_milestone: Set an issue's milestone.
    update_issue_type: Set an issue's type.
    set_issue_fields: {description: Set an issue's custom fields., arguments: {fields: {role: content}}}
    add_sub_issue: Put one issue under another.
    reprioritize_sub_issue: Reorder an issue's sub-issues.
    sub_issue_write: {description: "Add, remove or reorder a sub-issue.", arguments: {method: {role: option}}, effect_by: {method: {remove: destructive}}}
    issue_dependency_write: Say that one issue blocks another, or no longer does.
    assign_copilot_to_issue: Have Copilot work on an issue.
    assign_copilot_to_issue_with_intent: Have Copilot work on an issue, or suggest that, with a reason.
    create_pull_request_with_copilot:
      description: Have Copilot work on a task and open a pull request.
      arguments: {problem_statement: {role: content}}
    label_write: {description: "Create, change or delete a label.", arguments: {name: *label}}
    create_pull_request:
      description: Open a pull request.
      arguments: {draft: {role: option, usual: [true, false]}}
    update_pull_request:
      description: Change a pull request's title, text, state, base or reviewers.
      arguments: {base: {<<: *branch, optional: true}}
    update_pull_request_title: Change a pull request's title.
    update_pull_request_body: Change a pull request's text.
    update_pull_request_state: Close or reopen a pull request.
    update_pull_request_draft_state: Mark a pull request as a draft or as ready.
    update_pull_request_branch: Bring a pull request's branch up to date with its base.
    request_pull_request_reviewers: Ask people to review a pull request.
    request_copilot_review: Ask Copilot to review a pull request.
    create_pull_request_review: Review a pull request, with approval, a request for changes or a comment.
    submit_pending_pull_request_review: Submit the review that is being written.
    pull_request_review_write:
      description: Start, submit or delete a review, or resolve one of its threads.
      arguments: {threadId: {role: target, kind: thread, optional: true}}
    add_comment_to_pending_review: {description: Add a comment on a line to the review that is being written., arguments: *onLine, needs: [pull_request_review_write]}
    add_pull_request_review_comment: {description: Comment on a line of a pull request., arguments: *onLine}
    add_reply_to_pull_request_comment: Reply to a review comment.
    add_pull_request_review_comment_reaction: {description: React with an emoji to a review comment., arguments: *emoji}
    resolve_review_thread: Mark a review thread as resolved.
    unresolve_review_thread: Reopen a review thread.
    create_branch: {description: Create a branch., arguments: {branch: {<<: *branch, creates: true}}}
    create_or_update_file: {description: Commit one file to a branch., arguments: *inFile, needs: [get_file_contents]}
    push_files: Commit several files to a branch.
    create_repository: {description: Create a repository., arguments: {name: {role: target, kind: repo, creates: true}}}
    fork_repository: Fork a repository.
    star_repository: Star a repository.
    unstar_repository: Take the star off a repository.
    create_gist: {description: Create a gist., arguments: {filename: {role: content}}}
    update_gist: {description: Change a file in a gist., arguments: {filename: {role: content}}}
    discussion_comment_write: Add, change or delete a comment in a discussion, or mark it as the answer.
    dismiss_notification: {description: Mark a notification as read or done., arguments: {threadID: {role: target, kind: notification}}, audience: user}
    mark_all_notifications_read: {description: Mark all notifications as read., audience: user}
    manage_notification_subscription: {description: "Watch or ignore a notification's thread, or drop the subscription.", audience: user}
    manage_repository_notification_subscription: Watch or ignore a repository, or drop the subscription.
    actions_run_trigger:
      description: Run, rerun or cancel a workflow, or delete its logs.
      # Each method requires some of these and has no use for the others.
      arguments:
        workflow_id: {role: target, kind: workflow, within: [owner, repo], optional: true}
        ref: {role: target, kind: ref, within: [owner, repo], optional: true}
        run_id: {role: target, kind: run, within: [owner, repo], optional: true}
    projects_write:
      description: Create a project, or change its items, fields, views or status.
      arguments:
        name: {role: content}
        filter: {role: content}
        issue_number: {role: target, kind: issue, within: [item_owner, item_repo]}
        pull_request_number: {role: target, kind: pull_request, within: [item_owner, item_repo]}
  destructive:
    merge_pull_request: Merge a pull request.
    delete_pending_pull_request_review: Discard the review that is being written.
    remove_sub_issue: Take a sub-issue out of its parent.
    delete_file: Delete a file from a branch.
    delete_repository: Delete a repository for good.
service: GitHub
phrases:
  get_file_contents: read files in {the repo}
  get_repository_tree: list the files of {the repo}
  list_branches: list the branches of {the repo}
  list_commits: list the commits of {the repo}
  get_commit: read a commit of {the repo}
  list_tags: list the tags of {the repo}
  list_releases: list the releases of {the repo}
  get_latest_release: read the newest release of {the repo}
  list_issues: list the issues of {the repo}
  issue_read: read {the issue_number} in {the repo}
  list_pull_requests: list the pull requests of {the repo}
  pull_request_read: read {the pullNumber} in {the repo}
  list_label: list the labels of {the repo}
  get_gist: read {the gist_id}
  create_issue: open an issue in {the repo}
  issue_write: open or change an issue in {the repo}
  add_issue_comment: comment on {the issue_number} in {the repo}
  add_issue_reaction: react with an emoji to {the issue_number} in {the repo}
  add_issue_comment_reaction: react with an emoji to {the comment_id} in {the repo}
  update_issue_title: change the title of {the issue_number} in {the repo}
  update_issue_body: change the text of {the issue_number} in {the repo}
  update_issue_state: close or reopen {the issue_number} in {the repo}
  update_issue_assignees: set the assignees of {the issue_number} in {the repo}
  update_issue_labels: set the labels of {the issue_number} in {the repo}
  update_issue_milestone: set the milestone of {the issue_number} in {the repo}
  update_issue_type: set the type of {the issue_number} in {the repo}
  set_issue_fields: set the custom fields of {the issue_number} in {the repo}
  add_sub_issue: put an issue under {the issue_number} in {the repo}
  reprioritize_sub_issue: reorder the sub-issues of {the issue_number} in {the repo}
  sub_issue_write: add, remove or reorder a sub-issue of {the issue_number} in {the repo}
  issue_dependency_write: change what blocks or is blocked by {the issue_number} in {the repo}
  assign_copilot_to_issue: have Copilot work on {the issue_number} in {the repo}
  assign_copilot_to_issue_with_intent: assign or suggest Copilot for {the issue_number} in {the repo}
  create_pull_request_with_copilot: have Copilot work on a task and open a pull request in {the repo}
  label_write: create, change or delete {the name} in {the repo}
  create_pull_request: ["open a pull request from {the head} into {the base} in {the repo}", "open a pull request in {the repo}"]
  update_pull_request: change {the pullNumber} in {the repo}
  update_pull_request_title: change the title of {the pullNumber} in {the repo}
  update_pull_request_body: change the text of {the pullNumber} in {the repo}
  update_pull_request_state: close or reopen {the pullNumber} in {the repo}
  update_pull_request_draft_state: switch {the pullNumber} in {the repo} between draft and ready
  update_pull_request_branch: merge its base into the branch of {the pullNumber} in {the repo}
  request_pull_request_reviewers: ask {reviewers} to review {the pullNumber} in {the repo}
  request_copilot_review: ask Copilot to review {the pullNumber} in {the repo}
  create_pull_request_review: review, and perhaps approve, {the pullNumber} in {the repo}
  submit_pending_pull_request_review: submit the pending review of {the pullNumber} in {the repo}
  pull_request_review_write: start, submit, resolve or delete a review of {the pullNumber} in {the repo}
  add_comment_to_pending_review: add a comment to the pending review of {the pullNumber} in {the repo}
  add_pull_request_review_comment: comment on a line of {the pullNumber} in {the repo}
  add_reply_to_pull_request_comment: reply to {the commentId} on a pull request in {the repo}
  add_pull_request_review_comment_reaction: react with an emoji to {the comment_id} on a pull request in {the repo}
  resolve_review_thread: resolve {the threadID} of a review
  unresolve_review_thread: reopen {the threadID} of a review
  create_branch: create {the branch} in {the repo}
  create_or_update_file: commit {path} to {the branch} of {the repo}
  push_files: commit {files[*].path} to {the branch} of {the repo}
  create_repository: create {the name}
  fork_repository: fork {the repo}
  star_repository: star {the repo}
  unstar_repository: take the star off {the repo}
  update_gist: change a file in {the gist_id}
  discussion_comment_write: add, change, delete or accept a comment in a discussion
  dismiss_notification: dismiss {the threadID}
  manage_notification_subscription: change your subscription to {the notificationID}
  manage_repository_notification_subscription: change your subscription to {the repo}
  actions_run_trigger: run or cancel a workflow in {the repo}, or delete its logs
  projects_write: create a project, or change or delete what is in one
  merge_pull_request: merge {the pullNumber} in {the repo}
  delete_pending_pull_request_review: discard the pending review of {the pullNumber} in {the repo}
  remove_sub_issue: take a sub-issue out of {the issue_number} in {the repo}
  delete_file: delete {path} from {the branch} of {the repo}
  delete_repository: permanently delete {the repo}
