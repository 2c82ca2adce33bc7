package accounts

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/google/renameio/v2"

	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/broker/store"
)

// shortestKey is the fewest characters of a key.
const shortestKey = 32

// Keys says where the keys are that seal accounts. Either place may list several, with commas or
// white space between. The first seals, and any opens. Keys are read at each use, so a file
// that is put back works at once.
type Keys struct {
	// Variable names the variable that holds them. Without it they are in File.
	Variable string
	// File is made when it is first needed. It is empty for replicas, which share no disk.
	File string

	making sync.Mutex
}

type key struct {
	id   string
	aead cipher.AEAD
}

// Check fails if no account could be sealed.
func (k *Keys) Check() error {
	_, err := k.read()
	return err
}

func (k *Keys) place() string {
	if k.Variable != "" {
		return "the variable " + k.Variable
	}
	return k.File
}

// read gives no keys, and no error, when the file has not been made.
func (k *Keys) read() ([]key, error) {
	switch {
	case k.Variable != "":
		return k.parse(os.Getenv(k.Variable))
	case k.File == "":
		return nil, errors.New("replicas need one key to seal users' accounts; set accounts_key_env to a variable that holds the output of `openssl rand -hex 32`")
	}
	text, err := os.ReadFile(k.File)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return k.parse(string(text))
}

func (k *Keys) parse(text string) (keys []key, err error) {
	secrets := strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == '\ufeff' || unicode.IsSpace(r) })
	if len(secrets) == 0 || slices.ContainsFunc(secrets, func(secret string) bool { return len(secret) < shortestKey }) {
		return nil, fmt.Errorf("%s must hold the key that seals users' accounts, of at least %d random characters", k.place(), shortestKey)
	}
	for _, secret := range secrets {
		derived, err := derive(secret)
		if err != nil {
			return nil, err
		}
		keys = append(keys, derived)
	}
	return keys, nil
}

func derive(secret string) (key, error) {
	const keySize, idSize = 32, 8
	material, err := hkdf.Key(sha256.New, []byte(secret), nil, "remit accounts", keySize+idSize)
	if err != nil {
		return key{}, err
	}
	block, err := aes.NewCipher(material[:keySize])
	if err != nil {
		return key{}, err
	}
	aead, err := cipher.NewGCMWithRandomNonce(block)
	return key{hex.EncodeToString(material[keySize:]), aead}, err
}

// current gives the key that seals, and makes the file if there is none.
func (k *Keys) current() (key, error) {
	k.making.Lock()
	defer k.making.Unlock()
	keys, err := k.read()
	if err != nil {
		return key{}, err
	}
	if len(keys) > 0 {
		return keys[0], nil
	}
	secret := rand.Text() + rand.Text()
	if err := renameio.WriteFile(k.File, []byte(secret+"\n"), 0o600, renameio.WithTempDir(filepath.Dir(k.File))); err != nil {
		return key{}, err
	}
	return derive(secret)
}

func (k *Keys) find(id string) (key, error) {
	keys, err := k.read()
	if err != nil {
		return key{}, err
	}
	at := slices.IndexFunc(keys, func(candidate key) bool { return candidate.id == id })
	if at < 0 {
		return key{}, fmt.Errorf("%s lacks the key that sealed it; add that key there, or disconnect the account and connect it again", k.place())
	}
	return keys[at], nil
}

// seal encrypts a value, which then opens only with the same binding.
func (k *Keys) seal(value any, binding ...string) (store.Sealed, error) {
	current, err := k.current()
	if err != nil {
		return store.Sealed{}, locked(err)
	}
	plain, err := json.Marshal(value)
	if err != nil {
		return store.Sealed{}, err
	}
	return store.Sealed{KeyID: current.id, Data: current.aead.Seal(nil, nil, plain, fmt.Appendf(nil, "%+q", binding))}, nil
}

func (k *Keys) open(sealed store.Sealed, into any, binding ...string) error {
	found, err := k.find(sealed.KeyID)
	if err != nil {
		return locked(err)
	}
	plain, err := found.aead.Open(nil, nil, sealed.Data, fmt.Appendf(nil, "%+q", binding))
	if err != nil || json.Unmarshal(plain, into) != nil {
		return locked(errors.New("its row in the database has been altered; disconnect the account and connect it again"))
	}
	return nil
}

func locked(cause error) error {
	return &fault.Fault{Kind: fault.Unavailable, Cause: cause,
		Detail: "the account is locked, because Remit lacks the key to its tokens; the operator can see why with `remit doctor`"}
}
