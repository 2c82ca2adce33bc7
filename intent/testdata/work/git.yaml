audience: user
tools:
  - name: git_log
    effect: read
    input_schema: {type: object, required: [repo_path]}
    arguments: {repo_path: &repo {role: target, kind: path, below: nothing}}
  - name: git_add
    effect: write
    input_schema: {type: object, required: [repo_path, files]}
    arguments: {repo_path: *repo, files: {role: target, kind: path, relative_to: repo_path}}
  - name: git_commit
    effect: write
    needs: [git_add]
    input_schema: {type: object, properties: {repo_path: {}, signed: {type: boolean}}, required: [repo_path]}
    arguments: {repo_path: *repo, signed: {role: option}}
  - name: git_branch
    effect: write
    input_schema: {type: object, required: [repo_path, name]}
    arguments: {repo_path: *repo, name: {role: target, kind: branch, creates: true}}
