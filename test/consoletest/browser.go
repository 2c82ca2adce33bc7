// Package consoletest drives the console in a real Chromium, which the tests of
// one package share.
package consoletest

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"net/http/httptest"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	rt "github.com/remit/remit/test/remittest"
)

// patience bounds one step in the browser.
const patience = time.Minute

var browser struct {
	once sync.Once
	ctx  context.Context
	stop func()
	err  error
}

// Main runs a package's tests, and then closes the browser.
func Main(m *testing.M) {
	m.Run()
	if browser.stop != nil {
		browser.stop()
	}
}

// testKey identifies the key of httptest's certificate, which is the only one that the browser is told to trust.
func testKey() string {
	server := httptest.NewTLSServer(nil)
	defer server.Close()
	hash := sha256.Sum256(server.Certificate().RawSubjectPublicKeyInfo)
	return base64.StdEncoding.EncodeToString(hash[:])
}

func launch(path string) {
	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WSURLReadTimeout(patience), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
		chromedp.Flag("ignore-certificate-errors-spki-list", testKey()),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))...)
	ctx, stop := chromedp.NewContext(allocator)
	browser.ctx, browser.stop, browser.err = ctx, func() { stop(); stopAllocator() }, chromedp.Do(ctx)
}

// Open gives a tab with cookies of its own, until the test ends.
func Open(t testing.TB) *Tab {
	t.Helper()
	path := rt.Installed(t, "chromium")
	browser.once.Do(func() { launch(path) })
	rt.Must(t, browser.err)
	return newTab(browser.ctx, t, chromedp.WithNewBrowserContext())
}
