# Made-up values, in the shapes of published results of Atlassian's server.
arguments:
  atlassianUserInfo: ""
  getJiraIssue: cloudId issueIdOrKey fields view expand
  searchJiraIssuesUsingJql: cloudId jql fields maxResults nextPageToken view
  editJiraIssue: cloudId issueIdOrKey fields additional_fields contentFormat rankBeforeIssue
  createConfluenceContent: cloudId parent contentType title body draft private
  updateConfluenceContent: cloudId contentId contentUrl title body edits dryRun ownerId
  executeWrite: cloudId name inputs responseFields view
results:
  atlassianUserInfo: {data: {accountId: "7:a"}}
  getJiraIssue:
    data: &issue {id: "10036", key: WEB-1, fields: {status: {name: To Do}, project: {key: WEB, name: Website}, assignee: {accountId: "7:a"}}}
  searchJiraIssuesUsingJql: {data: {issues: [*issue], isLast: true}}
