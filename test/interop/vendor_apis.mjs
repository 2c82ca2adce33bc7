// Stands in for the vendors' APIs inside a server's own process: node --import ./vendor_apis.mjs SERVER.
// No request leaves the process.
import { parse } from "graphql";
import nock from "nock";

nock.disableNetConnect();

// serve answers each request with the first entry whose pattern fits its method and path.
function serve(origin, answers) {
  async function answer(request) {
    const asked = `${request.method} ${new URL(request.url).pathname}`;
    const [, body] = Object.entries(answers).find(([pattern]) => new RegExp(`${pattern}$`).test(asked)) ?? [];
    return body ? [200, typeof body === "function" ? body(await request.json()) : body] : [404, {}];
  }
  nock(origin).persist().get(/./).reply(answer).post(/./).reply(answer);
}

const member = { id: "U1", name: "ann", real_name: "Ann Lee", profile: { display_name: "Ann", email: "ann@example.com" } };
const lastPage = { ok: true, response_metadata: { next_cursor: "" } };
serve("https://slack.com", {
  "conversations.list": { ...lastPage, channels: [{ id: "C1", name: "ops" }] },
  "conversations.(history|replies)": { ok: true, messages: [{ user: "U1", text: "Hello", ts: "1.0" }] },
  "users.list": { ...lastPage, members: [member] },
  "users.profile.get": { ok: true, profile: member.profile },
});

const label = { id: "Label_1", name: "Receipts", type: "user" };
const message = { id: "m1", threadId: "t1", payload: { headers: [] } };
serve("https://gmail.googleapis.com", {
  "GET .*/labels": { labels: [{ id: "INBOX", name: "INBOX", type: "system" }, label] },
  "POST .*/labels": label,
  "/messages": { messages: [message] },
  "/messages/m1(/modify)?": message,
  "/filters": { filter: [{ id: "f1", criteria: { from: "ann@example.com" }, action: {} }] },
});

const person = { object: "user", id: "u1", name: "Ann Lee", type: "person", person: { email: "ann@example.com" } };
const page = { object: "page", id: "p1" };
serve("https://api.notion.com", {
  "/users": { object: "list", results: [person] },
  "/users/.+": person,
  "/databases/.+": { object: "database", id: "d1", data_sources: [{ id: "s1", name: "Tasks" }] },
  "/pages": page,
  "/(search|children|query)": { object: "list", results: [page] },
});

// Linear's stand-in gives a value for each field that a query selects, and for no other. So a field that
// the server does not ask for is missing from its result, as it would be with Linear.
const lists = /^(nodes|edges|facets|needs|reactions|releaseNotes|templates|projectStatuses|sharedWithUsers|syncedWith|.*GroupColumns)$/;

function leaf(name) {
  if (/^has(Next|Previous)Page$/.test(name)) return false;
  if (name === "success") return true;
  if (name === "email") return "ann@example.com";
  if (name === "type") return "issue";
  if (/(At|Date)$/.test(name)) return "2030-01-02T10:00:00.000Z";
  return /Ids$/.test(name) ? ["id"] : name;
}

function selected({ selections }, fragments) {
  const parts = selections.map(({ kind, name, alias, selectionSet }) => {
    if (kind !== "Field") return selected(selectionSet ?? fragments[name.value], fragments);
    const value = selectionSet ? selected(selectionSet, fragments) : leaf(name.value);
    const isList = lists.test(name.value) && !("nodes" in value);
    return { [(alias ?? name).value]: isList ? [value] : value };
  });
  return Object.assign({}, ...parts);
}

function answerQuery({ query }) {
  const { definitions } = parse(query);
  const fragments = Object.fromEntries(definitions.map(({ name, selectionSet }) => [name?.value, selectionSet]));
  const operation = definitions.find(({ kind }) => kind === "OperationDefinition");
  return { data: selected(operation.selectionSet, fragments) };
}

serve("https://api.linear.app", { "/graphql": answerQuery });
