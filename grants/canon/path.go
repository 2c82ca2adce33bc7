package canon

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// volume matches what stands before the path in s3://bucket/key and in C:/Users.
var volume = regexp.MustCompile(`^(?:[A-Za-z][A-Za-z0-9+.-]+://|[A-Za-z]:/)`)

// IsPlaced reports whether a path says where it is: it is absolute, or it starts
// with a volume such as s3://. Any other path depends on a folder that it does not name.
func IsPlaced(text string) bool { return path.IsAbs(text) || volume.MatchString(text) }

// ReadPath reads a path. A relative one is resolved against root, unless root is
// empty. One that starts with ~ is never resolved, since the server's home is not known.
func ReadPath(text, root string) Reading {
	switch {
	case text == "" || strings.Contains(text, `\`) || mayClimb(text):
		return Ambiguous(text)
	case strings.HasPrefix(lowerASCII(text), "file:"):
		// A server may open this as the local file, or as a relative path.
		return Ambiguous(text)
	case volume.MatchString(text):
		return readOnVolume(text, root)
	case path.IsAbs(text):
		return readCleaned(text, path.Clean(text))
	case text[0] != '~' && root != "":
		return readCleaned(text, path.Join(root, text))
	default:
		return readRelative(text)
	}
}

// readCleaned keeps a final slash, by which many services tell a folder from a file.
func readCleaned(text, cleaned string) Reading {
	sent := cleaned
	if endsInFolder(text) && !strings.HasSuffix(cleaned, "/") {
		sent += "/"
	}
	return single(text, cleaned, sent)
}

func readRelative(text string) Reading {
	cleaned := path.Clean(text)
	if (text[0] == '~') != (cleaned[0] == '~') || IsPlaced(cleaned) || strings.HasPrefix(lowerASCII(cleaned), "file:") {
		// Cleaning would change where the path starts.
		return Ambiguous(text)
	}
	if hasSegment(text, "..") {
		return readCleaned(text, cleaned)
	}
	return single(text, cleaned, text)
}

// readOnVolume changes nothing, since an object store takes "." and ".." as part of a key.
func readOnVolume(text, root string) Reading {
	// Where paths have a root, the server may take this for a relative one.
	if root != "" || hasSegment(text, ".") || hasSegment(text, "..") {
		return Ambiguous(text)
	}
	start := volume.FindString(text)
	return single(text, start+strings.TrimRight(text[len(start):], "/"), text)
}

func hasSegment(text, segment string) bool { return slices.Contains(strings.Split(text, "/"), segment) }

func endsInFolder(text string) bool {
	return strings.HasSuffix(text, "/") || strings.HasSuffix(text, "/.") || strings.HasSuffix(text, "/..")
}

// escapedDots finds a ".." that only a server which puts the path into a URL would see.
var escapedDots = regexp.MustCompile(`(?i)%2e%2e|\.%2e|%2e\.`)

// mayClimb reports whether some server could read a disguised ".." in a path.
func mayClimb(text string) bool {
	return strings.ContainsAny(text, "%; ") && (slippery.MatchString(text) || escapedDots.MatchString(text))
}
