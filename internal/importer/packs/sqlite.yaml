# The Model Context Protocol project's SQLite server. It does not start with version 2 of the Python SDK.
upstream: {command: [uvx, --with, "mcp<2", mcp-server-sqlite@2025.4.25], env: [SSL_CERT_FILE]}
programs: [mcp-server-sqlite, mcp_server_sqlite, mcp/sqlite]
takes: {what: file, flags: [--db-path]}
audience: user
content: [table_name, insight]
shared:
  - &names {audience: public, sends_text: false}
  - &schema [list_tables, describe_table]
# Nothing is yielded: a query can make any value look like a row.
tools:
  read:
    list_tables: {<<: *names, description: List the tables of the database.}
    describe_table: {<<: *names, description: List the columns of a table.}
    # The server runs one statement, which must start with SELECT.
    read_query:
      description: Run one SELECT statement.
      needs: *schema
      arguments: {query: {role: content, search: code}}
  write:
    # The statement must start with CREATE TABLE, so it changes nothing that exists.
    create_table:
      description: Run one CREATE TABLE statement.
      needs: *schema
      arguments: {query: {role: content, search: none}}
    append_insight: Add a finding to the server's memo.
  destructive:
    # It also runs DROP, and VACUUM INTO any file. Remit reads no SQL, so each statement needs naming or approving.
    write_query:
      description: Run one statement that changes the database, such as INSERT, UPDATE or DELETE.
      needs: [list_tables, describe_table, read_query]
      arguments: {query: {role: target}}
service: SQLite
phrases:
  read_query: run a SELECT statement
  create_table: create a table
  write_query: change the database with {query}
