BEGIN TRANSACTION;
CREATE TABLE approvals (
    seq       INTEGER PRIMARY KEY AUTOINCREMENT,
    id        TEXT NOT NULL UNIQUE,
    task_id   TEXT NOT NULL,
    owner     TEXT NOT NULL,
    user_name TEXT NOT NULL,
    status    TEXT NOT NULL,
    arguments BLOB
);
INSERT INTO "approvals" VALUES(1,'a_01mbgnb8q9jdqez08m7762g3eb','t_01mbgnb8q9qa3a2rew8skg7331','orchestrator:orchestrator','anne','approved',NULL);
INSERT INTO "approvals" VALUES(3,'a_01mbgnb8qej72ng4r3096bm1wg','t_01mbgnb8q9qa3a2rew8skg7331','orchestrator:orchestrator','anne','pending',CAST('{"to":"eve@outsider.example"}' AS BLOB));
CREATE TABLE audit (
    seq     INTEGER PRIMARY KEY /* generated */,
    task_id TEXT NOT NULL,
    -- By this a task's calls are found.
    call_id TEXT NOT NULL,
    -- The task's user, on a call that only shadow mode let through.
    spared  TEXT,
    entry   BLOB NOT NULL
);
INSERT INTO "audit" VALUES(1,'t_01mbgnb8pg37xdnt4n2srzh7s9','',NULL,CAST('{"at":"2027-01-04T15:33:35.568679717Z","type":"task.created","actor":"orchestrator:orchestrator","status":"pending_approval","permissions":["p1"]}' AS BLOB));
INSERT INTO "audit" VALUES(2,'t_01mbgnb8pg37xdnt4n2srzh7s9','',NULL,CAST('{"at":"2027-01-04T15:33:35.570090413Z","type":"task.activated","status":"active","permissions":["p1"]}' AS BLOB));
INSERT INTO "audit" VALUES(3,'t_01mbgnb8pg37xdnt4n2srzh7s9','',NULL,CAST('{"at":"2027-01-04T15:33:35.570828734Z","type":"task.ended","actor":"orchestrator:orchestrator","status":"completed","reason":"its work is done"}' AS BLOB));
INSERT INTO "audit" VALUES(4,'t_01mbgnb8pg37xdnt4n2srzh7s9','',NULL,CAST('{"at":"2027-01-04T15:33:35.592349529Z","type":"tuples.deleted"}' AS BLOB));
INSERT INTO "audit" VALUES(5,'t_01mbgnb8q9qa3a2rew8skg7331','',NULL,CAST('{"at":"2027-01-04T15:33:35.593910989Z","type":"task.created","actor":"orchestrator:orchestrator","status":"pending_approval","permissions":["p1","p2"]}' AS BLOB));
INSERT INTO "audit" VALUES(6,'t_01mbgnb8q9qa3a2rew8skg7331','',NULL,CAST('{"at":"2027-01-04T15:33:35.593910989Z","type":"approval.requested","status":"pending","permissions":["p1","p2"],"approval_id":"a_01mbgnb8q9jdqez08m7762g3eb"}' AS BLOB));
INSERT INTO "audit" VALUES(7,'t_01mbgnb8q9qa3a2rew8skg7331','',NULL,CAST('{"at":"2027-01-04T15:33:35.594959584Z","type":"approval.decided","actor":"anne","status":"approved","permissions":["p1","p2"],"approval_id":"a_01mbgnb8q9jdqez08m7762g3eb"}' AS BLOB));
INSERT INTO "audit" VALUES(8,'t_01mbgnb8q9qa3a2rew8skg7331','',NULL,CAST('{"at":"2027-01-04T15:33:35.595918925Z","type":"task.activated","status":"active","permissions":["p1","p2"]}' AS BLOB));
INSERT INTO "audit" VALUES(9,'t_01mbgnb8q9qa3a2rew8skg7331','read',NULL,CAST('{"at":"2027-01-04T15:33:35.596663366Z","type":"call.checked","actor":"agent","tool":"get_project","call_id":"read","targets":{"project":["Website"]},"decision":"allow","reason":"permission p1 allows it","permissions":["p1"]}' AS BLOB));
INSERT INTO "audit" VALUES(10,'t_01mbgnb8q9qa3a2rew8skg7331','read',NULL,CAST('{"at":"2027-01-04T15:33:35.597277623Z","type":"call.reported","actor":"orchestrator:orchestrator","tool":"get_project","call_id":"read","reason":"new values: 1"}' AS BLOB));
INSERT INTO "audit" VALUES(11,'t_01mbgnb8q9qa3a2rew8skg7331','mail',NULL,CAST('{"at":"2027-01-04T15:33:35.597830588Z","type":"call.checked","actor":"agent","tool":"send_email","call_id":"mail","targets":{"to":["lee@acme.example"]},"decision":"allow","reason":"permission p2 allows it","permissions":["p2"]}' AS BLOB));
INSERT INTO "audit" VALUES(12,'t_01mbgnb8q9qa3a2rew8skg7331','c_01mbgnb8qe8894bph22nwah2hb',NULL,CAST('{"at":"2027-01-04T15:33:35.598536221Z","type":"call.checked","actor":"agent","tool":"send_email","call_id":"c_01mbgnb8qe8894bph22nwah2hb","targets":{"to":["eve@outsider.example"]},"decision":"pending","reason":"this call of send_email is outside the task''s plan; it waits for approval","approval_id":"a_01mbgnb8qej72ng4r3096bm1wg"}' AS BLOB));
INSERT INTO "audit" VALUES(13,'t_01mbgnb8q9qa3a2rew8skg7331','',NULL,CAST('{"at":"2027-01-04T15:33:35.598536221Z","type":"approval.requested","status":"pending","tool":"send_email","targets":{"to":["eve@outsider.example"]},"permissions":["a_01mbgnb8qej72ng4r3096bm1wg"],"approval_id":"a_01mbgnb8qej72ng4r3096bm1wg"}' AS BLOB));
CREATE TABLE budgets (
    task_id    TEXT NOT NULL,
    permission TEXT NOT NULL,
    spent      INTEGER NOT NULL,
    PRIMARY KEY (task_id, permission)
) WITHOUT ROWID;
INSERT INTO "budgets" VALUES('t_01mbgnb8q9qa3a2rew8skg7331','p2',1);
CREATE TABLE calls (
    task_id     TEXT NOT NULL,
    id          TEXT NOT NULL,
    tool        TEXT NOT NULL,
    hash        TEXT NOT NULL,
    allowed     BOOLEAN NOT NULL,
    permission  TEXT NOT NULL,
    scope       BLOB,
    result_hash TEXT NOT NULL,
    PRIMARY KEY (id, task_id)
) WITHOUT ROWID;
INSERT INTO "calls" VALUES('t_01mbgnb8q9qa3a2rew8skg7331','c_01mbgnb8qe8894bph22nwah2hb','send_email','81c8989adecb501f770a0c57edb5c15d8555008b981c28b82e1100cc54a2bc95',0,'',NULL,'');
INSERT INTO "calls" VALUES('t_01mbgnb8q9qa3a2rew8skg7331','mail','send_email','a787d24e753d2f491962831c5f485346f7a66b0387a4d71d2572dec643ba07c0',1,'p2',NULL,'');
INSERT INTO "calls" VALUES('t_01mbgnb8q9qa3a2rew8skg7331','read','get_project','d3d37032fbe7f85640afc55f77501a2b5ec8d2f9dc012139568b832398eaff7f',1,'p1',NULL,'17233dcba4c14b0a31259be704449eae273f3229b47b0e38510b9dd8fcc8aed8');
CREATE TABLE events (
    seq       INTEGER PRIMARY KEY AUTOINCREMENT,
    id        TEXT NOT NULL,
    task_id   TEXT NOT NULL,
    owner     TEXT NOT NULL,
    user_name TEXT NOT NULL,
    type      TEXT NOT NULL,
    at        INTEGER NOT NULL,
    body      BLOB NOT NULL
);
INSERT INTO "events" VALUES(1,'XIDLFIPK6PXSSNBG65IYOMFTIF','t_01mbgnb8pg37xdnt4n2srzh7s9','orchestrator:orchestrator','anne','task.created',1799076815568,CAST('{"specversion":"1.0","id":"XIDLFIPK6PXSSNBG65IYOMFTIF","source":"/remit","type":"task.created","subject":"t_01mbgnb8pg37xdnt4n2srzh7s9","time":"2027-01-04T15:33:35.568679717Z","datacontenttype":"application/json","data":{"id":"t_01mbgnb8pg37xdnt4n2srzh7s9","status":"pending_approval","user":"anne","mode":"autonomous","prompt":"Do the job.","permissions":[{"id":"p1","tool":"search_projects","arguments":{},"effect":"read","summary":"Call search_projects any number of times. The agent chooses query.","free":["query"],"form":"tool"}],"spent":{},"refused":[],"ttl":"15m0s","created_at":"2027-01-04T15:33:35.568679717Z","expires_at":"2027-01-04T15:48:35.568679717Z"}}' AS BLOB));
INSERT INTO "events" VALUES(2,'47HNR7IIFL7TFBQ4APVIUYQEDH','t_01mbgnb8pg37xdnt4n2srzh7s9','orchestrator:orchestrator','anne','task.activated',1799076815570,CAST('{"specversion":"1.0","id":"47HNR7IIFL7TFBQ4APVIUYQEDH","source":"/remit","type":"task.activated","subject":"t_01mbgnb8pg37xdnt4n2srzh7s9","time":"2027-01-04T15:33:35.570090413Z","datacontenttype":"application/json","data":{"id":"t_01mbgnb8pg37xdnt4n2srzh7s9","status":"active","user":"anne","mode":"autonomous","prompt":"Do the job.","permissions":[{"id":"p1","tool":"search_projects","arguments":{},"effect":"read","summary":"Call search_projects any number of times. The agent chooses query.","free":["query"],"form":"tool"}],"spent":{},"refused":[],"ttl":"15m0s","created_at":"2027-01-04T15:33:35.568679717Z","expires_at":"2027-01-04T15:48:35.568679717Z"}}' AS BLOB));
INSERT INTO "events" VALUES(3,'SGWBBLTKXOUXSGCKCHUUTQRBWY','t_01mbgnb8pg37xdnt4n2srzh7s9','orchestrator:orchestrator','anne','task.ended',1799076815570,CAST('{"specversion":"1.0","id":"SGWBBLTKXOUXSGCKCHUUTQRBWY","source":"/remit","type":"task.ended","subject":"t_01mbgnb8pg37xdnt4n2srzh7s9","time":"2027-01-04T15:33:35.570828734Z","datacontenttype":"application/json","data":{"id":"t_01mbgnb8pg37xdnt4n2srzh7s9","status":"completed","reason":"its work is done","user":"anne","mode":"autonomous","prompt":"Do the job.","permissions":[{"id":"p1","tool":"search_projects","arguments":{},"effect":"read","summary":"Call search_projects any number of times. The agent chooses query.","free":["query"],"form":"tool"}],"spent":{},"refused":[],"ttl":"15m0s","created_at":"2027-01-04T15:33:35.568679717Z","expires_at":"2027-01-04T15:48:35.568679717Z","ended_at":"2027-01-04T15:33:35.570828734Z"}}' AS BLOB));
INSERT INTO "events" VALUES(4,'IXLPNV2BGHIX4DO3S5DQY4KU2M','t_01mbgnb8q9qa3a2rew8skg7331','orchestrator:orchestrator','anne','task.created',1799076815593,CAST('{"specversion":"1.0","id":"IXLPNV2BGHIX4DO3S5DQY4KU2M","source":"/remit","type":"task.created","subject":"t_01mbgnb8q9qa3a2rew8skg7331","time":"2027-01-04T15:33:35.593910989Z","datacontenttype":"application/json","data":{"id":"t_01mbgnb8q9qa3a2rew8skg7331","status":"pending_approval","user":"anne","mode":"interactive","prompt":"Do the job.","permissions":[{"id":"p1","tool":"get_project","arguments":{"project":{"one_of":["Website"]}},"effect":"read","summary":"Call get_project any number of times, where project is Website.","form":"tool_resource"},{"id":"p2","tool":"send_email","max_calls":2,"arguments":{"to":{"from":"get_project"}},"effect":"write","summary":"Call send_email up to 2 times, where to is any email that get_project returns. The agent chooses body.","free":["body"],"form":"grant"}],"spent":{},"refused":[],"ttl":"15m0s","created_at":"2027-01-04T15:33:35.593910989Z","approval_id":"a_01mbgnb8q9jdqez08m7762g3eb"}}' AS BLOB));
INSERT INTO "events" VALUES(5,'ADUK24WZ72TX37DQWNGL44MJJX','t_01mbgnb8q9qa3a2rew8skg7331','orchestrator:orchestrator','anne','approval.requested',1799076815593,CAST('{"specversion":"1.0","id":"ADUK24WZ72TX37DQWNGL44MJJX","source":"/remit","type":"approval.requested","subject":"t_01mbgnb8q9qa3a2rew8skg7331","time":"2027-01-04T15:33:35.593910989Z","datacontenttype":"application/json","data":{"id":"a_01mbgnb8q9jdqez08m7762g3eb","task_id":"t_01mbgnb8q9qa3a2rew8skg7331","kind":"plan","status":"pending","user":"anne","prompt":"Do the job.","permissions":[{"id":"p1","tool":"get_project","arguments":{"project":{"one_of":["Website"]}},"effect":"read","summary":"Call get_project any number of times, where project is Website.","form":"tool_resource"},{"id":"p2","tool":"send_email","max_calls":2,"arguments":{"to":{"from":"get_project"}},"effect":"write","summary":"Call send_email up to 2 times, where to is any email that get_project returns. The agent chooses body.","free":["body"],"form":"grant"}],"refused":[],"ttl":"15m0s","created_at":"2027-01-04T15:33:35.593910989Z","deadline":"2027-01-04T15:48:35.593910989Z"}}' AS BLOB));
INSERT INTO "events" VALUES(6,'JYE4A4NQCLDHWOFWIOCCF57HCJ','t_01mbgnb8q9qa3a2rew8skg7331','orchestrator:orchestrator','anne','approval.decided',1799076815594,CAST('{"specversion":"1.0","id":"JYE4A4NQCLDHWOFWIOCCF57HCJ","source":"/remit","type":"approval.decided","subject":"t_01mbgnb8q9qa3a2rew8skg7331","time":"2027-01-04T15:33:35.594959584Z","datacontenttype":"application/json","data":{"id":"a_01mbgnb8q9jdqez08m7762g3eb","task_id":"t_01mbgnb8q9qa3a2rew8skg7331","kind":"plan","status":"approved","user":"anne","prompt":"Do the job.","permissions":[{"id":"p1","tool":"get_project","arguments":{"project":{"one_of":["Website"]}},"effect":"read","summary":"Call get_project any number of times, where project is Website.","form":"tool_resource"},{"id":"p2","tool":"send_email","max_calls":2,"arguments":{"to":{"from":"get_project"}},"effect":"write","summary":"Call send_email up to 2 times, where to is any email that get_project returns. The agent chooses body.","free":["body"],"form":"grant"}],"refused":[],"ttl":"15m0s","created_at":"2027-01-04T15:33:35.593910989Z","deadline":"2027-01-04T15:48:35.593910989Z","decided_by":"anne","decided_at":"2027-01-04T15:33:35.594959584Z","verdict":{"decision":"approve","permissions":["p1","p2"]}}}' AS BLOB));
INSERT INTO "events" VALUES(7,'X5PK7PH5EJAPL75TZZ6BPTLZJR','t_01mbgnb8q9qa3a2rew8skg7331','orchestrator:orchestrator','anne','task.activated',1799076815595,CAST('{"specversion":"1.0","id":"X5PK7PH5EJAPL75TZZ6BPTLZJR","source":"/remit","type":"task.activated","subject":"t_01mbgnb8q9qa3a2rew8skg7331","time":"2027-01-04T15:33:35.595918925Z","datacontenttype":"application/json","data":{"id":"t_01mbgnb8q9qa3a2rew8skg7331","status":"active","user":"anne","mode":"interactive","prompt":"Do the job.","permissions":[{"id":"p1","tool":"get_project","arguments":{"project":{"one_of":["Website"]}},"effect":"read","summary":"Call get_project any number of times, where project is Website.","form":"tool_resource"},{"id":"p2","tool":"send_email","max_calls":2,"arguments":{"to":{"from":"get_project"}},"effect":"write","summary":"Call send_email up to 2 times, where to is any email that get_project returns. The agent chooses body.","free":["body"],"form":"grant"}],"spent":{},"refused":[],"ttl":"15m0s","created_at":"2027-01-04T15:33:35.593910989Z","expires_at":"2027-01-04T15:48:35.594959584Z"}}' AS BLOB));
INSERT INTO "events" VALUES(8,'OZQTYKGCHCOJNERAYY3J7UIN3I','t_01mbgnb8q9qa3a2rew8skg7331','orchestrator:orchestrator','anne','approval.requested',1799076815598,CAST('{"specversion":"1.0","id":"OZQTYKGCHCOJNERAYY3J7UIN3I","source":"/remit","type":"approval.requested","subject":"t_01mbgnb8q9qa3a2rew8skg7331","time":"2027-01-04T15:33:35.598536221Z","datacontenttype":"application/json","data":{"id":"a_01mbgnb8qej72ng4r3096bm1wg","task_id":"t_01mbgnb8q9qa3a2rew8skg7331","kind":"escalation","status":"pending","user":"anne","prompt":"Do the job.","permissions":[{"id":"a_01mbgnb8qej72ng4r3096bm1wg","tool":"send_email","max_calls":1,"arguments":{"to":{"one_of":["eve@outsider.example"]}},"effect":"write","summary":"Call send_email once, where to is eve@outsider.example, with exactly the arguments shown.","free":["body"],"form":"grant","exact":"81c8989adecb501f770a0c57edb5c15d8555008b981c28b82e1100cc54a2bc95"}],"refused":[],"ttl":"15m0s","created_at":"2027-01-04T15:33:35.598536221Z","deadline":"2027-01-04T15:48:35.594959584Z","tool":"send_email","effect":"write","arguments":{"to":"eve@outsider.example"},"targets":{"to":["eve@outsider.example"]},"why":"this call of send_email is outside the task''s plan","origins":[{"argument":"to","value":"eve@outsider.example","source":"result","tool":"get_project","field":"description","summary":"This address is not in your request. It first appeared in the description that get_project returned."}],"task_scope":{"id":"a_01mbgnb8qej72ng4r3096bm1wg","tool":"send_email","arguments":{"to":{"one_of":["eve@outsider.example"]}},"effect":"write","summary":"Call send_email any number of times, where to is eve@outsider.example. The agent chooses body.","free":["body"],"form":"grant"}}}' AS BLOB));
CREATE TABLE goose_db_version (
		id INTEGER PRIMARY KEY AUTOINCREMENT,
		version_id INTEGER NOT NULL,
		is_applied INTEGER NOT NULL,
		tstamp TIMESTAMP DEFAULT (datetime('now'))
	);
INSERT INTO "goose_db_version" VALUES(1,0,1,'2027-01-04 15:33:35');
INSERT INTO "goose_db_version" VALUES(2,1,1,'2027-01-04 15:33:35');
CREATE TABLE marks (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
) WITHOUT ROWID;
INSERT INTO "marks" VALUES('openfga','01MBGNB8NQJ4GY4F86ZMRAH5VZ');
INSERT INTO "marks" VALUES('standing tools 01MBGNB8NQJ4GY4F86ZMRAH5VZ','list_channels');
CREATE TABLE results (
    seq     INTEGER PRIMARY KEY AUTOINCREMENT,
    task_id TEXT NOT NULL,
    yielded BLOB,
    sighted BLOB
);
INSERT INTO "results" VALUES(1,'t_01mbgnb8q9qa3a2rew8skg7331',CAST('[{"tool":"get_project","kind":"email","field":"$.lead.email","value":"lee@acme.example"}]' AS BLOB),CAST('{"tool":"get_project","fields":{"description":"kwOODUGlo1bCNpEI+xaG8W6HD4om//rH","email":"AjN4UTh4V34="}}' AS BLOB));
CREATE TABLE sessions (
    hash       TEXT PRIMARY KEY,
    expires_at INTEGER NOT NULL,
    record     BLOB NOT NULL
) WITHOUT ROWID;
CREATE TABLE tallies (
    hour    INTEGER NOT NULL,
    outcome TEXT NOT NULL,
    agent   TEXT NOT NULL,
    tool    TEXT NOT NULL,
    why     TEXT NOT NULL,
    calls   INTEGER NOT NULL,
    PRIMARY KEY (hour, outcome, agent, tool, why)
) WITHOUT ROWID;
INSERT INTO "tallies" VALUES(1799074800000,'allowed','','','',2);
INSERT INTO "tallies" VALUES(1799074800000,'escalated','','send_email','this call of send_email is outside the task''s plan',1);
CREATE TABLE task_words (
    seq   INTEGER PRIMARY KEY,
    words TEXT NOT NULL
);
INSERT INTO "task_words" VALUES(1,'t 01mbgnb8pg37xdnt4n2srzh7s9 anne do the job');
INSERT INTO "task_words" VALUES(2,'t 01mbgnb8q9qa3a2rew8skg7331 anne do the job');
CREATE TABLE tasks (
    seq             INTEGER PRIMARY KEY AUTOINCREMENT,
    id              TEXT NOT NULL UNIQUE,
    owner           TEXT NOT NULL,
    user_name       TEXT NOT NULL,
    agent           TEXT NOT NULL,
    status          TEXT NOT NULL,
    idempotency_key TEXT,
    -- Tells a replica whether its copy of the task, with its budgets and yields, is current.
    version         INTEGER NOT NULL,
    -- When the sweeper next has work here. All times are Unix milliseconds.
    due_at          INTEGER,
    ended_at        INTEGER,
    record          BLOB NOT NULL
);
INSERT INTO "tasks" VALUES(1,'t_01mbgnb8pg37xdnt4n2srzh7s9','orchestrator:orchestrator','anne','','completed',NULL,3,NULL,1799076815570,CAST('{"id":"t_01mbgnb8pg37xdnt4n2srzh7s9","owner":"orchestrator:orchestrator","user":"anne","mode":"autonomous","status":"completed","reason":"its work is done","messages":["Do the job."],"ttl":"15m0s","created_at":"2027-01-04T15:33:35.568679717Z","expires_at":"2027-01-04T15:48:35.568679717Z","ended_at":"2027-01-04T15:33:35.570828734Z","grants":[{"permission":{"id":"p1","tool":"search_projects","arguments":{},"effect":"read","summary":"Call search_projects any number of times. The agent chooses query.","free":["query"],"form":"tool"},"written":true}],"cleaned":true,"keys":{"salt":"SU5NWkJZUTJDN0M3TFlZRVRGQVBQRkhXSzc=","agent_hash":"HMFldHHswUMZ74ehfZhDBpWZCwkSJ/TeFODXqnQpArg=","enforcer_hash":"xEtRcSVt2LbNa3CntFQijPQPDqxvwJVpTWsEDVDk0QY="}}' AS BLOB));
INSERT INTO "tasks" VALUES(2,'t_01mbgnb8q9qa3a2rew8skg7331','orchestrator:orchestrator','anne','','active',NULL,5,1799077715594,NULL,CAST('{"id":"t_01mbgnb8q9qa3a2rew8skg7331","owner":"orchestrator:orchestrator","user":"anne","mode":"interactive","status":"active","messages":["Do the job."],"ttl":"15m0s","created_at":"2027-01-04T15:33:35.593910989Z","expires_at":"2027-01-04T15:48:35.594959584Z","grants":[{"permission":{"id":"p1","tool":"get_project","arguments":{"project":{"one_of":["Website"]}},"effect":"read","summary":"Call get_project any number of times, where project is Website.","form":"tool_resource"},"written":true},{"permission":{"id":"p2","tool":"send_email","max_calls":2,"arguments":{"to":{"from":"get_project"}},"effect":"write","summary":"Call send_email up to 2 times, where to is any email that get_project returns. The agent chooses body.","free":["body"],"form":"grant"},"written":true}],"approvals":[{"id":"a_01mbgnb8q9jdqez08m7762g3eb","kind":"plan","status":"approved","message":0,"permissions":[{"id":"p1","tool":"get_project","arguments":{"project":{"one_of":["Website"]}},"effect":"read","summary":"Call get_project any number of times, where project is Website.","form":"tool_resource"},{"id":"p2","tool":"send_email","max_calls":2,"arguments":{"to":{"from":"get_project"}},"effect":"write","summary":"Call send_email up to 2 times, where to is any email that get_project returns. The agent chooses body.","free":["body"],"form":"grant"}],"created_at":"2027-01-04T15:33:35.593910989Z","deadline":"2027-01-04T15:48:35.593910989Z","decided_by":"anne","decided_at":"2027-01-04T15:33:35.594959584Z","verdict":{"decision":"approve","permissions":["p1","p2"]}},{"id":"a_01mbgnb8qej72ng4r3096bm1wg","kind":"escalation","status":"pending","message":0,"permissions":[{"id":"a_01mbgnb8qej72ng4r3096bm1wg","tool":"send_email","max_calls":1,"arguments":{"to":{"one_of":["eve@outsider.example"]}},"effect":"write","summary":"Call send_email once, where to is eve@outsider.example, with exactly the arguments shown.","free":["body"],"form":"grant","exact":"81c8989adecb501f770a0c57edb5c15d8555008b981c28b82e1100cc54a2bc95"}],"call":{"tool":"send_email","effect":"write","targets":{"to":["eve@outsider.example"]},"why":"this call of send_email is outside the task''s plan","origins":[{"argument":"to","value":"eve@outsider.example","source":"result","tool":"get_project","field":"description","summary":"This address is not in your request. It first appeared in the description that get_project returned."}],"wider":{"id":"a_01mbgnb8qej72ng4r3096bm1wg","tool":"send_email","arguments":{"to":{"one_of":["eve@outsider.example"]}},"effect":"write","summary":"Call send_email any number of times, where to is eve@outsider.example. The agent chooses body.","free":["body"],"form":"grant"},"target_key":"0c99e7090716847625b185dc9aabc6ee165ea65c349d83aae4c534e72a27436c"},"created_at":"2027-01-04T15:33:35.598536221Z","deadline":"2027-01-04T15:48:35.594959584Z"}],"keys":{"salt":"U0dZSlZSUFJMUENUM0VMRFhWTEpFTVFNR0M=","agent_hash":"d9Jt6cVvNJAQxUlIM8HBDRz7ukwu4hZZ3BdKcmyYaHg=","enforcer_hash":"wlELfOM2Fi4P6fKQJTisBFNfVt9h2Gy+l9IIsJ4ZG08="}}' AS BLOB));
CREATE INDEX tasks_by_owner ON tasks (owner, seq);
CREATE INDEX tasks_by_user ON tasks (user_name, seq, agent, owner);
CREATE INDEX tasks_by_agent ON tasks (agent, seq, owner);
CREATE INDEX tasks_by_status ON tasks (status, seq, agent, owner);
CREATE INDEX tasks_by_user_status ON tasks (user_name, status, seq, agent, owner);
CREATE INDEX tasks_due ON tasks (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX tasks_ended ON tasks (ended_at) WHERE ended_at IS NOT NULL;
CREATE UNIQUE INDEX tasks_by_key ON tasks (owner, idempotency_key) WHERE idempotency_key IS NOT NULL;
CREATE INDEX approvals_by_task ON approvals (task_id, status, seq);
CREATE INDEX approvals_by_owner ON approvals (owner, seq);
CREATE INDEX approvals_by_user ON approvals (user_name, status, seq);
CREATE INDEX approvals_by_status ON approvals (status, seq);
CREATE INDEX results_by_task ON results (task_id, seq);
CREATE INDEX audit_by_task ON audit (task_id, seq);
CREATE INDEX audit_spared ON audit (seq, spared) WHERE spared IS NOT NULL;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('goose_db_version',2);
INSERT INTO "sqlite_sequence" VALUES('tasks',2);
INSERT INTO "sqlite_sequence" VALUES('events',8);
INSERT INTO "sqlite_sequence" VALUES('approvals',3);
INSERT INTO "sqlite_sequence" VALUES('results',1);
COMMIT;
