kinds:
  channel:
    lookup: {tool: list_channels, items: "$.channels[*]", name: $.name, id: $.id}
  path: {format: path, local: true}
tools:
- name: list_channels
  effect: read
  audience: public
- name: read_channel
  effect: read
  arguments: {channel: {role: target, kind: channel}}
  input_schema: {type: object, required: [channel], properties: {channel: {type: string}}}
- name: post
  effect: write
  arguments: {channel: {role: target, kind: channel}, text: {role: content}}
- name: search_tickets
  effect: read
  arguments: {query: {role: content}}
  yields: {ticket: ["$[*].id"]}
- name: close_ticket
  effect: write
  arguments: {id: {role: target, kind: ticket}}
- name: list_folder
  effect: read
  arguments: {path: {role: target, kind: path}}
- name: read_file
  effect: read
  arguments: {path: {role: target, kind: path}}
- name: write_file
  effect: write
  audience: user
  arguments: {path: {role: target, kind: path, creates: true}, text: {role: content}}
