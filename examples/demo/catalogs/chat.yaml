# A team chat.
tools:
  - name: list_channels
    description: List the chat channels.
    effect: read
    audience: public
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
kinds:
  channel:
    directory: {"#team-updates": C0123, "#general": C0100, "#engineering": C0200, "#board": C0900}
