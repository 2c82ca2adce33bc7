package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/remit/remit/internal/document"
)

// dash is the argument that stands for standard input, or for standard output where a file is written.
const dash = "-"

// oneDash refuses arguments of which several would read standard input, since only the first would get any.
func oneDash(arguments ...string) error {
	dashes := 0
	for _, argument := range arguments {
		if argument == dash {
			dashes++
		}
	}
	if dashes > 1 {
		return fmt.Errorf("%d arguments are -, but only one can read standard input", dashes)
	}
	return nil
}

// readText gives an argument, or for a dash standard input without its last line ends. Its errors name the argument as what.
func readText(what, argument string) (string, error) {
	if argument != dash {
		return argument, nil
	}
	text, err := document.Text(os.Stdin)
	if err == nil && len(text) == 0 {
		err = errors.New("standard input is empty")
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", what, err)
	}
	return strings.TrimRight(string(text), "\r\n"), nil
}

// openDocument reads a YAML or JSON file, or standard input for a dash.
func openDocument(path string) (*document.Document, error) {
	if path == dash {
		return document.Read("standard input", os.Stdin)
	}
	return document.Open(path)
}

// inputPath gives the path by which a loader opens a file, or standard input for a dash.
func inputPath(path string) string {
	if path == dash {
		return os.Stdin.Name()
	}
	return path
}

// writeOutput writes a file, or standard output for a dash.
func writeOutput(path string, data []byte, mode os.FileMode) error {
	if path == dash {
		_, err := os.Stdout.Write(data)
		return err
	}
	return os.WriteFile(path, data, mode)
}
