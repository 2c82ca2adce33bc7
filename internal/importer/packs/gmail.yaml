# Google's own server. Its /mcp/v1 also sends mail, but asks the host to confirm that, and the gateway
# relays no such question. So the pack uses the endpoint that Google gives for hosts which cannot ask.
upstream:
  url: https://gmailmcp.googleapis.com/mcp/v1self
  oauth:
    client_id: ${GMAIL_CLIENT_ID}
    client_secret_env: GMAIL_CLIENT_SECRET
    scopes: ["https://www.googleapis.com/auth/gmail.modify"] # The server would also ask to delete for good.
hosts: [gmailmcp.googleapis.com]
content: [subject, body, htmlBody, forwardText, attachments, query, pageSize, pageToken, view, messageFormat, includeTrash, displayName,
  color, colorPreset, autoCreateParentLabels, labelListVisibility, messageListVisibility]
arguments:
  to: {role: target, kind: email}
  cc: &copy {role: target, kind: email, optional: true}
  bcc: *copy
  attachments[*].id: {role: target, kind: attachment, optional: true} # One that is in the mailbox already.
  messageId: &message {role: target, kind: message}
  replyToMessageId: {<<: *message, optional: true} # A draft quotes that message.
  threadId: &thread {role: target, kind: thread}
  replyThreadId: {<<: *thread, optional: true}
  draftId: {role: target, kind: draft}
  labelId: &label {role: target, kind: label}
  labelIds: *label
  addLabelIds: {<<: *label, optional: true}
  removeLabelIds: {<<: *label, optional: true}
  labelOption: {role: option}
kinds:
  label:
    directory: {Inbox: INBOX, Unread: UNREAD, Starred: STARRED, Important: IMPORTANT}
    lookup: {tool: list_labels, items: "$.labels[*]", name: $.name, id: $.labelId, next: $.nextPageToken, cursor: pageToken}
shared:
  - &relabels {audience: user, needs: [list_labels]}
# No sender or recipient is yielded: anyone can write to a mailbox.
tools:
  read:
    search_threads:
      description: Search the mail with a Gmail query.
      yields: {thread: "$.threads[*].id", message: "$.threads[*].messages[*].id"}
    get_thread: {description: Read a mail thread., yields: {message: "$.messages[*].id"}}
    get_message: Read one email.
    list_drafts: {description: List or search the drafts., yields: {draft: "$.drafts[*].id"}}
    get_draft: Read a draft.
    list_labels:
      description: List the mail labels.
      audience: public
      sends_text: false
      # Those two would make a change of labels as good as a deletion.
      yields: {label: {path: "$.labels[?@.labelId != 'TRASH' && @.labelId != 'SPAM'].labelId", by: [$.name]}}
    list_filters: List the mail filters.
  write:
    send_message: Send an email, or with draftId a draft to whoever it is addressed to.
    reply:
      description: Reply to an email. Without to, the reply goes to its sender.
      arguments: {replyAll: {role: option, usual: [false]}}
    forward: Forward an email.
    create_draft: {description: Save an email as a draft., audience: user, arguments: {to: *copy}, yields: {draft: $.id}}
    update_draft: {description: Change a draft. Attachments that are not given again are removed., audience: user, arguments: {to: *copy}}
    create_label: {description: Create a mail label., audience: user, yields: {label: $.labelId}}
    update_label: {<<: *relabels, description: Rename a mail label or change how it is shown.}
    label_message: {<<: *relabels, description: "Add labels to an email, as to star it."}
    label_thread: {<<: *relabels, description: Add labels to a mail thread.}
    unlabel_message: {<<: *relabels, description: "Take labels off an email, as to archive it or mark it read."}
    unlabel_thread: {<<: *relabels, description: "Take labels off a mail thread, as to archive it or mark it read."}
    update_message_labels: {<<: *relabels, description: Add some labels to an email and take others off.}
    untrash_message: {description: Take an email out of the trash., audience: user}
    untrash_thread: {description: Take a mail thread out of the trash., audience: user}
    unmark_message_spam: {description: Say that an email is not spam., audience: user}
    unmark_thread_spam: {description: Say that a mail thread is not spam., audience: user}
  destructive:
    trash_message: {description: Move an email to the trash., audience: user}
    trash_thread: {description: Move a mail thread to the trash., audience: user}
    mark_message_spam: {description: Mark an email as spam., audience: user}
    mark_thread_spam: {description: Mark a mail thread as spam., audience: user}
    apply_sensitive_message_label: {description: Move an email to the trash or to spam., audience: user}
    apply_sensitive_thread_label: {description: Move a mail thread to the trash or to spam., audience: user}
    delete_label: {<<: *relabels, description: "Delete a mail label, and take it off all mail."}
service: Gmail
phrases:
  search_threads: search the mail
  get_thread: read {the threadId}
  get_message: read {the messageId}
  get_draft: read {the draftId}
  send_message: send an email or a saved draft
  reply: reply to {the messageId} {how often}, by default to its sender
  forward: ["forward {the messageId} to {to}", "forward {the messageId}"]
  update_draft: change {the draftId}
  update_label: change {the labelId}
  label_message: add labels to {the messageId}
  label_thread: add labels to {the threadId}
  unlabel_message: take labels off {the messageId}
  unlabel_thread: take labels off {the threadId}
  update_message_labels: change the labels of {the messageId}
  untrash_message: take {the messageId} out of the trash
  untrash_thread: take {the threadId} out of the trash
  unmark_message_spam: take {the messageId} out of spam
  unmark_thread_spam: take {the threadId} out of spam
  trash_message: move {the messageId} to the trash
  trash_thread: move {the threadId} to the trash
  mark_message_spam: move {the messageId} to spam
  mark_thread_spam: move {the threadId} to spam
  apply_sensitive_message_label: move {the messageId} to the trash or to spam
  apply_sensitive_thread_label: move {the threadId} to the trash or to spam
  delete_label: delete {the labelId}
