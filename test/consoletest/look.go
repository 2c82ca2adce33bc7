package consoletest

import (
	"context"
	"os"
	"path/filepath"
	"runtime"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	rt "github.com/remit/remit/test/remittest"
)

// Screen sets the window's size, and the colour scheme: light or dark.
func (b *Tab) Screen(width, height int64, scheme string) {
	b.t.Helper()
	run(b, chromedp.EmulateViewport(width, height))
	run(b, chromedp.Func(func(ctx context.Context, t *chromedp.Target) error {
		_, err := cdp.Call(ctx, t, emulation.SetEmulatedMedia,
			emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
		return err
	}))
}

// awaitRest waits until no form is dimmed for having just appeared.
func (b *Tab) awaitRest() {
	b.t.Helper()
	b.Until(`document.getAnimations().every((animation) => animation.playState === "finished")`)
}

// Screenshot saves the whole page, if REMIT_SCREENSHOTS names a folder.
func (b *Tab) Screenshot(name string) {
	b.t.Helper()
	if dir := os.Getenv("REMIT_SCREENSHOTS"); dir != "" {
		b.awaitRest()
		rt.Must(b.t, os.WriteFile(filepath.Join(dir, name+".png"), run(b, chromedp.FullScreenshot(100)), 0o644))
	}
}

// Violations gives what axe-core finds wrong with the page, of any gravity.
func (b *Tab) Violations() []string {
	b.t.Helper()
	b.awaitRest()
	if !Eval[bool](b, `"axe" in window`) {
		_, here, _, _ := runtime.Caller(0)
		source, err := os.ReadFile(filepath.Join(here, "../../../bin/axe/node_modules/axe-core/axe.min.js"))
		rt.Need(b.t, "axe-core, which `make bin/axe` installs", err)
		Eval[bool](b, string(source)+"\n;true")
	}
	return Eval[[]string](b, `axe.run({resultTypes: ["violations"], preload: false}).then((found) =>
		found.violations.flatMap((rule) => rule.nodes.map((node) => [rule.impact, rule.id, node.html, node.failureSummary].join(": "))))`)
}
