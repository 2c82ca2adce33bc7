# A project tracker.
tools:
  - name: list_projects
    description: List all projects.
    phrase: List projects
    effect: read
    input_schema: {type: object, properties: {}}
    arguments: {}
    yields:
      project: ["$.projects[*].name"]
  - name: get_project
    description: Read a project's description, status, lead and open tickets.
    phrase: Read {the project}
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
    phrase: Create a ticket in {the project}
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
    phrase: Delete {the project}
    effect: destructive
    input_schema:
      type: object
      properties: {project: {type: string, description: The project's name.}}
      required: [project]
    arguments:
      project: {role: target, kind: project}
kinds:
  project:
    directory: {Website: Website, Mobile: Mobile, Billing: Billing}
  email: {format: email}
