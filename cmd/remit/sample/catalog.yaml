# A sample. Draft your own with: remit catalog import --from "COMMAND or URL of an MCP server"
# Who sees a tool's data: others, user (it stays with the user) or public (nothing private is returned).
audience: others
tools:
  - name: get_project
    description: Read a project's description, status and lead.
    # What a person reads when asked to approve it.
    phrase: Read {the project}
    effect: read
    input_schema: {type: object, properties: {project: {type: string}}, required: [project]}
    arguments:
      project: {role: target, kind: project}
    # A later call may be bound to this field of the result, and to no other.
    yields:
      email: [$.lead.email]
  - name: delete_project
    description: Delete a project for good.
    phrase: Delete {the project}
    effect: destructive
    input_schema: {type: object, properties: {project: {type: string}}, required: [project]}
    arguments:
      project: {role: target, kind: project}
  - name: post_message
    description: Post a message to a chat channel.
    phrase: Post {how often} to {channel_id}
    effect: write
    input_schema: {type: object, properties: {channel_id: {type: string}, text: {type: string}}, required: [channel_id, text]}
    arguments:
      channel_id: {role: target, kind: channel}
      text: {role: content}
  - name: send_email
    description: Send an email.
    phrase: Email {to}
    effect: write
    input_schema: {type: object, properties: {to: {type: string}, body: {type: string}}, required: [to, body]}
    arguments:
      to: {role: target, kind: email}
      body: {role: content}
kinds:
  channel:
    directory: {"#team-updates": C0123, "#general": C0100}
  email: {format: email}
