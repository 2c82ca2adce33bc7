package datastore

// LogChanges turns on the log of changes, which Remit leaves off on SQLite.
func (d *Datastore) LogChanges() { d.logsChanges = true }
