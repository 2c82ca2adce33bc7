package hookclient

import (
	"encoding/json/v2"
	"os"
	"path"
	"strings"
)

// Card says what a service was started from. Only one that was started on demand has a card.
type Card struct {
	PID     int   `json:"pid"`
	Program stamp `json:"program"`
	Config  stamp `json:"config"`
	// KeyVariable holds the model's key, and Key is its fingerprint.
	KeyVariable string `json:"key_variable"`
	Key         string `json:"key"`
}

// stamp tells a file from its other versions.
type stamp struct {
	Path     string `json:"path"`
	Size     int64  `json:"size"`
	Modified int64  `json:"modified"`
}

func stampOf(file string) stamp {
	info, err := os.Stat(file)
	if err != nil {
		return stamp{Path: file}
	}
	return stamp{Path: file, Size: info.Size(), Modified: info.ModTime().UnixNano()}
}

// NewCard describes this process.
func NewCard(config, keyVariable string) Card {
	program, _ := os.Executable() // Without it, the program never counts as newer.
	card := Card{PID: os.Getpid(), Program: stampOf(program), Config: stampOf(config), KeyVariable: keyVariable}
	if key := strings.TrimSpace(os.Getenv(keyVariable)); key != "" {
		const digits = 8 // These tell keys apart, and are too few to give one away.
		card.Key = Fingerprint(key)[:digits]
	}
	return card
}

// CardFile holds the card of the service that has the folder.
func (f Folder) CardFile() string { return path.Join(string(f), "service.json") }

// Card reads the folder's card, if it has one.
func (f Folder) Card() (card Card, found bool) {
	text, err := os.ReadFile(f.CardFile())
	found = err == nil && json.Unmarshal(text, &card) == nil && card.PID > 0
	return card, found
}

// IsOutdated reports whether this process would start a better service than the one that was started on
// demand: from a changed config or a newer program, or with a key for the model that the other lacks.
func (f Folder) IsOutdated(config string) bool {
	running, found := f.Card()
	if !found {
		return false
	}
	own := NewCard(config, running.KeyVariable)
	configChanged := own.Config.Size != running.Config.Size || own.Config.Modified != running.Config.Modified
	programReplaced := own.Program.Path == running.Program.Path && own.Program != running.Program
	programIsNewer := own.Program.Modified > running.Program.Modified
	keyDiffers := own.Key != "" && own.Key != running.Key
	return configChanged || programReplaced || programIsNewer || keyDiffers
}
