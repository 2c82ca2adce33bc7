// An OpenID Provider for the console's tests, on loopback: node provider.js PORT REDIRECT_URI
// Its own sign-in page takes any address with any password. An address that starts with "security" is in that group.

import Provider from "oidc-provider";

const [port, redirect] = process.argv.slice(2);

const provider = new Provider(`http://127.0.0.1:${port}`, {
  clients: [{ client_id: "remit", client_secret: process.env.OIDC_SECRET, redirect_uris: [redirect] }],
  claims: { email: ["email", "email_verified"], profile: ["name"], groups: ["groups"] },
  pkce: { required: () => true },
  findAccount: (_, sub) => ({
    accountId: sub,
    claims: () => ({ sub, email: sub, email_verified: true, groups: sub.startsWith("security") ? ["security"] : [] }),
  }),
});

provider.listen(Number(port), "127.0.0.1", () => console.log("listening"));
