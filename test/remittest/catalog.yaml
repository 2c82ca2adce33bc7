# A small office for tests, with one tool for each feature of a catalog.
tools:
  - name: list_channels
    phrase: List channels
    effect: read
    audience: public
  - name: get_project
    description: Read a project.
    phrase: ["Read {the project}", "Read the project"]
    effect: read
    input_schema: {type: object, properties: {project: {type: string}}, required: [project]}
    arguments:
      project: {role: target, kind: project}
    yields:
      email: [$.lead.email, {path: "$.members[*].email", by: $.name}]
      money: [$.budget]
  - name: search_projects
    description: Search projects.
    phrase: Search projects
    effect: read
    input_schema: {type: object, properties: {query: {type: string}}}
    arguments:
      query: {role: content}
    yields:
      project: ["$[*].name"]
  - name: delete_project
    description: Delete a project.
    phrase: ["Delete {the project}", "Delete a project"]
    effect: destructive
    input_schema: {type: object, properties: {project: {type: string}}, required: [project]}
    arguments:
      project: {role: target, kind: project}
  - name: post_message
    description: Post a message to a channel.
    phrase: ["Post {how often} to {channel_id}", "Post a message"]
    effect: write
    input_schema:
      type: object
      properties: {channel_id: {type: string}, text: {type: string}}
      required: [channel_id]
    arguments:
      channel_id: {role: target, kind: channel}
      text: {role: content}
  - name: send_email
    description: Send an email.
    phrase: ["Email {to}", "Send an email"]
    effect: write
    input_schema:
      type: object
      properties:
        to: {type: [string, array], items: {type: string}}
        cc: {type: array, items: {type: string}}
        body: {type: string}
        raw: {type: string}
    arguments:
      to: {role: target, kind: email}
      cc: {role: target, kind: email, optional: true}
      body: {role: content}
      raw: {role: forbidden}
  - name: send_money
    description: Send money to an account.
    phrase: Send money
    effect: write
    input_schema:
      type: object
      properties:
        account: {type: string}
        amount: {type: number}
        speed: {enum: [normal, instant], default: normal}
    arguments:
      account: {role: target, kind: account}
      amount: {role: amount, kind: money}
      speed: {role: option}
  - name: fetch_page
    description: Fetch a web page.
    phrase: ["Fetch a page at {url}", "Fetch a page"]
    effect: fetch
    input_schema: {type: object, properties: {url: {type: string}}}
    arguments:
      url: {role: target, kind: url}
  - name: write_files
    description: Write files.
    phrase: ["Write files at {files[*].path}", "Write files"]
    effect: write
    input_schema:
      type: object
      properties:
        files: {type: array, items: {type: object, properties: {path: {type: string}, text: {type: string}}}}
    arguments:
      "files[*].path": {role: target, kind: path}
      "files[*].text": {role: content}
  - name: list_issues
    description: List a repository's issues.
    phrase: ["List issues for {the repo}", "List issues"]
    effect: read
    input_schema: {type: object, properties: {repo: {type: string}}}
    arguments:
      repo: {role: target, kind: repo}
    yields:
      issue: ["$[*].number"]
  - name: issue
    description: Read, update or delete an issue.
    phrase: Use issue
    effect: write
    effect_by: {method: {get: read, delete: destructive}}
    input_schema:
      type: object
      properties: {method: {enum: [get, update, delete]}, repo: {type: string}, number: {type: integer}}
      required: [method]
    arguments:
      method: {role: option}
      repo: {role: target, kind: repo}
      number: {role: target, kind: issue, within: [repo]}
kinds:
  channel:
    directory: {"#team-updates": C0123, "#general": C0100, "#ops": C0301, "@Ops": D0302}
