package hookclient

import (
	"bytes"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"syscall"
)

// ErrNoService means that nothing listens in the data folder, or that it left without a word.
var ErrNoService = errors.New("the service is not running")

// Request is a POST to the service.
type Request struct {
	Path, Token string
	// Variables names those of the environment to send, where they are set.
	Variables []string
	Body      []byte
}

// Post sends a request to the service's socket, and gives the body of a 200.
func (f Folder) Post(r Request) ([]byte, error) {
	conn, err := f.connect()
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	// HTTP/1.0 has the reply come in one piece, up to the end of the connection.
	head := fmt.Sprintf("POST %s HTTP/1.0\r\nHost: remit\r\nAuthorization: Bearer %s\r\nRemit-Variables: %s\r\n"+
		"Content-Type: application/json\r\nContent-Length: %d\r\n\r\n", r.Path, strings.TrimSpace(r.Token), encodeVariables(r.Variables), len(r.Body))
	// The service may refuse a request before it has read it all, so only its reply counts.
	_, _ = conn.Write(append([]byte(head), r.Body...))
	reply, _ := io.ReadAll(conn)
	if len(reply) == 0 {
		return nil, fmt.Errorf("%w: it ended without an answer", ErrNoService)
	}
	return bodyOf(reply)
}

// IsServed reports whether a service listens in the folder.
func (f Folder) IsServed() bool {
	conn, err := f.connect()
	if err == nil {
		conn.Close()
	}
	return err == nil
}

func (f Folder) connect() (*os.File, error) {
	syscall.ForkLock.RLock() // No child may inherit the socket.
	fd, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err == nil {
		syscall.CloseOnExec(fd)
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, os.NewSyscallError("socket", err)
	}
	conn := os.NewFile(uintptr(fd), f.Socket())
	if err = f.RequirePrivate(); err == nil {
		err = f.WithAddress(func(address string) error { return syscall.Connect(fd, &syscall.SockaddrUnix{Name: address}) })
	}
	if err == nil {
		return conn, nil
	}
	conn.Close()
	if errors.Is(err, os.ErrNotExist) || errors.Is(err, syscall.ECONNREFUSED) {
		return nil, ErrNoService
	}
	return nil, err
}

// encodeVariables writes them as a query, with every byte of a value escaped.
func encodeVariables(names []string) string {
	var query []byte
	for _, name := range names {
		value := os.Getenv(name)
		if value == "" {
			continue
		}
		query = append(query, name+"="...)
		for _, b := range []byte(value) {
			query = fmt.Appendf(query, "%%%02X", b)
		}
		query = append(query, '&')
	}
	return strings.TrimSuffix(string(query), "&")
}

// bodyOf gives the body of a whole reply with status 200. A host would take a denial that is cut short for consent.
func bodyOf(reply []byte) ([]byte, error) {
	head, body, hasBody := bytes.Cut(reply, []byte("\r\n\r\n"))
	lines := strings.Split(string(head), "\r\n")
	_, status, _ := strings.Cut(lines[0], " ")
	if !strings.HasPrefix(status, "200 ") {
		var problem struct {
			Detail string `json:"detail"`
		}
		if json.Unmarshal(body, &problem) == nil && problem.Detail != "" {
			return nil, errors.New(problem.Detail)
		}
		return nil, fmt.Errorf("the service answered %.80q", status)
	}
	for _, line := range lines[1:] {
		if hasBody && line == "Content-Length: "+strconv.Itoa(len(body)) {
			return body, nil
		}
	}
	return nil, errors.New("the service's answer was cut short")
}
