package localmodel

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

const revision = "/HuggingFaceTB/" + Title + "/resolve/31b70e2e869a7173562077fd711b654946d38674/"

type file struct {
	name   string
	size   int64
	sha256 string
}

var files = []file{
	{"config.json", 908, "994f50b16abb4ae00880baefe03c10260b5bd608d2bf586f7056ca05a534feea"},
	{"generation_config.json", 132, "87b916edaaab66b3899b9d0dd0752727dff6666686da0504d89ae0a6e055a013"},
	{"special_tokens_map.json", 655, "2b7379f3ae813529281a5c602bc5a11c1d4e0a99107aaa597fe936c1e813ca52"},
	{"tokenizer_config.json", 3764, "4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df"},
	{"tokenizer.json", 2104556, "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c"},
	{"model.safetensors", 3422777952, "f55217be716b6a997b97b9d8d7eb6fad02e00858f5010ec24f64603c3a98a0e8"},
}

// download fetches the model's files, going on from where an earlier try stopped.
func download(ctx context.Context, dir string, out io.Writer) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	var total, done int64
	for _, f := range files {
		total += f.size
	}
	redraw := 10 * time.Second // A log keeps every frame.
	if f, ok := out.(*os.File); ok && term.IsTerminal(int(f.Fd())) {
		redraw = 200 * time.Millisecond
	}
	bar := progressbar.NewOptions64(total, progressbar.OptionSetWriter(out), progressbar.OptionShowBytes(true),
		progressbar.OptionShowCount(), progressbar.OptionThrottle(redraw))
	defer fmt.Fprintln(out)
	base := cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co") + revision
	for _, f := range files {
		_, err := backoff.Retry(ctx, func() (any, error) {
			_ = bar.Set64(done)
			return nil, f.fetch(ctx, base, dir, bar)
		}, backoff.WithMaxTries(5), backoff.WithMaxElapsedTime(0))
		if err != nil {
			return fmt.Errorf("download %s: %w", base+f.name, err)
		}
		done += f.size
	}
	return nil
}

func (f file) fetch(ctx context.Context, base, dir string, progress io.Writer) error {
	local, err := os.OpenFile(filepath.Join(dir, f.name), os.O_RDWR|os.O_CREATE, 0o644)
	if err != nil {
		return backoff.Permanent(err)
	}
	defer local.Close()
	sum := sha256.New()
	seen := io.MultiWriter(sum, progress)
	have, err := io.Copy(seen, local)
	if err == nil && have < f.size {
		err = copyFrom(ctx, base+f.name, have, io.MultiWriter(local, seen))
	}
	if err != nil {
		return err
	}
	if hex.EncodeToString(sum.Sum(nil)) != f.sha256 {
		return cmp.Or(os.Remove(local.Name()), fmt.Errorf("its SHA-256 is not %s", f.sha256))
	}
	return nil
}

func copyFrom(ctx context.Context, url string, offset int64, to io.Writer) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	if offset > 0 {
		req.Header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	reply, err := http.DefaultClient.Do(req)
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	if reply.StatusCode != http.StatusOK && reply.StatusCode != http.StatusPartialContent {
		return fmt.Errorf("the server answered %s", reply.Status)
	}
	_, err = io.Copy(to, reply.Body)
	return err
}
