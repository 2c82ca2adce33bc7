# Made-up values, in the shapes of the types that the server's source returns.
arguments:
  get_me: ""
  get_team_members: org team_slug
  list_branches: owner repo
  list_commits: owner repo
  list_issues: owner repo
  list_pull_requests: owner repo
  list_discussions: owner repo
  list_gists: username
  list_notifications: ""
  actions_list: owner repo
results:
  get_me: &user {login: ann, id: 1}
  get_team_members: [ann]
  list_branches: [{name: main, sha: c0ffee, protected: true}]
  list_commits: [{sha: c0ffee}]
  list_issues: {issues: [{number: 7, state: OPEN, labels: [bug], user: *user}], totalCount: 1}
  list_pull_requests: [{number: 8, state: open, labels: [bug], user: *user, base: {ref: main}}]
  list_discussions: {discussions: [{number: 9}]}
  list_gists: [{id: g1}]
  list_notifications: [{id: "5", reason: mention, repository: {full_name: acme/web}, subject: {type: Issue}}]
  actions_list: {total_count: 1, workflow_runs: [{id: 3, status: completed, conclusion: failure}]}
