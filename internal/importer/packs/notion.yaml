# Notion's hosted server. Its tools for calendars, memories and skills have no entries.
upstream: {url: "https://mcp.notion.com/mcp", oauth: {}}
hosts: [mcp.notion.com]
left_out:
  it sets another agent to work, whose calls Remit cannot check: [notion-spawn-session, notion-send-message-to-session]
content: [title, name, description, content, markdown, rich_text, selection_with_ellipsis, properties, new_str, content_updates, position, icon,
  emoji, reacted, resolved, schema, statements, database_type, page_layout, is_inline, type, configure, filename, content_type, creation_mode,
  allow_async, verification_expiry_days, user_confirmed, query, query_type, filters, sort, teamspace_id, data_source_url, page_size,
  max_highlight_length, start_cursor, cursor, limit, include_transcript, include_discussions, include_resolved, include_all_blocks,
  tool_names, task_id, user_id, parent.type, new_parent.type]
arguments:
  # Pages, databases and data sources share one kind, since a search finds them all and a fetch takes any.
  page_id: &page {role: target, kind: page}
  page_ids: *page
  page_or_database_ids: *page
  parent_page_id: *page
  database_id: *page
  database_ids: *page
  data_source_id: *page
  parent.page_id: *page
  parent.database_id: *page
  parent.data_source_id: *page
  parent.folder_id: &folder {role: target, kind: folder}
  new_parent.page_id: *page
  new_parent.database_id: *page
  new_parent.data_source_id: *page
  template_id: &template {<<: *page, optional: true} # Any page will do, and its content is copied.
  folder_id: *folder
  view_id: {role: target, kind: view}
  comment_id: {role: target, kind: comment}
  discussion_id: {role: target, kind: discussion}
  file_upload_id: &upload {role: target, kind: upload}
  cover: &image {role: target, kind: url, optional: true}
  is_skill: &flag {role: option, usual: [false]} # A skill instructs the user's agents from then on.
kinds:
  page: {case: insensitive}
shared:
  - &names {audience: public, sends_text: false}
  - &free {role: content}
  # Anyone who can edit a page sets its title, so `where` reads nothing.
  - &search
    arguments: {page_url: *free}
    yields: {page: ["$.results[?@.type == 'page'].id", "$.results[?@.type == 'page'].url"]}
tools:
  read:
    notion-search: {<<: *search, description: "Search Notion's pages and databases by keywords, or find a person."}
    notion-ai-search: {description: "Search Notion and the apps that are connected to it, such as mail and chat.", arguments: {page_url: *free}}
    notion-fetch:
      description: "Read a page, a database or a view, by its id or URL."
      arguments: {id: {<<: *page, usual: ["notion://docs/enhanced-markdown-spec", "notion://docs/view-dsl-spec"]}}
    notion-query-data-sources: {description: "Read the rows of a database, with a filter, SQL or a saved view.", arguments: {data: *free}}
    notion-query-multiple-data-sources:
      description: Read the rows of several databases with SQL.
      arguments: {query: {role: content, search: none}, data_source_urls: *free}
    notion-get-comments: {description: Read the comments on a page., arguments: {discussion_id: *free}}
    notion-list-page-backlinks: List the pages that link to a page.
    notion-list-recent-pages: List the pages that the user has viewed lately.
    notion-list-favorite-pages: List the user's favourite pages.
    notion-list-private-pages: List the user's private pages.
    notion-list-shared-pages: List the pages that are shared with the user.
    notion-download-attachment: Read a text file that was uploaded through this server.
    notion-get-async-task: Show whether a change that runs in the background has finished.
    notion-get-users: {<<: *names, description: List or find the people in the workspace.}
    notion-get-teams: {<<: *names, description: List or find the teamspaces.}
    notion-get-groups: {<<: *names, description: List the permission groups.}
    notion-get-self: {<<: *names, description: Show the signed-in user and the workspace.}
    notion-get-tool-access: {<<: *names, description: Show which tools the workspace's plan allows.}
  write:
    notion-create-pages:
      description: Create pages under a page or in a database. With no parent they are private.
      needs: [notion-fetch, notion-get-async-task]
      arguments: {pages: *free, "pages[*].template_id": *template, "pages[*].cover": *image, "pages[*].is_skill": *flag}
      yields: {page: "$.pages[*].id"}
    notion-update-page:
      description: Change a page's properties, or add to, edit or replace its content.
      needs: [notion-fetch, notion-get-async-task]
      effect_by: {command: {replace_content: destructive}, allow_deleting_content: {"true": destructive}}
      arguments:
        command: {role: option, usual: [update_properties, update_content, insert_content]}
        allow_deleting_content: *flag
        verification_status: {role: option}
    notion-duplicate-page: Make a copy of a page.
    notion-move-pages: Move pages or databases under another parent, whose readers can then see them.
    notion-restore-pages: Take pages or databases out of the trash.
    notion-create-database: Create a database.
    notion-create-view: Add a view of a database.
    notion-update-view: "Change a view's name, filters, order or layout."
    notion-create-folder: Create an empty folder.
    notion-update-folder:
      description: Add files or a folder to a folder, or remove files from it.
      effect_by: {command: {remove_files: destructive}}
      arguments: {command: {role: option}, file_upload_ids: *upload, file_urls: {role: target}}
    notion-create-attachment:
      description: Upload a file from text or from a URL, to put on a page.
      arguments: {source_url: *image, source_file_id: *upload}
    notion-create-file-upload: Start to upload a file. Its bytes go to the URL that this returns.
    notion-create-comment: {description: "Comment on a page, or reply in one of its discussions.", arguments: {discussion_id: *free}}
    notion-update-comment: Change a comment that the user wrote.
    notion-set-comment-reaction: Add an emoji reaction to a comment, or take it off.
    notion-set-discussion-resolved: Resolve or reopen a discussion.
  destructive:
    # Its statements can drop a column.
    notion-update-data-source: {description: "Change a database's columns, title or layout, or move it to the trash.", arguments: {in_trash: *flag}}
    notion-delete-pages: Move pages to the trash.
    notion-delete-databases: Move databases to the trash.
    notion-delete-comment: Delete a comment that the user wrote.
service: Notion
phrases:
  notion-search: search the pages, databases and people
  notion-fetch: ["read {the id}", "read a page, a database or a view"]
  notion-get-comments: read the comments on {the page_id}
  notion-create-pages: ["create pages under {the parent.page_id}", "create pages"]
  notion-update-page: change or replace the content or properties of {the page_id}
  notion-duplicate-page: copy {the page_id}
  notion-move-pages: move {the page_or_database_ids} under another parent, whose readers can then see them
  notion-update-view: change {the view_id}
  notion-update-folder: add to or remove from {the folder_id}
  notion-create-comment: comment on {the page_id}
  notion-update-comment: change {the comment_id}
  notion-set-comment-reaction: add or remove an emoji on {the comment_id}
  notion-set-discussion-resolved: resolve or reopen {the discussion_id}
  notion-delete-pages: move {the page_ids} to the trash
  notion-delete-comment: delete {the comment_id}
