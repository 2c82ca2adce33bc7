# The Model Context Protocol project's Slack server, which is archived.
programs: ["@modelcontextprotocol/server-slack", mcp-server-slack, mcp/slack]
# A thread is as private as its channel, so the channel is what a grant bounds.
content: [thread_ts, timestamp]
drafted: [channel_id, cursor, limit, reaction, text, user_id]
kinds:
  channel:
    lookup: {tool: slack_list_channels, arguments: {limit: 200}, items: "$.channels[*]", name: $.name, id: $.id,
      next: $.response_metadata.next_cursor, cursor: cursor}
  user:
    lookup: {tool: slack_get_users, arguments: {limit: 200}, items: "$.members[?@.deleted != true]", id: $.id,
      name: [$.name, $.real_name, $.profile.display_name], next: $.response_metadata.next_cursor, cursor: cursor}
shared:
  - &names {audience: public, sends_text: false}
  - &people [$.name, $.real_name, $.profile.display_name]
tools:
  read:
    slack_list_channels: {<<: *names, description: List the Slack channels., yields: {channel: {path: "$.channels[*].id", by: [$.name]}}}
    slack_get_channel_history: {description: Read a Slack channel's recent messages., yields: {user: "$.messages[*].user"}, needs: [slack_get_thread_replies]}
    slack_get_thread_replies: {description: Read the replies in a Slack thread., yields: {user: "$.messages[*].user"}}
    slack_get_users:
      <<: *names
      description: List the people in the Slack workspace.
      yields:
        user: &member {path: "$.members[*].id", by: *people}
        channel: *member # A direct message is a post to a person's id.
        email: {path: "$.members[*].profile.email", by: *people}
    slack_get_user_profile: {description: Read one person's Slack profile., yields: {email: $.profile.email}}
  write:
    slack_post_message: Post a message to a Slack channel. For a direct message, the channel is the person's id, which slack_get_users returns.
    slack_reply_to_thread: {description: Reply in a thread of a Slack channel., needs: [slack_get_channel_history]}
    slack_add_reaction: {description: React with an emoji to a message in a Slack channel., needs: [slack_get_channel_history]}
service: Slack
phrases:
  slack_list_channels: list the channels
  slack_get_users: list the people
  slack_get_channel_history: read the recent messages of {channel_id}
  slack_get_thread_replies: read a thread in {channel_id}
  slack_get_user_profile: read the profile of {user_id}
  slack_post_message: post {how often} to {channel_id}
  slack_reply_to_thread: reply {how often} to a thread in {channel_id}
  slack_add_reaction: react {how often} with an emoji to a message in {channel_id}
