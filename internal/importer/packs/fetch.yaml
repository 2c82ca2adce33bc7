# The Model Context Protocol project's fetch server. It sends no cookies, and refuses private addresses.
upstream: {command: [uvx, mcp-server-fetch@2026.10.24], env: [SSL_CERT_FILE], shared: true}
programs: [mcp-server-fetch, mcp_server_fetch, mcp/fetch]
audience: public
content: [max_length, start_index, raw]
drafted: [url]
tools:
  fetch:
    fetch: Fetch a web page as Markdown, or with raw as HTML. A long page continues at start_index.
service: the web fetcher
phrases:
  fetch: fetch {url}
