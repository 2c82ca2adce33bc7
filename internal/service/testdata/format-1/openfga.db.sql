BEGIN TRANSACTION;
CREATE TABLE assertion (
    store CHAR(26) NOT NULL,
    authorization_model_id CHAR(26) NOT NULL,
    assertions BLOB,
    PRIMARY KEY (store, authorization_model_id)
);
CREATE TABLE authorization_model (
    store CHAR(26) NOT NULL,
    authorization_model_id CHAR(26) NOT NULL,
    schema_version VARCHAR(5) NOT NULL DEFAULT '1.1',
    serialized_protobuf LONGBLOB NOT NULL,
    PRIMARY KEY (store, authorization_model_id)
);
INSERT INTO "authorization_model" VALUES('01MBGNB8NQJ4GY4F86ZMRAH5VZ','01MBGNB8NZ623HG9GT8J7ZMNE3','1.1',X'0A1A30314D42474E42384E5A3632334847394754384A375A4D4E45331203312E311A060A047461736B1A440A04746F6F6C120E0A0863616E5F63616C6C12020A001A2C0A2A0A0863616E5F63616C6C121E0A120A047461736B220A65787069726174696F6E0A080A047461736B1A001A430A0D746F6F6C5F7265736F75726365120E0A0863616E5F63616C6C12020A001A220A200A0863616E5F63616C6C12140A120A047461736B220A65787069726174696F6E1A3B0A056772616E74120E0A0863616E5F63616C6C12020A001A220A200A0863616E5F63616C6C12140A120A047461736B220A65787069726174696F6E225B0A0A65787069726174696F6E124D0A0A65787069726174696F6E121963757272656E745F74696D65203C20657870697265735F61741A120A0C63757272656E745F74696D65120208081A100A0A657870697265735F617412020808');
CREATE TABLE changelog (
    store CHAR(26) NOT NULL,
    object_type VARCHAR(256) NOT NULL,
    object_id VARCHAR(256) NOT NULL,
    relation VARCHAR(50) NOT NULL,
    user_object_type VARCHAR(128) NOT NULL,
    user_object_id VARCHAR(128) NOT NULL,
    user_relation VARCHAR(50) NOT NULL,
    operation INTEGER NOT NULL,
    ulid CHAR(26) NOT NULL,
    inserted_at TIMESTAMP NOT NULL,
    condition_name VARCHAR(256),
    condition_context LONGBLOB,
    PRIMARY KEY (store, ulid, object_type)
);
CREATE TABLE goose_db_version (
		id INTEGER PRIMARY KEY AUTOINCREMENT,
		version_id INTEGER NOT NULL,
		is_applied INTEGER NOT NULL,
		tstamp TIMESTAMP DEFAULT (datetime('now'))
	);
INSERT INTO "goose_db_version" VALUES(1,0,1,'2027-01-04 15:33:35');
INSERT INTO "goose_db_version" VALUES(2,5,1,'2027-01-04 15:33:35');
INSERT INTO "goose_db_version" VALUES(3,6,1,'2027-01-04 15:33:35');
CREATE TABLE store (
    id CHAR(26) PRIMARY KEY,
    name VARCHAR(64) NOT NULL,
    created_at TIMESTAMP NOT NULL,
    updated_at TIMESTAMP,
    deleted_at TIMESTAMP
);
INSERT INTO "store" VALUES('01MBGNB8NQJ4GY4F86ZMRAH5VZ','remit','2027-01-04 15:33:35.543','2027-01-04 15:33:35.543',NULL);
CREATE TABLE tuple (
    store CHAR(26) NOT NULL,
    object_type VARCHAR(128) NOT NULL,
    object_id VARCHAR(128) NOT NULL,
    relation VARCHAR(50) NOT NULL,
    user_object_type VARCHAR(128) NOT NULL,
    user_object_id VARCHAR(128) NOT NULL,
    user_relation VARCHAR(50) NOT NULL,
    user_type VARCHAR(7) NOT NULL,
    ulid CHAR(26) NOT NULL,
    inserted_at TIMESTAMP NOT NULL,
    condition_name VARCHAR(256),
    condition_context LONGBLOB,
    PRIMARY KEY (store, object_type, object_id, relation, user_object_type, user_object_id, user_relation)
);
INSERT INTO "tuple" VALUES('01MBGNB8NQJ4GY4F86ZMRAH5VZ','tool','list_channels','can_call','task','*','','userset','01MBGNB8P49N3FSP83PVP7BE57','2027-01-04 15:33:35.556','',NULL);
INSERT INTO "tuple" VALUES('01MBGNB8NQJ4GY4F86ZMRAH5VZ','tool_resource','get_project/Website','can_call','task','t_01mbgnb8q9qa3a2rew8skg7331','','user','01MBGNB8QBWPZGWPXKC59ZAG8S','2027-01-04 15:33:35.595','expiration',X'0A2E0A0A657870697265735F617412201A1E323032372D30312D30345431353A34383A33352E3539343935393538345A');
INSERT INTO "tuple" VALUES('01MBGNB8NQJ4GY4F86ZMRAH5VZ','grant','t_01mbgnb8q9qa3a2rew8skg7331/p2','can_call','task','t_01mbgnb8q9qa3a2rew8skg7331','','user','01MBGNB8QBWPZGWPXKC64Q60DN','2027-01-04 15:33:35.595','expiration',X'0A2E0A0A657870697265735F617412201A1E323032372D30312D30345431353A34383A33352E3539343935393538345A');
CREATE UNIQUE INDEX idx_tuple_ulid ON tuple (ulid);
CREATE INDEX idx_reverse_lookup_user ON tuple (store, object_type, relation, user_object_type, user_object_id, user_relation);
CREATE INDEX idx_tuple_partial_user ON tuple (store, object_type, object_id, relation, user_object_type, user_object_id, user_relation) WHERE user_type = 'user';
CREATE INDEX idx_tuple_partial_userset ON tuple (store, object_type, object_id, relation, user_object_type, user_object_id, user_relation) WHERE user_type = 'userset';
CREATE INDEX idx_store_ulid ON tuple (store, ulid);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('goose_db_version',3);
COMMIT;
