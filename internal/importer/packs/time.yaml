# The Model Context Protocol project's time server.
upstream: {command: [uvx, mcp-server-time@2026.10.19], env: [SSL_CERT_FILE], shared: true}
programs: [mcp-server-time, mcp_server_time, mcp/time]
audience: public
drafted: [source_timezone, target_timezone, time, timezone]
tools:
  read:
    get_current_time: {description: Tell the date and time in a time zone., sends_text: false}
    convert_time: {description: Convert a time of day from one time zone to another., sends_text: false}
service: the clock
