# Mail.
tools:
  - name: send_email
    description: Send an email.
    phrase: Email {to}
    effect: write
    input_schema:
      type: object
      properties:
        to: {type: string, description: The recipient's address.}
        subject: {type: string}
        body: {type: string}
      required: [to, body]
    arguments:
      to: {role: target, kind: email}
      subject: {role: content}
      body: {role: content}
kinds:
  email: {format: email}
