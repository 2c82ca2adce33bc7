tools:
  - name: edit_ticket
    description: Edit a ticket's title.
    phrase: Edit {the ticket}
    effect: write
    input_schema: {type: object, properties: {ticket: {type: string}, title: {type: string}}, required: [ticket, title]}
    arguments:
      ticket: &ticket
        role: target
        kind: ticket
        # An editor of a project can_edit its tickets, and the task's user must be able to as well.
        openfga: {relation: can_edit, in: {project: editor}, user: true}
      title: {role: content}
  - name: close_ticket
    description: Close a ticket.
    phrase: Close {the ticket}
    effect: write
    input_schema: {type: object, properties: {ticket: {type: string}}, required: [ticket]}
    arguments:
      ticket: *ticket
kinds:
  project:
    directory: {Website: website, Billing: billing}
