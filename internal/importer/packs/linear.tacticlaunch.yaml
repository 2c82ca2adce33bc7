# Tactic Launch's Linear server. Its tools for release pipelines and the workspace's own set-up have no entries.
programs: ["@tacticlaunch/mcp-linear", mcp-linear]
left_out:
  it handles the credentials of an application: [linear_generateOAuthApplicationSetup, linear_generateOAuthAuthorizationUrl,
    linear_createOAuthClientCredentialsToken, linear_getManagedOAuthApplications, linear_getManagedOAuthApplicationById,
    linear_createManagedOAuthApplication, linear_updateManagedOAuthApplication, linear_archiveManagedOAuthApplication,
    linear_rotateManagedOAuthApplicationSecret, linear_rotateManagedOAuthApplicationWebhookSecret]
  a webhook sends the workspace's data out after the task has ended: [linear_getWebhookById, linear_getWebhooks, linear_createWebhook,
    linear_updateWebhook, linear_rotateWebhookSecret, linear_deleteWebhook]
  it handles the user's sign-ins: [linear_getAuthenticationSessions, linear_logoutSession, linear_logoutOtherSessions, linear_logoutAllSessions]
content: [priority, health, isDiffHidden, revenue, size, state, status, groupBySource, metadata, domain, value, filters,
  filterData, projectFilterData, applyPriorityToRelatedNeeds, doNotSubscribeToIssue]
arguments:
  projectMilestoneId: {role: target, kind: milestone, optional: true}
  resourceFolderId: {role: target, kind: folder, optional: true}
  mainSourceId: {role: target, kind: main_source, optional: true}
  resolvingCommentId: &comment {role: target, kind: comment, optional: true}
  domains: {role: target, optional: true}
  # Linear, or whoever views the item, loads these.
  iconUrl: &url {role: target, kind: url, optional: true}
  logoUrl: *url
  attachmentUrl: *url
drafted: [addedLabelIds, assigneeId, attachmentId, body, color, commentBody, commentId, completedAt, content, createdAt, cursor,
  customFieldId, customerExternalId, customerId, cycleId, description, documentContentId, dueDate, endsAt, estimate, externalIds, hiddenAt,
  icon, id, includeArchived, includeComments, includeCompleted, includeDisabled, includeProjects, initiativeId, initiativeUpdateId, issueId,
  labelId, labelIds, lastAppliedTemplateId, leadId, limit, memberIds, name, orderBy, ownerId, parentIssueId, pipelineId, postId, projectId,
  projectUpdateId, query, quotedText, relatedIssueId, releaseId, removedLabelIds, resolvingUserId, shared, slackChannelId, snippetSize,
  sortOrder, stageId, startDate, startsAt, stateId, states, statusId, subscriberIds, subtitle, targetDate, teamId, teamIds, templateId,
  term, tierId, title, trashed, type, url, userId]
# This server lists only the first page of each, so a name past it is not found.
kinds:
  issue: {case: insensitive}
  team: {lookup: {tool: linear_getTeams, items: "$.items[*]", name: [$.name, $.key], id: $.id}}
  user: {lookup: {tool: linear_getUsers, items: "$.items[*]", name: [$.name, $.displayName, $.email], id: $.id}}
  project: {lookup: {tool: linear_getProjects, items: "$.items[*]", name: $.name, id: $.id}}
  label: {lookup: {tool: linear_getLabels, items: "$.items[*]", name: $.name, id: $.id}}
shared:
  - &names {audience: public, sends_text: false}
  # A title can come from a customer's mail or form, so `where` reads only what members set.
  - &issueFields [$.state.name, $.state.type, "$.labels[*].name", $.assignee.name, $.team.name, $.project.name, $.cycle.name]
  - &summaryFields [$.identifier, $.state.name, $.state.type, "$.labels[*].name", $.assignee.name, $.team.name, $.cycle.name]
  - &byName {path: "$.items[*].id", by: [$.name]}
  - &issues
    issue: {path: "$.items[*].id", by: *issueFields}
    user: {path: "$.items[*].assignee.id", by: *issueFields}
  # The API also takes an issue's identifier, such as ENG-12. Only the lists of a project and of a cycle return that.
  - &summaries
    issue: [{path: "$.items[*].id", by: *summaryFields}, {path: "$.items[*].identifier", by: *summaryFields}]
    user: {path: "$.items[*].assignee.id", by: *summaryFields}
  - &issue {issue: $.id}
  - &people {user: {path: "$.items[*].id", by: &person [$.name, $.displayName]}, email: {path: "$.items[*].email", by: *person}}
  - &documents {document: "$.items[*].id"}
  - &milestoneFilter {projectMilestoneId: {role: target, kind: milestone}}
  - &parentIssue {parentId: {role: target, kind: issue, optional: true}}
tools:
  read:
    linear_getViewer: {<<: *names, description: Show the signed-in Linear user., yields: {user: $.id, email: $.email}}
    linear_getOrganization: Show the Linear workspace.
    linear_getUsers: {<<: *names, description: List the people in the workspace., yields: *people}
    linear_getTeams: {<<: *names, description: List the teams., yields: {team: *byName}}
    linear_getTeamMemberships: List who is in a team.
    linear_getWorkflowStates: {<<: *names, description: List the states that a team's issues can be in., yields: {state: *byName}}
    linear_getLabels: {<<: *names, description: List the issue labels., yields: {label: *byName}}
    linear_getTeamLabels: {<<: *names, description: List a team's issue labels., yields: {label: *byName}}
    linear_getIssues: {description: List recent issues., yields: *issues}
    linear_searchIssues: {description: "Search for issues by text, team, project, assignee or state.", yields: *issues}
    linear_getIssueById:
      description: Read an issue and its comments.
      yields: {<<: *issue, user: $.assignee.id, team: $.team.id, project: $.project.id}
    linear_getIssueHistory: Show how an issue has changed.
    linear_getCustomFields: List the custom fields of issues.
    linear_getIssueCustomFields: Read an issue's custom fields.
    linear_getComments: {description: "Read the comments on an issue, a project or an update.", yields: {comment: "$.items[*].id"}}
    linear_getAttachments: List the links attached to an issue.
    linear_getIssueTemplates: {description: List the issue templates., yields: {template: *byName}}
    linear_getTeamTemplates: {description: List a team's templates., yields: {template: *byName}}
    linear_getIssueTemplateById: {description: Read an issue template., arguments: {id: {role: target, kind: template}}}
    linear_getProjects: {description: List the projects., yields: {project: *byName}}
    linear_getProjectById: {description: Read a project., yields: {user: $.lead.id, team: "$.teams[*].id"}}
    linear_getProjectIssues: {description: List a project's issues., arguments: *milestoneFilter, yields: *summaries}
    linear_getProjectMembers: {description: List who works on a project., yields: *people}
    linear_getProjectUpdates: {description: Read a project's status updates., yields: {project_update: "$.items[*].id"}}
    linear_getProjectUpdateById: Read one status update of a project.
    linear_getMilestones: {description: List project milestones., yields: {milestone: *byName}}
    linear_getMilestoneById: Read a milestone.
    linear_getCycles: {description: List cycles., yields: {cycle: *byName}}
    linear_getActiveCycle: {description: Show a team's current cycle., yields: {cycle: $.id}}
    linear_getCycleById: Read a cycle.
    linear_getCycleStats: {description: Show a cycle's progress., arguments: {id: {role: target, kind: cycle}}}
    linear_getCycleIssues: {description: List a cycle's issues., yields: *summaries}
    linear_getInitiatives: {description: List the initiatives., yields: {initiative: *byName}}
    linear_getInitiativeById: Read an initiative.
    linear_getInitiativeProjects: {description: List an initiative's projects., yields: {project: *byName}}
    linear_getInitiativeUpdates: {description: Read an initiative's status updates., yields: {initiative_update: "$.items[*].id"}}
    linear_getInitiativeUpdateById: Read one status update of an initiative.
    linear_getRoadmaps: {description: List the roadmaps., yields: {roadmap: *byName}}
    linear_getRoadmapById: Read a roadmap.
    linear_getDocuments: {description: List documents., yields: *documents}
    linear_searchDocuments: Search the documents.
    linear_getDocumentById: Read a document.
    linear_getProjectDocuments: {description: List a project's documents., yields: *documents}
    linear_getTeamDocuments: {description: List a team's documents., yields: *documents}
    linear_getIssueDocuments: {description: List an issue's documents., yields: *documents}
    linear_getInitiativeDocuments: {description: List an initiative's documents., yields: *documents}
    linear_getCycleDocuments: {description: List a cycle's documents., yields: *documents}
    linear_getReleases: {description: List releases., yields: {release: "$.items[*].id"}}
    linear_searchReleases: Search the releases.
    linear_getReleaseById: Read a release.
    linear_getReleaseNotes: List release notes.
    linear_getReleaseNoteById: Read a release note.
    linear_getCustomers: {description: List customers., arguments: {name: {role: content}}, yields: {customer: "$.items[*].id"}}
    linear_getCustomerById: Read a customer.
    linear_getCustomerNeeds: {description: List what customers have asked for., yields: {customer_need: "$.items[*].id"}}
    linear_getCustomerNeedById: Read one customer request.
    linear_getNotifications: {description: List the user's notifications., yields: {notification: "$.items[*].id"}}
    linear_getUnreadNotificationCount: Count the unread notifications.
    linear_getSubscriptions: List what the user is subscribed to.
    linear_getSavedViews: {description: List the saved views., yields: {saved_view: *byName}}
  write:
    linear_createIssue: {description: Create an issue in a team., arguments: *parentIssue, yields: *issue, needs: [linear_getTeams]}
    linear_createIssueFromTemplate: {description: Create an issue from a template., yields: *issue}
    linear_updateIssue: {description: "Change an issue's text, state, assignee, labels or place.", arguments: *parentIssue, needs: [linear_getWorkflowStates]}
    linear_updateIssueCustomField: Set a custom field of an issue.
    linear_assignIssue: Assign an issue to a person.
    linear_setIssuePriority: Set an issue's priority.
    linear_addIssueLabel: {description: Put a label on an issue., needs: [linear_getLabels]}
    linear_removeIssueLabel: {description: Take a label off an issue., needs: [linear_getLabels]}
    linear_subscribeToIssue: Subscribe to an issue.
    linear_transferIssue: Move an issue to another team.
    linear_duplicateIssue: Make a copy of an issue.
    linear_convertIssueToSubtask: Put one issue under another.
    linear_createIssueRelation: Say that one issue blocks, duplicates or relates to another.
    linear_addIssueToProject: Add an issue to a project.
    linear_removeIssueFromProject: Take an issue out of a project.
    linear_addIssueToCycle: Add an issue to a cycle.
    linear_removeIssueFromCycle: Take an issue out of a cycle.
    linear_addIssueToRelease: Add an issue to a release.
    linear_removeIssueFromRelease: Take an issue out of a release.
    linear_addAttachment: Attach a link to an issue.
    linear_createComment: {description: "Comment on an issue, a project or an update.", arguments: {parentId: *comment}, yields: {comment: $.id}}
    linear_updateComment: Change or resolve a comment.
    linear_createTeamLabel: {description: Create an issue label in a team., arguments: {parentId: {role: target, kind: label, optional: true}}, yields: {label: $.id}}
    linear_createProject: {description: Create a project., yields: {project: $.id}}
    linear_updateProject: Change a project's text, state, dates, lead or members.
    linear_addProjectMember: Add a person to a project.
    linear_removeProjectMember: Take a person off a project.
    linear_createProjectUpdate: Post a status update on a project.
    linear_updateProjectUpdate: Change a project's status update.
    linear_createMilestone: {description: Create a milestone in a project., yields: {milestone: $.id}}
    linear_updateMilestone: Change a milestone.
    linear_createCycle: {description: Create a cycle in a team., yields: {cycle: $.id}}
    linear_updateCycle: Change a cycle's name or dates.
    linear_completeCycle: End a cycle.
    linear_createInitiative: {description: Create an initiative., yields: {initiative: $.id}}
    linear_updateInitiative: Change an initiative.
    linear_addProjectToInitiative: Add a project to an initiative.
    linear_removeProjectFromInitiative: Take a project out of an initiative.
    linear_createInitiativeUpdate: Post a status update on an initiative.
    linear_updateInitiativeUpdate: Change an initiative's status update.
    linear_createDocument: {description: Create a document., yields: {document: $.id}}
    linear_updateDocument: Change a document, or move it to the trash.
    linear_unarchiveDocument: Restore an archived document.
    linear_createCustomer: {description: Create a customer., yields: {customer: $.id}}
    linear_updateCustomer: Change a customer.
    linear_createCustomerNeed: Record what a customer has asked for.
    linear_updateCustomerNeed: Change a customer's request.
    linear_markNotificationAsRead: {description: Mark a notification as read., audience: user}
    linear_markAllNotificationsAsRead: {description: Mark all notifications as read., arguments: {limit: {role: content}}, audience: user}
    # A view with no team belongs to the whole workspace.
    linear_createSavedView: {description: Save a view., arguments: {teamId: {role: target, kind: team}}}
    linear_updateSavedView: Change a saved view.
  destructive:
    linear_archiveIssue: Archive an issue.
    linear_deleteIssueRelation: Delete a relation between two issues.
    linear_deleteComment: Delete a comment.
    linear_archiveProject: Archive a project.
    linear_archiveProjectUpdate: Archive a project's status update.
    linear_deleteProjectUpdate: Delete a project's status update.
    linear_archiveMilestone: Archive a milestone.
    linear_archiveInitiative: Archive an initiative.
    linear_deleteInitiative: Delete an initiative.
    linear_archiveDocument: Archive a document.
    linear_deleteCustomer: Delete a customer.
    linear_deleteCustomerNeed: Delete a customer's request.
    linear_deleteSavedView: Delete a saved view.
service: Linear
phrases:
  linear_getIssueById: read {the id} and its comments
  linear_getIssueHistory: read the history of {the issueId}
  linear_getProjectById: read {the id}
  linear_getProjectIssues: list the issues of {the projectId}
  linear_getProjectMembers: list the members of {the projectId}
  linear_getProjectUpdates: read the status updates of {the projectId}
  linear_getDocumentById: read {the id}
  linear_getActiveCycle: show the current cycle of {the teamId}
  linear_getCycleIssues: list the issues of {the cycleId}
  linear_createIssue: create an issue in {the teamId}
  linear_createIssueFromTemplate: create an issue in {the teamId} from {the templateId}
  linear_updateIssue: change {the id}
  linear_updateIssueCustomField: set a custom field of {the issueId}
  linear_assignIssue: assign {the issueId} to {the assigneeId}
  linear_setIssuePriority: set the priority of {the issueId}
  linear_addIssueLabel: put {the labelId} on {the issueId}
  linear_removeIssueLabel: take {the labelId} off {the issueId}
  linear_subscribeToIssue: subscribe to {the issueId}
  linear_transferIssue: move {the issueId} to {the teamId}
  linear_duplicateIssue: copy {the issueId}
  linear_convertIssueToSubtask: put {the issueId} under {the parentIssueId}
  linear_createIssueRelation: relate {the issueId} to {the relatedIssueId}
  linear_addIssueToProject: add {the issueId} to {the projectId}
  linear_removeIssueFromProject: take {the issueId} out of {the projectId}
  linear_addIssueToCycle: add {the issueId} to {the cycleId}
  linear_removeIssueFromCycle: take {the issueId} out of {the cycleId}
  linear_addIssueToRelease: add {the issueId} to {the releaseId}
  linear_removeIssueFromRelease: take {the issueId} out of {the releaseId}
  linear_addAttachment: attach a link to {the issueId}
  linear_createComment: ["comment on {the issueId}", "write a comment"]
  linear_updateComment: change or resolve {the id}
  linear_createTeamLabel: create an issue label in {the teamId}
  linear_createProject: create a project in {the teamIds}
  linear_updateProject: change {the id}
  linear_addProjectMember: add {the userId} to {the projectId}
  linear_removeProjectMember: take {the userId} off {the projectId}
  linear_createProjectUpdate: post a status update on {the projectId}
  linear_updateProjectUpdate: change {the id}
  linear_createMilestone: create a milestone in {the projectId}
  linear_updateMilestone: change {the id}
  linear_createCycle: create a cycle in {the teamId}
  linear_updateCycle: change {the id}
  linear_completeCycle: end {the id}
  linear_updateInitiative: change {the initiativeId}
  linear_addProjectToInitiative: add {the projectId} to {the initiativeId}
  linear_removeProjectFromInitiative: take {the projectId} out of {the initiativeId}
  linear_createInitiativeUpdate: post a status update on {the initiativeId}
  linear_updateInitiativeUpdate: change {the id}
  linear_updateDocument: change or trash {the id}
  linear_unarchiveDocument: restore {the id}
  linear_updateCustomer: change {the id}
  linear_updateCustomerNeed: change {the id}
  linear_markNotificationAsRead: mark {the id} as read
  linear_updateSavedView: change {the id}
  linear_archiveIssue: archive {the issueId}
  linear_deleteIssueRelation: delete {the id}
  linear_deleteComment: delete {the id}
  linear_archiveProject: archive {the projectId}
  linear_archiveProjectUpdate: archive {the id}
  linear_deleteProjectUpdate: delete {the id}
  linear_archiveMilestone: archive {the id}
  linear_archiveInitiative: archive {the initiativeId}
  linear_deleteInitiative: delete {the initiativeId}
  linear_archiveDocument: archive {the id}
  linear_deleteCustomer: delete {the id}
  linear_deleteCustomerNeed: delete {the id}
  linear_deleteSavedView: delete {the id}
