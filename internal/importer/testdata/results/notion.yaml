# Made-up values, in the shapes of published results of Notion's hosted server.
arguments:
  notion-search: query query_type data_source_url page_url teamspace_id filters sort page_size max_highlight_length
  notion-fetch: id include_transcript include_discussions
  notion-create-pages: pages parent creation_mode allow_async
  notion-update-page: page_id command properties new_str content content_updates position allow_deleting_content template_id icon cover is_skill
  notion-move-pages: page_or_database_ids new_parent
results:
  notion-search: {results: [{id: p1, title: Plans, url: "https://app.notion.com/p/p1", type: page}], type: workspace_search}
  notion-create-pages: {pages: [{id: p2, url: "https://app.notion.com/p/p2"}]}
