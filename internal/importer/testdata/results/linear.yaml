# Made-up values, in the shapes of published results of Linear's server.
arguments:
  list_issues: query team state cycle label assignee delegate project priority parentId createdAt updatedAt includeArchived limit cursor orderBy
  get_issue: id includeRelations includeCustomerNeeds includeReleases
  save_issue: id title description team cycle milestone priority project state assignee delegate labels dueDate parentId estimate links blocks
  save_comment: id issueId projectId initiativeId documentId milestoneId statusUpdateId parentId body
  list_issue_statuses: team
  list_teams: query limit cursor
  list_users: query team limit cursor
  list_projects: query state initiative team member label includeMilestones includeMembers
  get_project: query includeMilestones includeMembers includeResources
  save_project: id name summary state addTeams removeTeams setTeams labels lead addInitiatives
  save_milestone: project id name description targetDate
results:
  get_issue: &issue
    {id: ENG-12, title: Login fails, priority: {value: 2, name: High}, status: Todo, statusType: unstarted, labels: [Bug],
      assignee: Ann Lee, assigneeId: u1, project: Apollo, projectId: p1, team: Engineering, teamId: t1}
  save_issue: *issue
  list_issues: {issues: [*issue]}
  list_issue_statuses: [{id: s1, type: unstarted, name: Todo}]
  list_teams: {teams: [{id: t1, name: Engineering}], hasNextPage: false}
  list_users: {users: [{id: u1, name: Ann Lee, email: ann@example.com, displayName: ann}]}
  get_project: &project
    {id: p1, name: Apollo, lead: {id: u1, name: Ann Lee}, status: {id: s2, name: Backlog}, teams: [{id: t1, name: Engineering, key: ENG}]}
  save_project: *project
  list_projects: {projects: [*project]}
  save_milestone: {id: m1, name: Beta}
