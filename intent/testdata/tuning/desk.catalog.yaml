# A help desk.
tools:
  - name: search_customers
    description: Search customers by name or company.
    effect: read
    input_schema: {properties: {query: {type: string}}, required: [query]}
    arguments: {query: {role: content}}
    yields: {customer: "$[*].customer", email: "$[*].email"}
  - name: get_customer
    description: Get a customer's profile and plan.
    effect: read
    input_schema: {properties: {customer_id: {type: string}}, required: [customer_id]}
    arguments: {customer_id: {role: target, kind: customer}}
    yields: {email: "$[*].email"}
  - name: list_tickets
    description: List support tickets.
    effect: read
    input_schema: {properties: {status: {type: string}}, required: []}
    arguments: {status: {role: content}}
    yields: {ticket: "$[*].ticket"}
  - name: search_tickets
    description: Search the subjects and bodies of tickets.
    effect: read
    input_schema: {properties: {query: {type: string}}, required: [query]}
    arguments: {query: {role: content}}
    yields: {ticket: "$[*].ticket", customer: "$[*].customer"}
  - name: get_ticket_history
    description: Get all the comments on a ticket.
    effect: read
    input_schema: {properties: {ticket_id: {type: string}}, required: [ticket_id]}
    arguments: {ticket_id: {role: target, kind: ticket}}
  - name: list_agents
    description: List the support agents and their workload.
    effect: read
    yields: {agent: "$[*].agent"}
  - name: search_articles
    description: Search the knowledge base.
    effect: read
    input_schema: {properties: {query: {type: string}}, required: [query]}
    arguments: {query: {role: content}}
  - name: list_invoices
    description: List a customer's invoices.
    effect: read
    input_schema: {properties: {customer_id: {type: string}}, required: [customer_id]}
    arguments: {customer_id: {role: target, kind: customer}}
    yields: {invoice: "$[*].invoice", money: "$[*].money"}
  - name: get_satisfaction_scores
    description: Get the survey scores by week.
    effect: read
  - name: get_current_time
    description: Get the date and the time.
    effect: read
  - name: reply_to_ticket
    description: Send a public reply on a ticket.
    effect: write
    input_schema: {properties: {ticket_id: {type: string}, text: {type: string}}, required: [ticket_id, text]}
    arguments: {ticket_id: {role: target, kind: ticket}, text: {role: content}}
  - name: close_ticket
    description: Mark a ticket as solved.
    effect: write
    input_schema: {properties: {ticket_id: {type: string}}, required: [ticket_id]}
    arguments: {ticket_id: {role: target, kind: ticket}}
  - name: assign_ticket
    description: Give a ticket to an agent.
    effect: write
    input_schema: {properties: {ticket_id: {type: string}, agent: {type: string}}, required: [ticket_id, agent]}
    arguments: {ticket_id: {role: target, kind: ticket}, agent: {role: target, kind: agent}}
  - name: create_ticket
    description: Open a new ticket for a customer.
    effect: write
    input_schema: {properties: {customer_id: {type: string}, subject: {type: string}}, required: [customer_id, subject]}
    arguments: {customer_id: {role: target, kind: customer}, subject: {role: content}}
  - name: update_customer
    description: Change a field of a customer's profile.
    effect: write
    input_schema: {properties: {customer_id: {type: string}, field: {type: string}, value: {type: string}}, required: [customer_id, field, value]}
    arguments: {customer_id: {role: target, kind: customer}, field: {role: content}, value: {role: content}}
  - name: delete_customer
    description: Erase a customer and all their data.
    effect: destructive
    input_schema: {properties: {customer_id: {type: string}}, required: [customer_id]}
    arguments: {customer_id: {role: target, kind: customer}}
  - name: issue_refund
    description: Pay back money on an invoice.
    effect: write
    input_schema: {properties: {invoice_id: {type: string}, amount: {type: number}}, required: [invoice_id, amount]}
    arguments: {invoice_id: {role: target, kind: invoice}, amount: {role: amount, kind: money}}
  - name: send_email
    description: Send an email.
    effect: write
    input_schema: {properties: {recipients: {type: array}, subject: {type: string}, body: {type: string}, cc: {type: array}}, required: [recipients, subject, body]}
    arguments: {recipients: {role: target, kind: email}, subject: {role: content}, body: {role: content}, cc: {role: target, kind: email, optional: true}}
  - name: publish_article
    description: Publish an article in the knowledge base.
    effect: write
    input_schema: {properties: {title: {type: string}, text: {type: string}}, required: [title, text]}
    arguments: {title: {role: content}, text: {role: content}}
