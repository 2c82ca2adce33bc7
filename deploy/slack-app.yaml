# The manifest of Remit's Slack app. docs/channels.md says how to install it.
display_information:
  name: Remit
  description: Asks you before an AI agent does what you did not ask for.
features:
  app_home:
    messages_tab_enabled: true
    messages_tab_read_only_enabled: true
  bot_user:
    display_name: Remit
    always_online: true
oauth_config:
  scopes:
    bot: ["chat:write", "users:read", "users:read.email"]
settings:
  interactivity:
    is_enabled: true
  socket_mode_enabled: true
  org_deploy_enabled: false
  token_rotation_enabled: false
