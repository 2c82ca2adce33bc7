# fga model test --tests tracker.fga.yaml
name: tracker
model_file: fga.mod
tuples:
  - {user: "project:website", relation: project, object: "ticket:WEB-1"}
  - {user: "project:billing", relation: project, object: "ticket:BIL-1"}
  - {user: "user:anne", relation: editor, object: "project:website"}
  - user: task:t_1/p1/ticket
    relation: editor
    object: project:website
    condition: &until {name: expiration, context: {expires_at: "2030-01-01T12:00:00Z"}}
  - {user: "task:t_1", relation: can_call, object: "grant:t_1/p1", condition: *until}
  - {user: "task:*", relation: can_call, object: "tool:list_tickets"}
tests:
  - name: a project's grant reaches its own tickets and no others
    check:
      - {user: "task:t_1/p1/ticket", object: "ticket:WEB-1", context: &before {current_time: "2030-01-01T11:59:59Z"}, assertions: {can_edit: true}}
      - {user: "task:t_1/p1/ticket", object: "ticket:BIL-1", context: *before, assertions: {can_edit: false}}
      - {user: "task:t_1/p2/ticket", object: "ticket:WEB-1", context: *before, assertions: {can_edit: false}}
      - {user: "user:anne", object: "ticket:WEB-1", assertions: {can_edit: true}}
  - name: every grant expires
    check:
      - {user: "task:t_1", object: "grant:t_1/p1", context: *before, assertions: {can_call: true}}
      - {user: "task:t_1", object: "grant:t_1/p1", context: &after {current_time: "2030-01-01T12:00:00Z"}, assertions: {can_call: false}}
      - {user: "task:t_1/p1/ticket", object: "ticket:WEB-1", context: *after, assertions: {can_edit: false}}
  - name: a standing tool is every task's
    check:
      - {user: "task:t_2", object: "tool:list_tickets", assertions: {can_call: true}}
      - {user: "task:t_2", object: "tool:close_ticket", assertions: {can_call: false}}
