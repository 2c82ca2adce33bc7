package upstream

import (
	"bufio"
	"bytes"
	"errors"
)

// endBytes is how much is kept of each end of a line that is too long.
const endBytes = 256

// readLine gives the next line without its ending. Of a line that is longer than limit it
// gives only the two ends, and whole is false. It fails once a line is 64 times that long.
func readLine(r *bufio.Reader, limit int) (line []byte, whole bool, err error) {
	for total := 0; total <= 64*limit; {
		part, err := r.ReadSlice('\n')
		line = append(line, part...)
		total += len(part)
		if total > limit+len("\r\n") && len(line) > 2*endBytes {
			line = append(line[:endBytes], line[len(line)-endBytes:]...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return bytes.TrimRight(line, "\r\n"), len(line) == total, err
		}
	}
	return nil, false, errTooLarge
}
