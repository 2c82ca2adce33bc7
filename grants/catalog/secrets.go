package catalog

// SecretSource is a server's entry in the settings of an agent's host. It supplies the
// variables that stand for that entry's secrets, ahead of the environment.
type SecretSource struct {
	File   string `json:"file"`
	Server string `json:"server"`
	// Project is the folder that the settings are read for, when they serve many.
	Project string `json:"project,omitempty"`
}
