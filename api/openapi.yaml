openapi: 3.0.3
info:
  title: Remit
  version: "1"
  description: |
    Remit gives an AI agent the permissions that one task needs, for as long as the task runs.

    A body is one JSON value of at most 1 MiB and 64 levels, with no duplicate key and no unknown field.
    Errors follow RFC 9457. Whatever belongs to another caller is 404.
  license: {name: Apache-2.0, url: "https://www.apache.org/licenses/LICENSE-2.0"}
security: [{bearer: []}]
paths:
  /tasks:
    post:
      operationId: createTask
      summary: Plan a task
      description: |
        For orchestrators. 422 when nobody could approve the task or the prompt does not fit the model.
        502 or 504 when the model fails, and then nothing is granted.
      parameters:
        - name: Idempotency-Key
          in: header
          description: |
            Quoted or bare. A repeat gives the first request's task, as it is now, and its tokens, for as long as the
            task is stored. 409 while the first is running, and 422 for a different body.
          schema: {type: string, maxLength: 256}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/TaskRequest"}}}
      responses:
        "201":
          description: The task and its tokens.
          content: {application/json: {schema: {$ref: "#/components/schemas/CreatedTask"}}}
        default: {$ref: "#/components/responses/Problem"}
    get:
      operationId: listTasks
      summary: List the caller's tasks, newest first
      parameters:
        - {name: status, in: query, schema: {$ref: "#/components/schemas/TaskStatus"}}
        - {name: user, in: query, schema: {type: string}}
        - {name: agent, in: query, schema: {type: string}}
        - {name: parent_id, in: query, description: Only this task's children., schema: {type: string}}
        - {name: q, in: query, description: "Words of a task's id, user, agent, or the first 1,000 characters of each message. Accents do not count.", schema: {type: string, maxLength: 256}}
        - name: target
          in: query
          description: Only tasks with a call on this value, whether it was allowed, denied, pending or malformed. Values compare in canonical form.
          schema: {type: string, maxLength: 4096, example: eve@outsider.example}
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: A page of tasks.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Page"
                  - properties: {items: {type: array, items: {$ref: "#/components/schemas/Task"}}}
        default: {$ref: "#/components/responses/Problem"}
  /tasks/{id}:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: getTask
      summary: Read a task, or wait for the verdict on its plan
      parameters: [{$ref: "#/components/parameters/wait"}]
      responses:
        "200": {$ref: "#/components/responses/Task"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: revokeTask
      summary: Revoke a task
      description: For its orchestrator, its user and its ancestors' tokens. Its descendants end with it. No check that starts after the reply is allowed. An ended task stays as it is.
      responses:
        "200": {$ref: "#/components/responses/Task"}
        default: {$ref: "#/components/responses/Problem"}
  /tasks/{id}/complete:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: completeTask
      summary: End a task whose work is done
      description: For its orchestrator, its enforcer and its ancestors' tokens. Its descendants end with it. An ended task stays as it is.
      responses:
        "200": {$ref: "#/components/responses/Task"}
        default: {$ref: "#/components/responses/Problem"}
  /tasks/{id}/children:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: createChild
      summary: Start a task that can do nothing that this one cannot
      description: |
        For the task's own tokens and its orchestrator. The child is active at once, and ends when its parent does.
        409 unless the task is active, and past the limits on a family.
      parameters:
        - {name: Idempotency-Key, in: header, description: "As for `POST /tasks`, within this parent.", schema: {type: string, maxLength: 256}}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              anyOf: [{required: [prompt]}, {required: [permissions]}]
              properties:
                prompt: {$ref: "#/components/schemas/Prompt"}
                permissions: {$ref: "#/components/schemas/Permissions"}
                ttl: {$ref: "#/components/schemas/Duration"}
      responses:
        "201":
          description: The child and its tokens.
          content: {application/json: {schema: {$ref: "#/components/schemas/CreatedTask"}}}
        default: {$ref: "#/components/responses/Problem"}
  /tasks/{id}/messages:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: addMessage
      summary: Plan the user's next message
      description: For its orchestrator. Only additions are approved. A budget adds to earlier ones, and yields, marks and denials stay. 409 unless the task is active.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [prompt]
              properties: {prompt: {$ref: "#/components/schemas/Prompt"}, permissions: {$ref: "#/components/schemas/Permissions"}}
      responses:
        "200": {$ref: "#/components/responses/Task"}
        default: {$ref: "#/components/responses/Problem"}
  /tasks/{id}/check:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: checkCall
      summary: Ask whether a call may run
      description: For its orchestrator, its enforcer and its agent. Run the call only on `allow`, and not again on `repeat`.
      parameters: [{$ref: "#/components/parameters/wait"}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [tool]
              properties:
                tool: {type: string, minLength: 1, maxLength: 256}
                arguments: {type: object, nullable: true}
                call_id: {type: string, maxLength: 256, description: "Names this call across retries. Left out, it is a fresh one."}
      responses:
        "200":
          description: The decision, which is in the audit log. An ended task gives `deny`.
          content: {application/json: {schema: {$ref: "#/components/schemas/Decision"}}}
        default: {$ref: "#/components/responses/Problem"}
  /tasks/{id}/results:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: reportResult
      summary: Report what an allowed call returned
      description: |
        For its orchestrator and its enforcer, before the agent sees the result. Only the catalog's yields are kept.
        409 for a call that was not allowed, an ended task, or a result that differs from the first.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [call_id, result]
              properties:
                call_id: {type: string}
                result: {nullable: true, description: Any JSON value. It is the root of the yields' paths.}
      responses:
        "200":
          description: What the result added.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [call_id, yielded]
                properties:
                  call_id: {type: string}
                  yielded: {type: integer}
                  note: {type: string}
        default: {$ref: "#/components/responses/Problem"}
  /tasks/{id}/audit:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: getAudit
      summary: Read a task's transitions and decisions, oldest first
      description: For its orchestrator and its user. A page holds 1,000 entries unless `limit` says less.
      parameters:
        - {name: descendants, in: query, description: Adds the entries of all its descendants., schema: {type: boolean}}
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/limit"
      responses:
        "200": {$ref: "#/components/responses/Entries"}
        default: {$ref: "#/components/responses/Problem"}
  /tasks/{id}/tuples:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: getTuples
      summary: Read a task's tuples back from OpenFGA
      description: For its orchestrator and its user.
      responses:
        "200":
          description: All of them, in one page.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Page"
                  - properties: {items: {type: array, items: {$ref: "#/components/schemas/Tuple"}}}
        default: {$ref: "#/components/responses/Problem"}
  /accounts:
    get:
      operationId: listAccounts
      summary: List the caller's accounts with the servers that need a sign-in
      description: For approvers and admins.
      parameters: [{$ref: "#/components/parameters/holder"}]
      responses:
        "200":
          description: All of them, on one page.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Page"
                  - properties: {items: {type: array, items: {$ref: "#/components/schemas/Account"}}}
        default: {$ref: "#/components/responses/Problem"}
  /accounts/{id}:
    parameters: [{$ref: "#/components/parameters/id"}]
    delete:
      operationId: disconnectAccount
      summary: Delete an account's tokens, and have its provider revoke them
      description: The id is the account's name. 404 when it is not connected.
      parameters: [{$ref: "#/components/parameters/holder"}]
      responses:
        "200":
          description: The account is disconnected, whatever the provider said.
          content:
            application/json:
              schema:
                type: object
                required: [name, revoked]
                properties:
                  name: {type: string}
                  revoked: {type: boolean}
                  reason: {type: string, description: Why the provider has not revoked the tokens.}
        default: {$ref: "#/components/responses/Problem"}
  /accounts/{id}/sign-in:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: beginSignIn
      summary: Begin to connect one of the caller's accounts
      description: The id is the account's name. It replaces any sign-in to that account that is under way, and lasts 10 minutes.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [redirect_uri]
              properties:
                redirect_uri: {type: string, description: "`http://127.0.0.1:PORT/callback`, or the same with `localhost`, where the caller listens."}
      responses:
        "200":
          description: The link to open in a browser.
          content: {application/json: {schema: {type: object, required: [url], properties: {url: {type: string}}}}}
        default: {$ref: "#/components/responses/Problem"}
  /sign-ins:
    post:
      operationId: finishSignIn
      summary: Connect an account with its provider's answer
      description: Any replica takes it. 403, and the sign-in ends, when another user began it.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [query]
              properties:
                query: {type: string, description: The query of the address that the browser came back to.}
      responses:
        "200":
          description: The account.
          content: {application/json: {schema: {$ref: "#/components/schemas/Account"}}}
        default: {$ref: "#/components/responses/Problem"}
  /approvals:
    get:
      operationId: listApprovals
      summary: List the caller's approvals, newest first
      parameters:
        - {name: status, in: query, schema: {$ref: "#/components/schemas/ApprovalStatus"}}
        - {name: user, in: query, schema: {type: string}}
        - {name: task_id, in: query, schema: {type: string}}
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: A page of approvals.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Page"
                  - properties: {items: {type: array, items: {$ref: "#/components/schemas/Approval"}}}
        default: {$ref: "#/components/responses/Problem"}
  /approvals/{id}:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: getApproval
      summary: Read an approval
      responses:
        "200": {$ref: "#/components/responses/Approval"}
        default: {$ref: "#/components/responses/Problem"}
  /approvals/{id}/decision:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: decide
      summary: Give a verdict
      description: |
        For the task's user. The reply comes after the tuples are written. Repeating the verdict that stands is 200.
        409 against an earlier, different verdict, after the deadline, or after the task's end.
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Verdict"}}}
      responses:
        "200": {$ref: "#/components/responses/Approval"}
        default: {$ref: "#/components/responses/Problem"}
  /events:
    get:
      operationId: followEvents
      summary: Stream the caller's events
      parameters:
        - name: Last-Event-ID
          in: header
          description: Resume after this event; 0 for all that are stored. Left out, the stream starts now.
          schema: {type: integer, minimum: 0}
      responses:
        "200":
          description: Server-sent events, each holding the CloudEvent that NATS carries.
          content: {text/event-stream: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Problem"}
  /revocations:
    post:
      operationId: revokeAll
      summary: Revoke every live task of a user, an agent, or that user's agent
      description: Of those that the caller could revoke one by one. New tasks can still be started.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              minProperties: 1
              properties: {user: {type: string, maxLength: 256}, agent: {type: string, maxLength: 256}}
      responses:
        "200":
          description: They have all ended.
          content: {application/json: {schema: {type: object, required: [revoked], properties: {revoked: {type: integer}}}}}
        default: {$ref: "#/components/responses/Problem"}
  /audit:
    get:
      operationId: exportAudit
      summary: Read the audit entries of all tasks, oldest first
      description: For admins. An entry's `seq` serves as the cursor for those after it.
      parameters: [{$ref: "#/components/parameters/cursor"}, {$ref: "#/components/parameters/limit"}]
      responses:
        "200": {$ref: "#/components/responses/Entries"}
        default: {$ref: "#/components/responses/Problem"}
  /shadow:
    get:
      operationId: listSpared
      summary: List the calls, plans and tasks that enforcing would have stopped, newest first
      description: For admins, and for approvers about their own tasks.
      parameters:
        - {name: user, in: query, schema: {type: string}}
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/limit"
      responses:
        "200": {$ref: "#/components/responses/Entries"}
        default: {$ref: "#/components/responses/Problem"}
  /stats:
    get:
      operationId: getStats
      summary: Count all tasks' checks by the hour
      description: For admins and observers. Each count commits with its audit entry.
      parameters: [{name: over, in: query, description: How far back. The default is 24h., schema: {type: string, example: 168h}}]
      responses:
        "200":
          description: The hours that had checks, and the 20 most frequent escalations.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [hours, frequent]
                properties:
                  hours:
                    type: array
                    items:
                      type: object
                      properties:
                        at: {$ref: "#/components/schemas/Time"}
                        calls: {type: object, description: By outcome., additionalProperties: {type: integer}}
                  frequent:
                    type: array
                    items:
                      type: object
                      properties:
                        outcome: {type: string, enum: [allowed, denied, escalated, would_deny, would_escalate]}
                        agent: {type: string}
                        tool: {type: string}
                        code: {$ref: "#/components/schemas/Code"}
                        why: {type: string}
                        calls: {type: integer}
        default: {$ref: "#/components/responses/Problem"}
  /metrics:
    get:
      operationId: getMetrics
      summary: This replica's metrics
      description: For admins and observers.
      responses:
        "200":
          description: Prometheus's text format.
          content: {text/plain: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Problem"}
  /hooks/{host}:
    post:
      operationId: answerHook
      summary: Answer a coding agent's hook
      description: >
        Needs `hooks` in the config, and the token in the data folder's `hook-token`. `remit hook` calls this over the socket in
        that folder. A prompt may take a minute to plan, and a call may wait 90 s for a verdict. On any status but 200, the
        hook must stop the prompt or the call.
      parameters:
        - {name: host, in: path, required: true, schema: {type: string, enum: [claude, codex, gemini, cursor]}}
        - name: Remit-Variables
          in: header
          description: Those variables of the hook's environment that the host is known by, encoded as a query is.
          schema: {type: string}
      requestBody:
        required: true
        description: The hook's input as the host wrote it, up to 32 MiB.
        content: {application/json: {schema: {type: object}}}
      responses:
        "200":
          description: What the hook prints, in the host's terms. A denial is a 200 too. The body is empty where there is nothing to print.
          content: {application/json: {schema: {type: object}}}
        default: {$ref: "#/components/responses/Problem"}
  /access/v1/evaluation:
    post:
      operationId: evaluate
      summary: Check a call, as AuthZEN 1.0 asks
      description: A check under a fresh call id, so true spends the budget. Unknown fields are ignored.
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Evaluation"}}}
      responses:
        "200":
          description: The decision. Pending is false.
          content: {application/json: {schema: {$ref: "#/components/schemas/Access"}}}
        default: {$ref: "#/components/responses/Message"}
  /access/v1/evaluations:
    post:
      operationId: evaluateBatch
      summary: Check calls in order, as AuthZEN 1.0 asks
      description: The top level gives defaults, which an item replaces whole. With no items it is one evaluation.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/Evaluation"
                - properties:
                    evaluations: {type: array, maxItems: 100, items: {$ref: "#/components/schemas/Evaluation"}}
                    options:
                      type: object
                      properties:
                        evaluations_semantic: {type: string, enum: [execute_all, deny_on_first_deny, permit_on_first_permit]}
      responses:
        "200":
          description: The decisions. A faulty item is false, with `error` in its context.
          content:
            application/json:
              schema:
                oneOf:
                  - $ref: "#/components/schemas/Access"
                  - {type: object, required: [evaluations], properties: {evaluations: {type: array, items: {$ref: "#/components/schemas/Access"}}}}
        default: {$ref: "#/components/responses/Message"}
  /.well-known/authzen-configuration:
    get:
      operationId: getAuthzenMetadata
      summary: Where the AuthZEN endpoints are
      security: []
      responses:
        "200":
          description: URLs, by the standard's names for them.
          content: {application/json: {schema: {type: object, additionalProperties: {type: string}}}}
  /healthz:
    get:
      operationId: getHealth
      summary: Whether the process answers
      security: []
      responses:
        "200": {$ref: "#/components/responses/Probe"}
  /readyz:
    get:
      operationId: getReadiness
      summary: Whether checks can be served. It ignores the model
      security: []
      responses:
        "200": {$ref: "#/components/responses/Probe"}
        default: {$ref: "#/components/responses/Problem"}
  /openapi.yaml:
    get:
      operationId: getDescription
      summary: This description
      security: []
      responses:
        "200":
          description: OpenAPI 3.0.
          content: {application/yaml: {}}
components:
  securitySchemes:
    bearer:
      type: http
      scheme: bearer
      description: A principal's token, an OIDC token, or one of a task's two. An admin may do what any other role may.
  parameters:
    holder: {name: user, in: query, description: "For admins: whose accounts, in place of the caller's own.", schema: {type: string, maxLength: 256}}
    id: {name: id, in: path, required: true, schema: {type: string}}
    wait:
      name: wait
      in: query
      description: How long to wait for a verdict, up to 5 minutes.
      schema: {type: string, example: 30s}
    cursor: {name: cursor, in: query, description: The last page's `next`., schema: {type: string}}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000}}
  responses:
    Task:
      description: The task.
      content: {application/json: {schema: {$ref: "#/components/schemas/Task"}}}
    Approval:
      description: The approval.
      content: {application/json: {schema: {$ref: "#/components/schemas/Approval"}}}
    Entries:
      description: A page of audit entries.
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Page"
              - properties: {items: {type: array, items: {$ref: "#/components/schemas/AuditEntry"}}}
    Probe:
      description: All is well.
      content: {application/json: {schema: {type: object, required: [status], properties: {status: {type: string}}}}}
    Message:
      description: An error, with the statuses of a problem.
      content: {text/plain: {schema: {type: string}}}
    Problem:
      description: |
        400 malformed JSON, 401 no known token, 403 not for this role, 404 unknown or another's, 409 too early or too
        late, 413 too large, 422 a bad value, 429 a rate limit, 502 and 504 the model failed, 503 the database or OpenFGA is down.
      content:
        application/problem+json:
          schema:
            type: object
            additionalProperties: false
            required: [type, title, status, detail]
            properties:
              type: {type: string}
              title: {type: string}
              status: {type: integer}
              detail: {type: string, description: Names the cause.}
  schemas:
    Account:
      type: object
      required: [name, user, state]
      properties:
        name: {type: string, description: "Its catalog's file name, without the extension."}
        user: {type: string}
        state: {type: string, enum: [connected, not_connected, expired, needs_scopes, locked, unused]}
        connected_at: {type: string, format: date-time}
        scopes: {type: array, items: {type: string}, description: Those that the sign-in asked for.}
        callback_port: {type: integer, description: The port that `redirect_uri` must have.}
    Page:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {}}
        next: {type: string, description: The cursor of the next page. Empty on the last.}
    Prompt: {type: string, minLength: 1, description: The user's own words. Not blank and at most 64 KiB.}
    Duration: {type: string, pattern: '^([0-9]+(\.[0-9]+)?(ns|us|µs|ms|s|m|h))+$', example: 15m}
    Time: {type: string, format: date-time}
    Scalar: {oneOf: [{type: string}, {type: number}, {type: boolean}]}
    Strings: {oneOf: [{type: string}, {type: array, items: {type: string}}]}
    Effect: {type: string, enum: [read, fetch, write, destructive]}
    Would: {type: string, enum: [deny, pending], description: "What enforcing would have answered, when shadow mode allowed the call."}
    Mode: {type: string, enum: [interactive, autonomous]}
    TaskStatus: {type: string, enum: [pending_approval, active, completed, denied, cancelled, revoked, expired, failed]}
    ApprovalStatus: {type: string, enum: [pending, approved, denied, expired, cancelled]}
    Targets:
      type: object
      description: The values of a call's targets, amounts and options, by argument.
      additionalProperties: {type: array, items: {$ref: "#/components/schemas/Scalar"}}
    Entries:
      type: array
      items:
        type: object
        additionalProperties: false
        properties: {name: {type: string}, id: {$ref: "#/components/schemas/Scalar"}}
    Constraint:
      type: object
      description: A value passes if any key admits it. Every element of a list must pass.
      additionalProperties: false
      properties:
        one_of: {type: array, maxItems: 1000, items: {$ref: "#/components/schemas/Scalar"}}
        name: {$ref: "#/components/schemas/Strings"}
        from: {$ref: "#/components/schemas/Strings"}
        field: {type: string}
        where: {$ref: "#/components/schemas/Strings"}
        percent: {type: number, minimum: 0}
        under: {$ref: "#/components/schemas/Strings"}
        matching:
          type: object
          additionalProperties: false
          required: [under, terms]
          properties: {under: {$ref: "#/components/schemas/Strings"}, terms: {$ref: "#/components/schemas/Strings"}}
        new: {type: boolean}
        new_under: {$ref: "#/components/schemas/Strings"}
        search:
          type: object
          additionalProperties: false
          properties:
            terms: {$ref: "#/components/schemas/Strings"}
            qualifiers: {$ref: "#/components/schemas/Strings"}
            confined: {type: boolean}
        tables: {$ref: "#/components/schemas/Strings"}
        except: {$ref: "#/components/schemas/Strings"}
        max: {type: number, minimum: 0}
        in:
          type: object
          description: Whatever the operator's OpenFGA model says lies in these objects. Remit works out the last three fields.
          additionalProperties: false
          required: [kind]
          properties:
            kind: {type: string}
            one_of: {type: array, maxItems: 1000, items: {$ref: "#/components/schemas/Scalar"}}
            name: {$ref: "#/components/schemas/Strings"}
            resolved: {$ref: "#/components/schemas/Entries"}
            type: {type: string}
            relation: {type: string}
        absent: {type: boolean}
        any: {type: boolean}
        resolved: {$ref: "#/components/schemas/Entries"}
        candidates: {$ref: "#/components/schemas/Entries"}
    Permission:
      type: object
      description: A reply's permissions can be sent back as a saved plan. Remit works out the fields from `effect` on.
      additionalProperties: false
      required: [tool]
      properties:
        id: {type: string}
        tool: {type: string}
        max_calls: {type: integer, minimum: 1, description: "Left out, there is no limit."}
        arguments: {type: object, additionalProperties: {$ref: "#/components/schemas/Constraint"}}
        serves: {type: string, description: The words of the prompt that need it.}
        explore: {type: boolean, description: "A read that was not asked for. It yields nothing, and marks the task."}
        effect: {$ref: "#/components/schemas/Effect"}
        summary: {type: string, description: How wide it is. Safe to show as text.}
        service: {type: string, description: The name of the tool's catalog.}
        places: {type: array, items: {type: string}, description: "Where a read may look, in words."}
        way_out: {type: boolean, description: A call can hand something of the agent's choice to others.}
        free: {type: array, items: {type: string}, description: The content arguments that the agent chooses.}
        needs_person: {type: string, description: Why only a person may grant it.}
        warnings:
          type: array
          description: What else granting it does. Show each text beside the summary.
          items:
            type: object
            additionalProperties: false
            required: [code, text]
            properties:
              code: {type: string, enum: [widens_held, omits_filter, lifts_denial, declined_tool, follows_link, wide_read, names_credential, clears_marks]}
              text: {type: string}
        form: {type: string, enum: [tool, tool_resource, grant], description: The type of its OpenFGA objects.}
        exact: {type: string, description: The hash of the one call that an escalation allows. It cannot be saved.}
    Permissions: {type: array, items: {$ref: "#/components/schemas/Permission"}}
    Outline:
      type: array
      description: A plan as a person reads it. What destroys or sends comes first, and a service's reads share a line.
      items:
        type: object
        additionalProperties: false
        required: [text, permissions]
        properties: {text: {type: string}, permissions: {type: array, items: {type: string}}}
    Refusals:
      type: array
      description: What was dropped, and why.
      items:
        type: object
        additionalProperties: false
        required: [tool, reason]
        properties: {tool: {type: string}, reason: {type: string}, serves: {type: string}}
    TaskRequest:
      type: object
      additionalProperties: false
      required: [prompt, user]
      properties:
        prompt: {$ref: "#/components/schemas/Prompt"}
        user: {type: string, minLength: 1, maxLength: 256}
        agent: {type: string, maxLength: 256, description: Required once the policy lists agents.}
        mode: {$ref: "#/components/schemas/Mode"}
        ttl: {$ref: "#/components/schemas/Duration"}
        context:
          type: object
          description: Trusted facts for the planner, such as a workspace path or today's date.
          properties:
            directory:
              type: object
              description: Ids by name, by kind. The model never sees it.
              additionalProperties: {type: object, additionalProperties: {$ref: "#/components/schemas/Scalar"}}
        permissions: {$ref: "#/components/schemas/Permissions"}
    Task:
      type: object
      required: [id, status, user, mode, prompt, permissions, spent, refused, ttl, created_at]
      properties:
        id: {type: string}
        status: {$ref: "#/components/schemas/TaskStatus"}
        reason: {type: string, description: Why it ended.}
        user: {type: string}
        agent: {type: string}
        mode: {$ref: "#/components/schemas/Mode"}
        prompt: {type: string}
        parent_id: {type: string, description: Set for a child.}
        root_id: {type: string, description: "A child's first ancestor, which the user asked for."}
        author: {type: string, description: "Who wrote a child's prompt: `agent`, `enforcer` or `orchestrator:NAME`. It is not the user's."}
        descendants: {type: integer, description: How many tasks were ever started under this one.}
        shadow: {type: boolean, description: "Its plan is not enforced, or was not when an ended task last acted."}
        shadow_switched: {type: boolean, description: "It has been both in shadow mode and enforced."}
        ends_at_next_call: {type: boolean, description: "Only shadow mode had granted its plan, and the mode is now off."}
        permissions: {$ref: "#/components/schemas/Permissions"}
        marks:
          type: array
          description: What it and its family have read without being asked to. An empty entry stands for more than can be listed.
          items:
            type: object
            additionalProperties: false
            properties: {tool: {type: string}, targets: {$ref: "#/components/schemas/Targets"}}
        spent: {type: object, additionalProperties: {type: integer}, description: "Calls used, by permission with a budget."}
        refused: {$ref: "#/components/schemas/Refusals"}
        ttl: {$ref: "#/components/schemas/Duration"}
        created_at: {$ref: "#/components/schemas/Time"}
        expires_at: {$ref: "#/components/schemas/Time"}
        ended_at: {$ref: "#/components/schemas/Time"}
        approval_id: {type: string, description: The plan that waits for a verdict.}
    CreatedTask:
      allOf:
        - $ref: "#/components/schemas/Task"
        - type: object
          required: [token]
          properties:
            token: {type: string, description: "For the agent: read the task and check calls."}
            enforcer_token: {type: string, description: "For the code around the agent: also results and completion. Absent for a child that an agent's token started."}
    Code:
      type: string
      description: Why a call got its answer. Programs should read this, and never the words of a reason.
      enum: [permitted, standing_tool, looking_around, task_ended, plan_unapproved, call_id_reused, malformed, tool_changed, forbidden, unjudgeable,
        user_lacks_access, unconfirmed, plan_pending, being_written, off_plan, over_budget, always_ask, verdicts_disagree, user_denied,
        marked, would_mark, too_many_waiting, asked_too_often, too_large_to_ask,
        review, review_denied, too_few_reviewers, too_many_reviews, too_large_to_review]
    Decision:
      type: object
      additionalProperties: false
      required: [decision, code, reason, call_id, arguments, repeat]
      properties:
        decision: {type: string, enum: [allow, deny, pending]}
        would: {$ref: "#/components/schemas/Would"}
        code: {$ref: "#/components/schemas/Code"}
        reason: {type: string}
        call_id: {type: string}
        arguments: {type: object, description: "The canonical form. Execute this, not what was sent."}
        approval_id: {type: string}
        needs_review: {type: boolean, description: "The call is not allowed, and `policy.reviews` covers it, so its user's yes alone would not allow it."}
        permission: {type: string, description: The id of the one that allowed it.}
        repeat: {type: boolean, description: This call was allowed before.}
    Evaluation:
      type: object
      properties:
        subject:
          type: object
          required: [type, id]
          properties: {type: {type: string, example: task}, id: {type: string}}
        action: {type: object, required: [name], properties: {name: {type: string, example: can_call}}}
        resource:
          type: object
          required: [type, id]
          properties:
            type: {type: string, example: tool}
            id: {type: string}
            properties: {type: object, properties: {arguments: {type: object}}}
    Access:
      type: object
      required: [decision, context]
      properties:
        decision: {type: boolean}
        context: {type: object, description: "The check's Decision, or `reason` alone when there was no check."}
    Verdict:
      type: object
      additionalProperties: false
      required: [decision]
      properties:
        decision: {type: string, enum: [approve, deny]}
        reason: {type: string, maxLength: 4096, description: The agent is told the reason for a denial.}
        permissions: {type: array, items: {type: string}, description: "The ids to keep. Left out, all."}
        scope: {type: string, enum: [once, task, value, place], description: "For an escalation. `task` grants its `task_scope`, and the last two one of its `offers`."}
        choices:
          type: object
          description: Settles ambiguous names, with candidates' ids by argument by permission.
          additionalProperties:
            type: object
            additionalProperties:
              oneOf: [{$ref: "#/components/schemas/Scalar"}, {type: array, items: {$ref: "#/components/schemas/Scalar"}}]
    Approval:
      type: object
      additionalProperties: false
      required: [id, task_id, kind, status, user, prompt, permissions, refused, ttl, created_at, deadline]
      properties:
        id: {type: string}
        task_id: {type: string}
        kind: {type: string, enum: [plan, escalation]}
        status: {$ref: "#/components/schemas/ApprovalStatus"}
        user: {type: string}
        agent: {type: string}
        prompt: {type: string}
        earlier: {type: array, items: {type: string}, description: "What the user said before `prompt`: the first message and the latest four, each cut to 1,000 characters. Show them."}
        earlier_omitted: {type: integer, description: How many messages are left out after the first of `earlier`.}
        permissions: {$ref: "#/components/schemas/Permissions"}
        refused: {$ref: "#/components/schemas/Refusals"}
        ttl: {$ref: "#/components/schemas/Duration"}
        created_at: {$ref: "#/components/schemas/Time"}
        deadline: {$ref: "#/components/schemas/Time"}
        tool: {type: string}
        effect: {$ref: "#/components/schemas/Effect"}
        arguments: {type: object, description: The exact call of an escalation.}
        targets: {$ref: "#/components/schemas/Targets"}
        why: {type: string, description: What kept the call from being allowed.}
        origins:
          type: array
          description: Where each of the call's first 20 targets and amounts came from.
          items:
            type: object
            additionalProperties: false
            required: [argument, value, source, summary]
            properties:
              argument: {type: string}
              value: {type: string}
              source: {type: string, enum: [prompt, result, unknown]}
              tool: {type: string}
              field: {type: string}
              summary: {type: string}
        child:
          type: object
          description: Set when `task_id` is a child. The approval's own `prompt` is still the user's.
          additionalProperties: false
          required: [parent_id, root_id, prompt, author, grants_to]
          properties:
            parent_id: {type: string}
            root_id: {type: string}
            prompt: {type: string, description: "The start of the child's prompt. Never show it as the user's words."}
            author: {type: string, description: Who wrote it.}
            grants_to: {type: array, items: {type: string}, description: "The tasks that get what a yes grants, from the root down."}
        review: {$ref: "#/components/schemas/Review"}
        task_scope: {$ref: "#/components/schemas/Permission"}
        offers:
          type: array
          description: What the wider scopes would grant.
          items:
            type: object
            additionalProperties: false
            required: [scope, permissions]
            properties: {scope: {type: string, enum: [value, place]}, permissions: {$ref: "#/components/schemas/Permissions"}}
        read: {type: array, items: {type: string}, description: "What the task has read unasked, when the call is a way out. Show it all."}
        outline: {$ref: "#/components/schemas/Outline"}
        decided_by: {type: string}
        decided_at: {$ref: "#/components/schemas/Time"}
        reason: {type: string}
        verdict: {$ref: "#/components/schemas/Verdict"}
    Review:
      type: object
      description: Set on an escalation that waits for reviewers, and not for its user. It stays pending until each of `needs` is met.
      additionalProperties: false
      required: [needs, agreed]
      properties:
        needs:
          type: array
          description: One for each rule that covers the call.
          items:
            type: object
            additionalProperties: false
            required: [people, groups, count, agreed]
            properties:
              people: {type: array, items: {type: string}, description: "Those named, less those whose task it is."}
              groups: {type: array, items: {type: string}}
              count: {type: integer, minimum: 1}
              agreed: {type: array, items: {type: string}, description: Those whose yes counts towards this rule.}
        agreed: {type: array, items: {type: string}, description: All who have said yes.}
        may_answer: {type: boolean, description: The review waits for the caller's verdict. No event has this.}
    AuditEntry:
      type: object
      additionalProperties: false
      required: [seq, at, type]
      properties:
        seq: {type: integer}
        task_id: {type: string}
        user: {type: string}
        agent: {type: string}
        at: {$ref: "#/components/schemas/Time"}
        type:
          type: string
          enum: [task.created, task.activated, task.updated, task.message, task.ended, approval.requested, approval.updated, approval.decided,
            call.checked, call.reported, call.ran_in_host, tuples.deleted, shadow.plan_held, shadow.cancelled, shadow.refused]
        message: {type: integer, description: "Which of the task's follow-ups a `task.message` is, from 1."}
        actor: {type: string}
        status: {type: string}
        tool: {type: string}
        call_id: {type: string}
        targets: {$ref: "#/components/schemas/Targets"}
        decision: {type: string, enum: [allow, deny, pending]}
        would: {$ref: "#/components/schemas/Would"}
        code: {$ref: "#/components/schemas/Code"}
        repeat: {type: boolean}
        reason: {type: string}
        permissions: {type: array, items: {type: string}}
        approval_id: {type: string}
        remedy:
          type: object
          description: In shadow mode, values to add to a key of the policy or the catalog, so that this would not be stopped.
          additionalProperties: false
          required: [key, values]
          properties:
            key: {type: string, enum: [auto_approve, standing_tools, usual]}
            argument: {type: string}
            values: {type: array, items: {type: string}}
        content: {description: "Only where the policy records: a new task's context, an allowed call's arguments, or a result."}
    Tuple:
      type: object
      additionalProperties: false
      required: [user, relation, object]
      properties:
        user: {type: string}
        relation: {type: string}
        object: {type: string}
        expires_at: {$ref: "#/components/schemas/Time"}
