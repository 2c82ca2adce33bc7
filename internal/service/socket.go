package service

import (
	"encoding/json/v2"
	"errors"
	"io/fs"
	"net"
	"os"

	"github.com/google/renameio/v2"
)

// claimFolder says in the data folder whether this service was started on demand. Only then may a hook replace it.
func (s *Service) claimFolder() error {
	file := s.conf.HookFolder().CardFile()
	if s.conf.Card == nil {
		return removeAny(file)
	}
	text, err := json.Marshal(s.conf.Card)
	if err != nil {
		return err
	}
	s.closers = append(s.closers, func() { _ = os.Remove(file) }) // A card counts only while the socket answers.
	return renameio.WriteFile(file, text, 0o600)
}

// listenForHooks opens the socket in the data folder. Unlike a port, no other user can take it over while the service is down.
func (s *Service) listenForHooks() error {
	if s.conf.Hooks == nil {
		return nil
	}
	folder := s.conf.HookFolder()
	if err := removeAny(folder.Socket()); err != nil {
		return err
	}
	err := folder.WithAddress(func(address string) (err error) {
		s.socket, err = net.ListenUnix("unix", &net.UnixAddr{Net: "unix", Name: address})
		return err
	})
	if err != nil {
		return err
	}
	s.socket.SetUnlinkOnClose(false) // The address may be gone, or another's by then.
	s.closers = append(s.closers, func() {
		s.socket.Close()
		_ = os.Remove(folder.Socket()) // One that is left refuses connections.
	})
	return os.Chmod(folder.Socket(), 0o600)
}

func removeAny(file string) error {
	if err := os.Remove(file); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
