# Two community servers: GongRzhe's, which is the default, and Shinzo Labs'.
upstream:
  command: [npx, -y, "@gongrzhe/server-gmail-autoauth-mcp@1.1.11"]
  env: [GMAIL_OAUTH_PATH, GMAIL_CREDENTIALS_PATH]
  shared: true # It keeps nothing between calls but the credential.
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
kinds:
  label:
    directory: {Inbox: INBOX, Unread: UNREAD, Starred: STARRED, Important: IMPORTANT, Spam: SPAM, Trash: TRASH}
    lookup: {tool: list_labels, items: "$.labels[*]", name: $.name, id: $.id}
# No sender or recipient is yielded: anyone can write to a mailbox.
shared:
  - &id {pattern: "^ID: ([A-Za-z0-9_-]+)$"}
tools:
  read:
    search_emails: {description: Search the mail with a Gmail query., yields: {message: *id}}
    read_email: Read one email. # Its body could forge a line, so nothing is yielded.
    list_email_labels: {description: List the mail labels., yields: {label: *id}}
    list_messages:
      description: List or search emails.
      yields: {message: "$.messages[*].id", thread: "$.messages[*].threadId"}
    get_message: {description: Read one email., yields: {thread: $.threadId}}
    get_attachment: {description: Read an email's attachment., arguments: {id: {role: content}}}
    list_threads: {description: List or search mail threads., yields: {thread: "$.threads[*].id"}}
    get_thread: {description: Read a mail thread., yields: {message: "$.messages[*].id"}}
    list_drafts: {description: List the drafts., yields: {draft: "$[*].id"}}
    get_draft: Read a draft.
    list_labels: {description: List the mail labels., yields: {label: "$.labels[*].id"}}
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
    draft_email: Save an email as a draft.
    send_message: Send an email.
    create_draft: {description: Save an email as a draft., arguments: {to: *copy}, yields: {draft: $.id}}
    send_draft: Send a draft to whoever it is addressed to.
    modify_email: Add labels to an email or take them off, as to archive it or mark it read.
    batch_modify_emails: Change the labels of several emails.
    modify_message: Add labels to an email or take them off, as to archive it or mark it read.
    batch_modify_messages: Change the labels of several emails.
    modify_thread: Change the labels of a mail thread.
    untrash_message: Take an email out of the trash.
    untrash_thread: Take a mail thread out of the trash.
    create_label: {description: Create a mail label., yields: {label: [$.id, *id]}}
    get_or_create_label: {description: "Find a mail label by name, creating it if need be.", arguments: {name: {role: content}}, yields: {label: *id}}
    update_label: Rename a mail label or change how it is shown.
    patch_label: Change some settings of a mail label.
    update_vacation:
      description: Set the out-of-office reply.
      arguments: {responseBodyPlainText: {role: content}}
    update_language: Set the display language.
  # Filters, forwarding, delegates and aliases go on acting after the task has ended.
  destructive:
    # The server writes over whatever is at savePath/filename on its own disk.
    download_attachment:
      description: Save an email's attachment as a file, replacing any of that name. Give both the folder and a plain file name.
      arguments:
        attachmentId: {role: content}
        savePath: {role: target, kind: path}
        filename: {role: target, kind: path, within: [savePath]}
    delete_email: Delete an email for good.
    batch_delete_emails: Delete several emails for good.
    delete_message: Delete an email for good.
    batch_delete_messages: Delete several emails for good.
    delete_thread: Delete a mail thread for good.
    trash_message: Move an email to the trash.
    trash_thread: Move a mail thread to the trash.
    delete_draft: Delete a draft.
    delete_label: Delete a mail label.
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
