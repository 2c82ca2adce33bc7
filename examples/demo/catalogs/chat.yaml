# A team chat.
tools:
  - name: list_channels
    description: List the chat channels.
    phrase: List channels
    effect: read
    audience: public
    input_schema: {type: object, properties: {}}
    arguments: {}
  - name: read_channel
    description: Read the recent messages of a chat channel.
    phrase: Read the messages of {channel_id}
    effect: read
    input_schema:
      type: object
      properties: {channel_id: {type: string}}
      required: [channel_id]
    arguments:
      channel_id: {role: target, kind: channel}
  - name: post_message
    description: Post a message to a chat channel.
    phrase: Post {how often} to {channel_id}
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
