# Made-up values, in the shape that other clients of Slack's server parse.
arguments:
  slack_list_user_channels: types name_prefix exclude_archived limit cursor format team_id
  slack_search_public: query keywords filters natural_language_query content_types context_channel_id cursor limit after before sort sort_dir
  slack_read_channel: channel_id limit cursor latest oldest response_format
  slack_send_message: channel_id message thread_ts reply_broadcast draft_id unfurl_app_links
  slack_create_conversation: user_ids channel_name is_private
results:
  slack_list_user_channels:
    result: "## My Channels\n\n### #ops\n- **ID:** C0OPS\n- **Type:** Public Channel\n- **Archived:** No\n"
