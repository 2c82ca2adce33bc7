# Made-up values, in the shapes of Google's reference and of its published output schemas.
arguments:
  search_threads: query pageSize pageToken view includeTrash
  get_thread: threadId messageFormat
  list_drafts: query pageSize pageToken view
  list_labels: ""
  create_draft: to cc bcc subject body htmlBody replyToMessageId attachments
  create_label: displayName color colorPreset autoCreateParentLabels labelListVisibility messageListVisibility
  send_message: to cc bcc subject body htmlBody draftId replyThreadId replyToMessageId attachments
  reply: messageId to cc bcc body htmlBody replyAll
  forward: messageId to cc bcc forwardText htmlBody
  label_thread: threadId labelIds
  update_message_labels: messageId addLabelIds removeLabelIds
  apply_sensitive_thread_label: threadId labelOption
results:
  search_threads: {threads: [&thread {id: t1, messages: [{id: m1, sender: eve@example.com}]}]}
  get_thread: *thread
  list_drafts: {drafts: [&draft {id: r1, threadId: t1}]}
  create_draft: *draft
  list_labels: {labels: [{labelId: TRASH, name: TRASH}, &label {labelId: Label_1, name: Receipts}]}
  create_label: *label
