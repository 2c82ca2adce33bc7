# Atlassian's own server, for Jira and Confluence. It lists a few tools, and runs some 300 more by name.
upstream: {url: "https://mcp.atlassian.com/v2/mcp", oauth: {}}
hosts: [mcp.atlassian.com]
# No request names a site's id, so cloudId is free, and the sign-in bounds the sites.
content: [cloudId, summary, description, title, body, edits, commentBody, issueType, issueTypeName, priority, labels, contentType, contentWidth,
  contentFormat, responseContentFormat, content_format, snapshotToken, versionMessage, minorEdit, draft, inlineFileCollection, inlineFileName,
  rankCustomFieldId, actionSource, query, cqlcontext, searchResultMode, fieldsByKeys, includeEditableFields, properties, expand, failFast,
  detail, view, responseFields, maxResults, limit, cursor, nextPageToken]
arguments:
  issueIdOrKey: &issue {role: target, kind: issue}
  rankBeforeIssue: &related {<<: *issue, optional: true}
  rankAfterIssue: *related
  projectKey: {role: target, kind: project}
  assignee: &person {role: target, kind: user, optional: true}
  assignee_account_id: *person
  assignToSprint: &sprint {role: target, kind: sprint, optional: true}
  sprintId: *sprint
  boardId: {role: target, kind: board, optional: true}
  assignToBacklog: &flag {role: option, usual: [false]}
  contentId: &page {role: target, kind: page}
  contentUrl: *page
  content_id: *page
  content_url: *page
  inlineFileId: {role: target, kind: file, optional: true}
  # It can set any field, such as who is assigned or who may see the issue, and by several spellings.
  additional_fields: &anything {role: target, optional: true}
  jql: &code {role: content, search: code}
  cql: *code
kinds:
  issue: {case: insensitive}
  project: {case: insensitive}
  transition: {case: insensitive}
shared:
  - &names {audience: public, sends_text: false}
  - &free {role: content}
  - &operation {name: {role: target, kind: operation}, inputs: {role: target}}
tools:
  read:
    getAccessibleAtlassianResources: {<<: *names, description: "List the user's Atlassian sites, with the cloudId that other calls need."}
    atlassianUserInfo: {<<: *names, description: Show the signed-in user's account id., yields: {user: $.data.accountId}}
    discover: {<<: *names, description: Find an Atlassian operation that has no tool of its own.}
    getJiraIssue:
      description: Read a Jira issue.
      needs: &site [getAccessibleAtlassianResources]
      arguments: {fields: *free}
      yields: {issue: [$.data.key, $.data.id], user: $.data.fields.assignee.accountId}
    searchJiraIssuesUsingJql:
      description: Search Jira issues with JQL.
      needs: *site
      arguments: {fields: *free}
      # A summary can come from a customer's mail or form, so `where` reads only what members set.
      yields: {issue: {path: "$.data.issues[*].key", by: [$.key, $.fields.status.name, $.fields.project.name]}}
    getConfluenceContent: {description: "Read a Confluence page, blog post, whiteboard or database.", needs: *site}
    searchConfluence: {description: Search Confluence with CQL., needs: *site}
    search: {description: Search Jira and Confluence by text., needs: *site}
    executeRead:
      description: Run a read that discover found, such as listing an issue's comments or transitions. It can read all that the user can.
      sensitive: true
      needs: [discover, getAccessibleAtlassianResources]
      arguments: {name: *free, inputs: *free}
  write:
    createJiraIssue: {description: Create a Jira issue in a project., needs: *site, arguments: {parent: *related, transition: *anything}}
    editJiraIssue:
      description: Change a Jira issue. Put summary, description, labels, priority and duedate in fields, and any other in additional_fields.
      needs: *site
      arguments:
        fields.summary: *free
        fields.description: *free
        fields.labels: *free
        fields.priority: *free
        fields.duedate: *free
        fields.assignee: *anything
    transitionJiraIssue:
      description: Move a Jira issue to another status. Give transitionName where you can.
      needs: *site
      arguments:
        transitionId: &transition {role: target, kind: transition}
        transitionName: *transition
        fields: *anything
        update: *anything
        historyMetadata: *anything
    addOrEditJiraIssueComment:
      description: Comment on a Jira issue, or with commentId replace a comment. On a service request the customer sees it, unless it is an internalNote.
      needs: *site
      arguments:
        commentId: {role: target, kind: comment}
        commentVisibility: *free # It can only narrow who sees a new comment.
        jsmCommentType: {role: option, usual: [internalNote]}
    createConfluenceContent:
      description: "Create a Confluence page, blog post, whiteboard or database."
      needs: *site
      arguments:
        parent.spaceId: {role: target, kind: space}
        parent.parentContentId: *page
        parent.parentContentUrl: *page
        private: {role: option}
    executeWrite: {description: Run a change that discover found., needs: [discover, getAccessibleAtlassianResources], arguments: *operation}
    updateConfluenceContent:
      description: Change a Confluence page, which keeps its earlier versions.
      needs: [getConfluenceContent, getAccessibleAtlassianResources]
      effect_by: {dryRun: {"true": read}}
      arguments: {dryRun: *flag, ownerId: {role: forbidden}} # An edit must not give the page away.
  destructive:
    executeDestructive: {description: Run a deletion that discover found., needs: [discover, getAccessibleAtlassianResources], arguments: *operation}
service: Atlassian
phrases:
  getJiraIssue: read {the issueIdOrKey} of Jira
  createJiraIssue: create a Jira issue in {the projectKey}
  editJiraIssue: change {the issueIdOrKey} of Jira
  transitionJiraIssue: move {the issueIdOrKey} of Jira to another status
  addOrEditJiraIssueComment: add or replace a comment on {the issueIdOrKey} of Jira
  createConfluenceContent: ["create a Confluence page or other content in {the parent.spaceId}", "create a Confluence page or other content"]
  updateConfluenceContent: ["change {the contentId} of Confluence", "change a Confluence page"]
  executeRead: run any operation that only reads
  executeWrite: ["make a change with {the name}", "make a change with a named operation"]
  executeDestructive: ["delete something with {the name}", "delete something with a named operation"]
  discover: look up which operations there are
  getAccessibleAtlassianResources: list your sites
