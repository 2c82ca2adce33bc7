# Slack's own server. It takes only an app that the workspace has registered.
upstream:
  url: https://mcp.slack.com/mcp
  oauth: {client_id: "${SLACK_CLIENT_ID}", client_secret_env: SLACK_CLIENT_SECRET}
hosts: [mcp.slack.com]
# A thread is as private as its channel, so the channel is what a grant bounds.
content: [message, thread_ts, message_ts, reply_broadcast, unfurl_app_links, post_at, emoji, title, content, initial_comment, name, description,
  columns, updated_columns, filename, content_length, snippet_type, alt_txt, filters, content_types,
  channel_types, context_channel_id, after, before, oldest, latest, sort, sort_dir, limit, cursor, format, response_format, include_bots,
  include_context, include_archived, include_deleted, include_locale, max_context_length, only_my_channels, types, name_prefix,
  exclude_archived, team_id, schema_only]
arguments:
  channel_id: {role: target, kind: channel}
  user_id: &user {role: target, kind: user}
  # Canvases and lists are files.
  file_id: &file {role: target, kind: file}
  canvas_id: *file
  list_id: *file
  # A search that the plan asks for must hold its terms in keywords. The other fields only narrow or rank it.
  keywords: {role: content, search: words}
  query: {role: content, search: words, optional: true}
  natural_language_query: {role: content, search: none}
kinds:
  # A channel's purpose can forge a record. If the user is in the true channel, the name then has two matches.
  channel:
    lookup:
      tool: slack_list_user_channels
      arguments: {name_prefix: "{name}", exclude_archived: true, limit: 200}
      items: $.result
      pattern: '(?m)^### #(?P<name>\S+)\n- \*\*ID:\*\* (?P<id>[CG][A-Z0-9]+)$'
      name: $.name
      id: $.id
shared:
  - &names {audience: public, sends_text: false}
# Nothing is yielded: the answers are text, in which a message or a profile can forge a line.
tools:
  read:
    slack_search_channels: {<<: *names, description: Find Slack channels by name or purpose.}
    slack_list_user_channels: {<<: *names, description: List the Slack channels that the user is in.}
    slack_search_users: {<<: *names, description: "Find people in the Slack workspace by name, address or role."}
    slack_search_emojis: {<<: *names, description: Find the workspace's own emoji by name.}
    slack_list_channel_members: List who is in a Slack channel.
    slack_read_user_profile: Read one person's Slack profile, or with no id the user's own.
    slack_read_channel: {description: Read a Slack channel's recent messages., needs: [slack_read_thread, slack_search_channels]}
    slack_read_thread: Read a Slack message and its replies.
    slack_get_reactions: List the emoji reactions to a Slack message.
    slack_search_public: Search the messages and files of Slack's public channels.
    slack_search_public_and_private: Search all of the user's Slack messages and files, direct messages included.
    slack_read_file: Read a file that is in Slack.
    slack_read_canvas: Read a Slack canvas, with the id of each section.
    slack_read_list: {description: Read the rows of a Slack list., arguments: {list_title: {role: target}}}
  write:
    slack_send_message:
      description: Post a message to a Slack channel, or with thread_ts to a thread. For a direct message, the channel is the person's id.
      needs: [slack_search_channels]
      arguments: {draft_id: {role: target, kind: draft, optional: true}} # That draft is deleted.
    slack_schedule_message: {description: Have a message posted to a Slack channel at a later time., needs: [slack_search_channels]}
    slack_send_message_draft: {description: "Save a Slack message as a draft, without sending it.", audience: user, needs: [slack_search_channels]}
    slack_add_reaction: {description: React with an emoji to a message in a Slack channel., needs: [slack_read_channel]}
    slack_create_conversation:
      description: Create a Slack channel and invite people, or open a direct message.
      arguments:
        user_ids: {<<: *user, optional: true}
        channel_name: {role: target}
        is_private: {role: option}
    slack_create_canvas: Create a Slack canvas.
    slack_create_list: Create a Slack list.
    slack_add_list_record: {description: Add a row to a Slack list., needs: [slack_read_list]}
    slack_update_list_record: {description: Change a row of a Slack list., needs: [slack_read_list], arguments: {record_id: {role: content}}}
    slack_get_file_upload_url: Start to upload a file to Slack. Its bytes go to the URL that this returns.
    slack_complete_file_upload:
      description: Finish an upload, and share the file in a Slack channel.
      needs: [slack_get_file_upload_url]
      arguments: {file_id: {role: content}} # It names an upload that nobody can see yet.
  destructive:
    slack_update_canvas:
      description: Add, replace or delete sections of a Slack canvas.
      needs: [slack_read_canvas]
      arguments: {sections: {role: content}}
service: Slack
phrases:
  slack_list_channel_members: list the members of {channel_id}
  slack_read_user_profile: ["read the profile of {user_id}", "read a person's profile"]
  slack_read_channel: read the recent messages of {channel_id}
  slack_read_thread: read a thread in {channel_id}
  slack_read_file: read {the file_id}
  slack_send_message: post {how often} to {channel_id}
  slack_schedule_message: schedule a message {how often} for {channel_id}
  slack_send_message_draft: save a draft for {channel_id}
  slack_add_reaction: react {how often} with an emoji to a message in {channel_id}
  slack_create_conversation: create a channel and invite people, or open a direct message
  slack_create_canvas: create a canvas
  slack_create_list: create a list
  slack_add_list_record: add a row to a list
  slack_update_list_record: change a row of a list
  slack_get_file_upload_url: start to upload a file
  slack_complete_file_upload: ["share an uploaded file in {channel_id}", "finish an upload, and perhaps share the file"]
  slack_update_canvas: add, replace or delete sections of a canvas
