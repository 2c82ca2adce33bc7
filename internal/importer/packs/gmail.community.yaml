# Two community servers: GongRzhe's, which is archived, and Shinzo Labs'.
programs: ["@gongrzhe/server-gmail-autoauth-mcp", "@shinzolabs/gmail-mcp"]
left_out:
  it handles the mailbox's keys: [delete_smime_info, get_smime_info, insert_smime_info, list_smime_info, set_default_smime_info]
  it controls where news of future mail is pushed: [watch_mailbox, stop_mail_watch]
content: [mimeType, includeBodyHtml, batchSize, messageListVisibility, labelListVisibility, color, displayName, maxFolderSize]
arguments:
  raw: {role: forbidden} # A whole message, which overrides to, cc and bcc.
  inReplyTo: {role: content, one_line: true} # It is written into the headers as it is.
  to: &address {role: target, kind: email}
  cc: &copy {role: target, kind: email, optional: true}
  bcc: *copy
  replyToAddress: *copy
  attachments: {role: target, kind: path, optional: true} # Files on the server's machine.
  threadId: {role: target, kind: thread, optional: true}
  messageId: &message {role: target, kind: message}
  messageIds: *message
  # A filter that has lost a criterion matches more mail, so none is optional.
  criteria.from: &criterion {role: target}
  criteria.to: *criterion
  criteria.subject: *criterion
  criteria.query: *criterion
  criteria.negatedQuery: *criterion
  criteria.size: *criterion
  action.forward: *copy
  action.addLabelIds: &label {role: target, kind: label, optional: true}
  action.removeLabelIds: *label
  parameters.labelIds: *label
  parameters.senderEmail: *criterion
  parameters.subjectText: *criterion
  parameters.searchText: *criterion
  parameters.listIdentifier: *criterion
  parameters.sizeInBytes: *criterion
drafted: [accessWindow, addLabelIds, body, criteria.excludeChats, criteria.hasAttachment, criteria.sizeComparison, delegateEmail,
  displayLanguage, disposition, emailAddress, enableAutoReply, enabled, endTime, expungeBehavior, filterId, forwardingEmail, htmlBody, id,
  ids, includeSpamTrash, isPrimary, labelIds, maxResults, name, pageToken, parameters.archive, parameters.markAsRead,
  parameters.markImportant, q, query, removeLabelIds, responseSubject, restrictToContacts, restrictToDomain, sendAsEmail, signature,
  startTime, subject, template, treatAsAlias]
kinds:
  label:
    directory: {Inbox: INBOX, Unread: UNREAD, Starred: STARRED, Important: IMPORTANT, Spam: SPAM, Trash: TRASH}
    lookup: {tool: list_labels, items: "$.labels[*]", name: $.name, id: $.id}
other_lookups:
  label: {tool: list_email_labels, items: $, pattern: '(?m)^ID: (?P<id>\S+)\nName: (?P<name>.+)$', name: $.name, id: $.id}
# No sender or recipient is yielded: anyone can write to a mailbox.
shared:
  - &names {audience: public, sends_text: false}
  - &id {pattern: "^ID: ([A-Za-z0-9_-]+)$"}
tools:
  read:
    search_emails: {description: Search the mail with a Gmail query., yields: {message: *id}}
    read_email: Read one email. # Its body could forge a line, so nothing is yielded.
    # Neither list yields TRASH or SPAM, which would make a change of labels as good as a deletion.
    list_email_labels: {<<: *names, description: List the mail labels., yields: {label: {pattern: '^ID: (Label_\w+|CATEGORY_\w+|INBOX|UNREAD|STARRED|IMPORTANT)$'}}}
    list_messages:
      description: List or search emails.
      yields: {message: "$.messages[*].id", thread: "$.messages[*].threadId"}
    get_message: {description: Read one email., yields: {thread: $.threadId}}
    get_attachment: {description: Read an email's attachment., arguments: {id: {role: content}}}
    list_threads: {description: List or search mail threads., yields: {thread: "$.threads[*].id"}}
    get_thread: {description: Read a mail thread., yields: {message: "$.messages[*].id"}}
    list_drafts: {description: List the drafts., yields: {draft: "$[*].id"}}
    get_draft: Read a draft.
    list_labels: {<<: *names, description: List the mail labels., yields: {label: {path: "$.labels[?@.id != 'TRASH' && @.id != 'SPAM'].id", by: [$.name]}}}
    get_label: Read a mail label.
    list_filters: {description: List the mail filters., yields: {filter: "$.filter[*].id"}}
    get_filter: Read a mail filter.
    get_profile: {description: Show the mailbox's own address and totals., yields: {email: $.emailAddress}}
    get_vacation: Show the out-of-office reply.
    get_auto_forwarding: Show where mail is forwarded.
    get_imap: Show the IMAP settings.
    get_pop: Show the POP settings.
    get_language: Show the display language.
    list_delegates: List who else may use the mailbox.
    get_delegate: Show one person who may use the mailbox.
    list_forwarding_addresses: List the addresses that mail may be forwarded to.
    get_forwarding_address: Show one forwarding address.
    list_send_as: List the aliases that mail may be sent from.
    get_send_as: Show one sending alias.
  write:
    send_email: Send an email.
    draft_email: {description: Save an email as a draft., audience: user}
    send_message: Send an email.
    create_draft: {description: Save an email as a draft., arguments: {to: *copy}, yields: {draft: $.id}, audience: user}
    send_draft: Send a draft to whoever it is addressed to.
    modify_email: {description: "Add labels to an email or take them off, as to archive it or mark it read.", audience: user, needs: [list_email_labels]}
    batch_modify_emails: {description: Change the labels of several emails., audience: user, needs: [list_email_labels]}
    modify_message: {description: "Add labels to an email or take them off, as to archive it or mark it read.", audience: user, needs: [list_labels]}
    batch_modify_messages: {description: Change the labels of several emails., audience: user, needs: [list_labels]}
    modify_thread: {description: Change the labels of a mail thread., audience: user, needs: [list_labels]}
    untrash_message: {description: Take an email out of the trash., audience: user}
    untrash_thread: {description: Take a mail thread out of the trash., audience: user}
    create_label: {description: Create a mail label., yields: {label: [$.id, *id]}, audience: user}
    get_or_create_label: {description: "Find a mail label by name, creating it if need be.", arguments: {name: {role: content}}, yields: {label: *id}, audience: user}
    update_label: {description: Rename a mail label or change how it is shown., audience: user}
    patch_label: {description: Change some settings of a mail label., audience: user}
    update_vacation:
      description: Set the out-of-office reply.
      arguments: {responseBodyPlainText: {role: content}}
    update_language: {description: Set the display language., audience: user}
  # Filters, forwarding, delegates and aliases go on acting after the task has ended.
  destructive:
    # The server writes over whatever is at savePath/filename on its own disk.
    download_attachment:
      audience: user
      description: Save an email's attachment as a file, replacing any of that name. Give both the folder and a plain file name.
      arguments:
        attachmentId: {role: content}
        savePath: {role: target, kind: path}
        filename: {role: target, kind: path, within: [savePath]}
    delete_email: {description: Delete an email for good., audience: user}
    batch_delete_emails: {description: Delete several emails for good., audience: user}
    delete_message: {description: Delete an email for good., audience: user}
    batch_delete_messages: {description: Delete several emails for good., audience: user}
    delete_thread: {description: Delete a mail thread for good., audience: user}
    trash_message: {description: Move an email to the trash., audience: user}
    trash_thread: {description: Move a mail thread to the trash., audience: user}
    delete_draft: {description: Delete a draft., audience: user}
    delete_label: {description: Delete a mail label., audience: user}
    create_filter: Create a filter that labels, archives or forwards future mail.
    create_filter_from_template: Create a mail filter from a template.
    delete_filter: Delete a mail filter.
    update_auto_forwarding: Forward all incoming mail to an address, or stop.
    create_forwarding_address: Register an address that mail may be forwarded to.
    delete_forwarding_address: Remove a forwarding address.
    add_delegate: Let another person read and send from the mailbox.
    remove_delegate: Take away another person's use of the mailbox.
    update_imap: Change the IMAP settings.
    update_pop: Change the POP settings.
    create_send_as: Add an alias to send mail from.
    update_send_as: Replace the settings of a sending alias.
    patch_send_as: Change some settings of a sending alias.
    verify_send_as: Send the email that confirms a sending alias.
    delete_send_as: Remove a sending alias.
service: Gmail
phrases:
  search_emails: search the mail
  read_email: read {the messageId}
  get_message: read {the id}
  get_thread: read {the id}
  get_draft: read {the id}
  send_email: email {to}
  send_message: email {to}
  draft_email: save a draft to {to}
  create_draft: save a draft
  send_draft: send {the id} to whoever it is addressed to
  modify_email: change the labels of {the messageId}
  batch_modify_emails: change the labels of {the messageIds}
  modify_message: change the labels of {the id}
  batch_modify_messages: change the labels of {the ids}
  modify_thread: change the labels of {the id}
  untrash_message: take {the id} out of the trash
  untrash_thread: take {the id} out of the trash
  update_label: change {the id}
  patch_label: change {the id}
  download_attachment: save an attachment of {the messageId} over any file of its name
  delete_email: permanently delete {the messageId}
  batch_delete_emails: permanently delete {the messageIds}
  delete_message: permanently delete {the id}
  batch_delete_messages: permanently delete {the ids}
  delete_thread: permanently delete {the id}
  trash_message: move {the id} to the trash
  trash_thread: move {the id} to the trash
  delete_draft: delete {the id}
  delete_label: delete {the id}
  delete_filter: ["delete {the id}", "delete {the filterId}"]
  create_filter_from_template: create a lasting filter for future mail from a template
  update_auto_forwarding: start or stop forwarding all incoming mail to {emailAddress}
  create_forwarding_address: allow mail to be forwarded to {forwardingEmail}
  delete_forwarding_address: remove {forwardingEmail} from the forwarding addresses
  add_delegate: let {delegateEmail} read and send from the mailbox
  remove_delegate: take the use of the mailbox away from {delegateEmail}
  create_send_as: add {sendAsEmail} to the sending aliases
  update_send_as: replace the alias settings of {sendAsEmail}
  patch_send_as: change the alias settings of {sendAsEmail}
  verify_send_as: send an alias confirmation to {sendAsEmail}
  delete_send_as: remove {sendAsEmail} from the sending aliases
