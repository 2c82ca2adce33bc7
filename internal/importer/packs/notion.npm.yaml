# Notion's own npm server, which passes each call to Notion's API and returns the answer as it is.
programs: ["@notionhq/notion-mcp-server", notion-mcp-server, mcp/notion]
content: [title, description, properties, children, rich_text, after, icon, type, query, filter, filter_properties, sort, sorts, start_cursor,
  page_size, property_id, include_transcript, insert_content, update_content, replace_content, replace_content_range, parent.type]
arguments:
  # A page is a block, and a search finds pages and data sources together, so all share one kind.
  page_id: &page {role: target, kind: page}
  block_id: *page
  database_id: *page
  data_source_id: *page
  parent.page_id: *page
  parent.database_id: *page
  user_id: {role: target, kind: user}
  cover: {role: target, optional: true} # Notion loads it from a URL.
  archived: &flag {role: option, usual: [false]}
  in_trash: *flag
kinds:
  page: {case: insensitive}
shared:
  - &names {audience: public, sends_text: false}
  - &free {role: content}
  # Anyone who can edit a page sets its title, so `where` reads nothing.
  - &found {page: "$.results[*].id"}
tools:
  read:
    API-post-search: {description: Find Notion pages and data sources by title., yields: *found}
    API-retrieve-a-page: Read a page's properties.
    API-retrieve-a-page-property: Read one property of a page.
    API-retrieve-page-markdown: Read a page's content as Markdown.
    API-get-block-children: {description: Read the blocks of a page or of another block., yields: *found}
    API-retrieve-a-block: Read one block.
    API-retrieve-a-comment: Read the comments on a page or a block.
    API-retrieve-a-database: {description: "Read a database, with its data sources.", yields: {page: "$.data_sources[*].id"}}
    API-retrieve-a-data-source: Read the columns of a data source.
    API-query-data-source: {description: Read the rows of a data source., arguments: {archived: *free, in_trash: *free}, yields: *found}
    API-list-data-source-templates: List the templates of a data source.
    API-get-self: {<<: *names, description: Show the integration that the token is for.}
    API-get-user: {description: Read one person's name and address., yields: {email: $.person.email}}
    API-get-users:
      <<: *names
      description: List the people in the workspace.
      yields: {user: {path: "$.results[*].id", by: [$.name]}, email: {path: "$.results[*].person.email", by: [$.name]}}
  write:
    API-post-page: {description: Create a page under a page or in a database., yields: {page: $.id}}
    API-patch-page:
      description: Change a page's properties, or move it to the trash.
      effect_by: {archived: &trashes {"true": destructive}, in_trash: *trashes}
    API-patch-block-children: Add blocks to a page or to another block.
    API-update-a-block: {description: "Change a block, or move it to the trash.", effect_by: {archived: *trashes}}
    API-update-page-markdown:
      description: Add to, edit or replace a page's content as Markdown.
      needs: [API-retrieve-page-markdown]
      effect_by:
        type: {replace_content: destructive, replace_content_range: destructive}
        update_content.allow_deleting_content: *trashes
      arguments:
        type: {role: option, usual: [insert_content, update_content]}
        update_content.allow_deleting_content: *flag
    API-move-page: Move a page under another parent, whose readers can then see it.
    API-create-a-comment: Comment on a page.
    API-create-a-data-source: Create a data source.
  destructive:
    API-update-a-data-source: Change a data source's title or columns. A column that is set to null is deleted.
    API-delete-a-block: Move a block or a page to the trash.
service: Notion
phrases:
  API-post-search: find pages and data sources by title
  API-retrieve-a-page: read the properties of {the page_id}
  API-retrieve-a-page-property: read a property of {the page_id}
  API-retrieve-page-markdown: read {the page_id}
  API-get-block-children: read the blocks under {block_id}
  API-retrieve-a-comment: read the comments on {block_id}
  API-post-page: ["create a page under {the parent.page_id}", "create a page in a database or under a page"]
  API-patch-page: change or trash {the page_id}
  API-patch-block-children: add blocks under {block_id}
  API-update-a-block: change or trash a block
  API-update-page-markdown: add to, edit or replace the content of {the page_id}
  API-move-page: move {the page_id} under another parent, whose readers can then see it
  API-create-a-comment: comment on {the parent.page_id}
  API-update-a-data-source: change a data source, or delete its columns
