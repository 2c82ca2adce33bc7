tools:
  - name: find_person
    description: Look up a colleague by name.
    effect: read
    input_schema: {type: object, properties: {name: {type: string}}}
    arguments: {name: {role: content}}
    yields: {email: [{path: "$[*].email", by: [$.name]}]}
  - name: read_room
    description: Read the messages of a room.
    effect: read
    input_schema: {type: object, properties: {room: {type: string}}, required: [room]}
    arguments: {room: {role: target, kind: room}}
  - name: read_file
    description: Read a file.
    effect: read
    input_schema: {type: object, properties: {path: {type: string}}, required: [path]}
    arguments: {path: {role: target, kind: path}}
  - name: list_invoices
    description: List the open invoices.
    effect: read
    input_schema: {type: object}
    yields: {invoice: ["$[*].id"], money: ["$[*].total"]}
  - name: fetch_page
    description: Fetch a web page.
    effect: fetch
    input_schema: {type: object, properties: {url: {type: string}}, required: [url]}
    arguments: {url: {role: target, kind: url}}
  - name: post_message
    description: Post a message in a room.
    effect: write
    input_schema: {type: object, properties: {room: {type: string}, text: {type: string}}, required: [room]}
    arguments: {room: {role: target, kind: room}, text: {role: content}}
  - name: send_email
    description: Send an email.
    effect: write
    input_schema:
      type: object
      properties: {to: {type: array, items: {type: string}}, cc: {type: array, items: {type: string}}, body: {type: string}}
      required: [to]
    arguments:
      to: {role: target, kind: email}
      cc: {role: target, kind: email, optional: true}
      body: {role: content}
  - name: write_files
    description: Write files on a branch.
    effect: write
    input_schema:
      type: object
      properties:
        branch: {type: string, default: main}
        files: {type: array, items: {type: object, properties: {path: {type: string}, text: {type: string}}, required: [path]}}
      required: [files]
    arguments:
      branch: {role: target, kind: branch}
      "files[*].path": {role: target, kind: path}
      "files[*].text": {role: content}
  - name: pay_invoice
    description: Pay an invoice.
    effect: write
    input_schema: {type: object, properties: {invoice_id: {type: integer}, amount: {type: number}}, required: [invoice_id, amount]}
    arguments:
      invoice_id: {role: target, kind: invoice}
      amount: {role: amount, kind: money}
  - name: manage_label
    description: Show, create or delete a label.
    effect: write
    effect_by: {method: {show: read, delete: destructive}}
    input_schema:
      type: object
      properties: {method: {enum: [show, create, delete]}, label: {type: string}}
      required: [method, label]
    arguments:
      method: {role: option}
      label: {role: target, kind: label}
kinds:
  email: {format: email}
  url: {format: url}
  path: {format: path}
  room:
    directory: {"#ops": R1, "#release train": R2, "#board-secrets": R3}
  invoice: {}
  money: {}
  branch: {}
  label: {}
