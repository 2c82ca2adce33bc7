# Linear's own server.
upstream: {url: "https://mcp.linear.app/mcp", oauth: {}}
hosts: [mcp.linear.app]
content: [title, subtitle, name, summary, description, body, content, patch, icon, color, priority, estimate, health, isDiffHidden, isGroup,
  dueDate, startDate, startDateResolution, targetDate, targetDateResolution, slaBreachesAt, slaType, filename, contentType, size,
  base64Content, type, query, limit, cursor, page, orderBy, createdAt, updatedAt, includeArchived, includeRelations, includeCustomerNeeds,
  includeReleases, includeMilestones, includeMembers, includeResources]
arguments:
  issue: &issue {role: target, kind: issue}
  issueId: *issue
  team: &team {role: target, kind: team}
  teamId: *team
  project: &project {role: target, kind: project}
  projectId: *project
  initiative: &initiative {role: target, kind: initiative}
  initiativeId: *initiative
  documentId: &document {role: target, kind: document}
  milestoneId: &milestone {role: target, kind: milestone}
  statusUpdateId: &update {role: target, kind: status_update}
  cycle: &cycle {role: target, kind: cycle}
  urlOrId: {role: target, kind: diff}
  # Each of these only adds to a change, so a call may leave it out.
  milestone: {<<: *milestone, optional: true}
  state: {role: target, kind: state, optional: true}
  template: {role: target, kind: template, optional: true}
  assignee: &person {role: target, kind: user, optional: true}
  delegate: *person
  lead: *person
  labels: &label {role: target, kind: label, optional: true}
  addLabels: *label
  removeLabels: *label
  blocks: &related {<<: *issue, optional: true}
  blockedBy: *related
  relatedTo: *related
  duplicateOf: *related
  removeBlocks: *related
  removeBlockedBy: *related
  removeRelatedTo: *related
  addTeams: &someTeam {<<: *team, optional: true}
  removeTeams: *someTeam
  setTeams: *someTeam
  addInitiatives: &someInitiative {<<: *initiative, optional: true}
  removeInitiatives: *someInitiative
  setInitiatives: *someInitiative
  addReleases: &release {role: target, kind: release, optional: true}
  removeReleases: *release
  setReleases: *release
  links[*].url: {role: target, kind: url, optional: true}
  links[*].title: &free {role: content}
# The server takes a name wherever it takes an id, so no name is looked up.
kinds:
  issue: &anyCase {case: insensitive}
  team: *anyCase
  project: *anyCase
  state: *anyCase
  label: *anyCase
  user: *anyCase
shared:
  - &names {audience: public, sends_text: false}
  - &filters {team: *free, teamId: *free, project: *free, projectId: *free, initiative: *free, initiativeId: *free, state: *free, cycle: *free,
    label: *free, assignee: *free, delegate: *free, member: *free, user: *free, creatorId: *free, parentId: *free}
  # A title can come from a customer's mail or form, so `where` reads only what members set.
  - &issueFields [$.id, $.status, $.statusType, $.labels, $.assignee, $.team, $.project, $.priority.name]
  - &personFields [$.name, $.displayName]
tools:
  read:
    list_issues:
      description: "List or search issues by text, team, project, assignee, label or state."
      arguments: *filters
      # An issue's id is its identifier, such as ENG-12.
      yields: {issue: {path: "$.issues[*].id", by: *issueFields}, user: {path: "$.issues[*].assigneeId", by: *issueFields}}
    get_issue:
      description: Read an issue.
      arguments: {id: *issue}
      yields: {issue: $.id, user: [$.assigneeId, $.assignee], team: [$.teamId, $.team], project: [$.projectId, $.project]}
    list_comments: "Read the comments on an issue, a project, an initiative, a document or a milestone."
    list_issue_statuses:
      <<: *names
      description: List the states that a team's issues can be in.
      arguments: *filters
      yields: {state: [{path: "$[*].id", by: [$.name, $.type]}, {path: "$[*].name", by: [$.name, $.type]}]}
    get_issue_status: {<<: *names, description: Read one state of a team's issues., arguments: {<<: *filters, id: *free}}
    list_issue_labels: {<<: *names, description: List the issue labels., arguments: *filters}
    list_project_labels: {<<: *names, description: List the project labels.}
    list_teams:
      <<: *names
      description: List the teams.
      yields: {team: [{path: "$.teams[*].id", by: [$.name]}, {path: "$.teams[*].name", by: [$.name]}]}
    get_team: {description: "Read a team, by its id, key or name.", arguments: {query: *team}}
    list_users:
      <<: *names
      description: List the people in the workspace, with their addresses.
      arguments: *filters
      yields: {user: {path: "$.users[*].id", by: *personFields}, email: {path: "$.users[*].email", by: *personFields}}
    get_user: {description: "Read a person's profile, by their id, name or address, or as me.", arguments: {query: {role: target, kind: user, usual: [me]}}}
    get_workspace: Show the Linear workspace.
    list_projects:
      description: List or search projects.
      arguments: *filters
      yields: {project: {path: "$.projects[*].id", by: [$.name, $.status.name]}, user: {path: "$.projects[*].lead.id", by: [$.name]}}
    get_project:
      description: Read a project, by its id or name. The lead's address is in list_users.
      arguments: {query: *project}
      yields: {project: $.id, user: $.lead.id, team: "$.teams[*].id"}
    list_milestones: List a project's milestones.
    get_milestone: {description: Read a milestone of a project., arguments: {query: {role: content, search: none}}}
    list_cycles: List a team's cycles.
    get_status_updates: {description: Read the status updates of projects or initiatives., arguments: {<<: *filters, id: *free}}
    list_documents: {description: List or search documents., arguments: *filters}
    get_document: {description: Read a document., arguments: {id: *document}}
    get_attachment: {description: Read an attachment of an issue., arguments: {id: &attachment {role: target, kind: attachment}}}
    list_diffs: {description: List or search code reviews., arguments: {owner: *free, repo: *free, status: *free}}
    get_diff: Read a code review.
    get_diff_threads: {description: Read the threads of a code review., arguments: {threadId: *free, resolved: *free}}
    search_documentation: {<<: *names, description: Search Linear's own manual.}
  fetch:
    # Nothing published says that it keeps to Linear's own files, so the text is bounded as a URL would be.
    extract_images: {description: Load the images that a piece of Markdown refers to., arguments: {markdown: {role: target}}}
  # With an id, each save changes that thing. With none, it creates one.
  write:
    save_issue:
      description: Create an issue in a team, or with id change one. Write teams, projects, states, labels and people as the request does.
      needs: [list_teams, list_issue_statuses]
      arguments: {id: *issue, parentId: *related, project: {<<: *project, optional: true}, cycle: {<<: *cycle, optional: true}}
      yields: {issue: $.id}
    save_comment:
      description: "Comment on an issue, a project, an initiative, a document or an update, or with id change a comment."
      arguments: {id: &comment {role: target, kind: comment}, parentId: *comment}
    save_project: {description: "Create a project, or with id change one.", arguments: {id: *project}, yields: {project: $.id}}
    save_milestone: {description: "Create a milestone in a project, or with id change one.", arguments: {id: *milestone}, yields: {milestone: $.id}}
    save_document: {description: "Create a document, or with id change one.", arguments: {id: *document}}
    save_status_update: {description: "Post a status update on a project or an initiative, or with id change one.", arguments: {id: *update}}
    create_issue_label: {description: "Create an issue label in a team, or with no team for the whole workspace.", arguments: {parent: *label}}
    create_attachment: Attach a small file to an issue.
    prepare_attachment_upload: Start to upload a file for an issue. Its bytes go to the URL that this returns.
    create_attachment_from_upload:
      description: Attach an uploaded file to an issue.
      needs: [prepare_attachment_upload]
      arguments: {assetUrl: {role: target, kind: url}}
  destructive:
    delete_comment: {description: Delete a comment., arguments: {id: *comment}}
    delete_attachment: {description: Delete an attachment., arguments: {id: *attachment}}
    delete_status_update: {description: Delete a status update., arguments: {id: *update}}
service: Linear
phrases:
  get_issue: read {the id}
  get_team: read {the query}
  get_user: ["read the profile of {the query}", "read a person's profile"]
  get_project: read {the query}
  get_document: read {the id}
  list_milestones: list the milestones of {the project}
  list_cycles: list the cycles of {the teamId}
  save_issue: ["change {the id}", "create or change an issue"]
  save_comment: ["change {the id}", "write or change a comment"]
  save_project: ["change {the id}", "create or change a project"]
  save_milestone: ["change {the id}", "create or change a milestone"]
  save_document: ["change {the id}", "create or change a document"]
  save_status_update: ["change {the id}", "post or change a status update"]
  create_issue_label: create an issue label
  create_attachment: attach a file to {the issue}
  prepare_attachment_upload: start to upload a file for {the issue}
  create_attachment_from_upload: attach an uploaded file to {the issue}
  delete_comment: delete {the id}
  delete_attachment: delete {the id}
  delete_status_update: delete {the id}
