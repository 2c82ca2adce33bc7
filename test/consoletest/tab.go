package consoletest

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	rt "github.com/remit/remit/test/remittest"
)

// Tab is a page in the browser. Its methods wait for what they need, and end the test if it never comes.
type Tab struct {
	t   testing.TB
	ctx context.Context
}

func newTab(parent context.Context, t testing.TB, options ...chromedp.ContextOption) *Tab {
	t.Helper()
	ctx, cancel := chromedp.NewContext(parent, options...)
	t.Cleanup(cancel)
	rt.Must(t, chromedp.Do(ctx))
	return &Tab{t, ctx}
}

// Sibling opens a tab that shares this one's cookies.
func (b *Tab) Sibling() *Tab { return newTab(b.ctx, b.t) }

func try[T any](b *Tab, action chromedp.Action[T]) (T, error) {
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	return chromedp.Run(ctx, action)
}

func run[T any](b *Tab, action chromedp.Action[T]) T {
	b.t.Helper()
	out, err := try(b, action)
	rt.Must(b.t, err)
	return out
}

// Eval gives the value of a script, or of its promise.
func Eval[T any](b *Tab, script string) T {
	b.t.Helper()
	return run(b, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
}

// Visit loads an address.
func (b *Tab) Visit(url string) {
	b.t.Helper()
	run(b, chromedp.Navigate(url))
}

// SignIn fills in the token form of the service at a URL, and waits for the inbox.
func (b *Tab) SignIn(url, token string) {
	b.t.Helper()
	b.Visit(url + "/console/")
	b.Click("[name=token]")
	b.Press(token + "\r")
	b.Has("body.page-inbox.connected")
}

// Until waits for a script to be true, across any loads of the page.
func (b *Tab) Until(script string) {
	b.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(20 * time.Millisecond) {
		holds, err := try(b, chromedp.Evaluate[bool](`document.readyState === "complete" && Boolean(`+script+`)`))
		if holds {
			return
		}
		if time.Now().After(deadline) {
			b.t.Fatalf("never true: %s (%v). The page says:\n%s", script, err, b.Text())
		}
	}
}

// Has waits for an element.
func (b *Tab) Has(selector string) {
	b.t.Helper()
	b.Until(fmt.Sprintf("document.querySelector(%q)", selector))
}

// Shows waits until each text is visible, whatever its spacing.
func (b *Tab) Shows(texts ...string) {
	b.t.Helper()
	for _, text := range texts {
		b.Until(fmt.Sprintf(`document.body.innerText.replace(/\s+/g, " ").includes(%q)`, text))
	}
}

// Lacks fails the test if one of the texts is visible now.
func (b *Tab) Lacks(texts ...string) {
	b.t.Helper()
	shown := b.Text()
	for _, text := range texts {
		if strings.Contains(shown, text) {
			b.t.Errorf("the page shows %q:\n%s", text, shown)
		}
	}
}

// Text gives all that is visible.
func (b *Tab) Text() string { return Eval[string](b, "document.body.innerText") }

// Click presses the mouse on an element, once a press there would reach it.
func (b *Tab) Click(selector string) {
	b.t.Helper()
	b.ClickAt(b.Aim(selector))
}

// ClickAt presses the mouse at a point of the window, whatever is there.
func (b *Tab) ClickAt(point []float64) {
	b.t.Helper()
	run(b, chromedp.MouseClickXY(point[0], point[1]))
}

// Aim scrolls to an element, waits until a press would reach it, and gives its middle.
func (b *Tab) Aim(selector string) []float64 {
	b.t.Helper()
	b.Until(fmt.Sprintf(`((e) => {
		e?.scrollIntoView({block: "center"});
		const box = e?.getClientRects()[0];
		window.aim = box && [box.x + box.width / 2, box.y + box.height / 2];
		return box && e.contains(document.elementFromPoint(...aim));
	})(document.querySelector(%q))`, selector))
	return Eval[[]float64](b, "aim")
}

// Press types keys into whatever has the focus.
func (b *Tab) Press(keys string) {
	b.t.Helper()
	run(b, chromedp.KeyEvent(keys))
}

// TabTo presses Tab until an element has the focus, and requires that the focus shows.
func (b *Tab) TabTo(selector string) {
	b.t.Helper()
	b.Has(selector)
	for range 40 {
		if Eval[bool](b, fmt.Sprintf(`document.activeElement.matches(%q) && getComputedStyle(document.activeElement).outlineStyle !== "none"`, selector)) {
			return
		}
		b.Press("\t")
	}
	b.t.Fatalf("Tab never puts a visible focus on %s", selector)
}
