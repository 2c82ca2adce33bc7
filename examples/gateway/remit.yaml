# With no principals, the first start makes tokens in data/tokens.json, and you are the approver.
catalogs: [catalog.yaml]
nats: {listen: "127.0.0.1:0"}
