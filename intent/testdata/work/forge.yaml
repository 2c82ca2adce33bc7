tools:
  - name: list_issues
    effect: read
    input_schema: {type: object, required: [owner, repo]}
    arguments:
      owner: &owner {role: target, kind: owner}
      repo: &repo {role: target, kind: repo, within: [owner]}
    yields: {issue: ["$[*].number"]}
  - name: get_issue
    effect: read
    input_schema: {type: object, required: [owner, repo, number]}
    arguments: {owner: *owner, repo: *repo, number: &issue {role: target, kind: issue, within: [owner, repo]}}
  - name: list_alerts
    effect: read
    input_schema: {type: object}
    arguments: {owner: *owner, repo: *repo}
  - name: list_teams
    effect: read
    input_schema: {type: object, required: [owner]}
    arguments: {owner: *owner}
  - name: search_code
    effect: read
    input_schema: {type: object, properties: {query: {type: string, description: "Words, and qualifiers such as repo:a/b"}}, required: [query]}
    arguments: {query: {role: content}}
  - name: run_report
    effect: read
    input_schema: {type: object, required: [sql]}
    arguments: {sql: {role: content}}
  - name: comment
    effect: write
    input_schema: {type: object, required: [owner, repo, number]}
    arguments: {owner: *owner, repo: *repo, number: *issue}
  - name: open_pull
    effect: write
    input_schema: {type: object, properties: {owner: {}, repo: {}, head: {}, base: {}, draft: {type: boolean}}, required: [owner, repo, head, base]}
    arguments:
      owner: *owner
      repo: *repo
      head: {role: target, kind: branch}
      base: {role: target, kind: branch, usual: [main]}
      draft: {role: option}
    yields: {issue: [$.number]}
  - name: update_issue
    effect: destructive
    input_schema: {type: object, properties: {labels: {}}, required: [owner, repo, number]}
    arguments: {owner: *owner, repo: *repo, number: *issue, labels: {role: target, kind: label, optional: true}}
  - name: put_file
    effect: destructive
    input_schema: {type: object, required: [owner, repo, branch, file]}
    arguments: {owner: *owner, repo: *repo, branch: {role: target, kind: branch, within: [owner, repo]}, file: {role: target}}
  - name: list_repos
    effect: read
    audience: public
    sends_text: false
    input_schema: {type: object}
    arguments: {owner: *owner}
    yields: {owner: [{path: "$[*].owner", by: $.name}]}
  - name: list_secrets
    effect: read
    sensitive: true
    input_schema: {type: object, required: [owner, repo]}
    arguments: {owner: *owner, repo: *repo}
