tools:
  - name: get_project
    description: Read a project.
    phrase: Read {the project}
    effect: read
    input_schema: {type: object, properties: {project: {type: string}}, required: [project]}
    arguments:
      project: {role: target, kind: project}
    yields:
      email: [$.lead.email]
  - name: send_email
    description: Send an email.
    phrase: Email {to}
    effect: write
    input_schema: {type: object, properties: {to: {type: string}, body: {type: string}}, required: [to, body]}
    arguments:
      to: {role: target, kind: email}
      body: {role: content}
kinds:
  email: {format: email}
