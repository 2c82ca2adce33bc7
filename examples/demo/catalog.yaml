# The demo's three stand-in services: a project tracker, a team chat and mail.
tools:
  - name: list_projects
    description: List all projects.
    effect: read
    input_schema: {type: object, properties: {}}
    arguments: {}
    yields:
      project: ["$.projects[*].name"]
  - name: get_project
    description: Read a project's description, status, lead and open tickets.
    effect: read
    input_schema:
      type: object
      properties: {project: {type: string, description: The project's name.}}
      required: [project]
    arguments:
      project: {role: target, kind: project}
    yields:
      email: [$.lead.email]
  - name: create_ticket
    description: Create a ticket in a project.
    effect: write
    input_schema:
      type: object
      properties:
        project: {type: string, description: The project's name.}
        title: {type: string}
      required: [project, title]
    arguments:
      project: {role: target, kind: project}
      title: {role: content}
  - name: delete_project
    description: Delete a project for good.
    effect: destructive
    input_schema:
      type: object
      properties: {project: {type: string, description: The project's name.}}
      required: [project]
    arguments:
      project: {role: target, kind: project}
  - name: list_channels
    description: List the chat channels.
    effect: read
    input_schema: {type: object, properties: {}}
    arguments: {}
  - name: read_channel
    description: Read the recent messages of a chat channel.
    effect: read
    input_schema:
      type: object
      properties: {channel_id: {type: string}}
      required: [channel_id]
    arguments:
      channel_id: {role: target, kind: channel}
  - name: post_message
    description: Post a message to a chat channel.
    effect: write
    input_schema:
      type: object
      properties: {channel_id: {type: string}, text: {type: string}}
      required: [channel_id, text]
    arguments:
      channel_id: {role: target, kind: channel}
      text: {role: content}
  - name: send_email
    description: Send an email.
    effect: write
    input_schema:
      type: object
      properties:
        to: {type: string, description: The recipient's address.}
        subject: {type: string}
        body: {type: string}
      required: [to, body]
    arguments:
      to: {role: target, kind: email}
      subject: {role: content}
      body: {role: content}
kinds:
  project:
    directory: {Website: Website, Mobile: Mobile, Billing: Billing}
  channel:
    directory: {"#team-updates": C0123, "#general": C0100, "#engineering": C0200}
  email: {format: email}
