package canon_test

import (
	"net/url"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/grants/canon"
)

func TestEachFormatGivesOneCanonicalValueOrNone(t *testing.T) {
	const unsound = ""
	for _, c := range []struct {
		format     canon.Format
		text, want string
	}{
		{canon.Email, " Ann <Ann@Acme.COM> ", "ann@acme.com"},
		{canon.Email, "a@x.com, b+c@y.com", "a@x.com b+c@y.com"},
		{canon.Email, "\u212aim@acme.com", "\u212aim@acme.com"},
		{canon.Email, `"eve@evil.com" <ann@acme.com>`, unsound},
		{canon.Email, "ann@acme.com (eve@evil.com)", unsound},
		{canon.Email, "eve%evil.com@acme.com", unsound},
		{canon.Email, "ann@acme.com\r\nBcc: eve", unsound},
		{canon.Email, "ann@acme.com;eve@evil.com", unsound},
		{canon.Email, "ann", unsound},
		{canon.URL, "HTTPS://Docs.Acme.com.:443/a/%2e%2e/B%7e?q=%2e#top", "https://docs.acme.com/B~?q=%2e#top"},
		{canon.URL, "acme.com:8080/a//b/", "acme.com:8080/a//b/"},
		{canon.URL, "https://acme.com@evil.com/", unsound},
		{canon.URL, `https://acme.com\@evil.com/`, unsound},
		{canon.URL, "https://acme.com/docs/..%2fadmin", unsound},
		{canon.URL, "https://acme.com/docs/..;/admin", unsound},
		{canon.URL, "https://acme.com/docs/%252e%252e/admin", unsound},
		{canon.URL, "https://acme.com/docs//../admin", unsound},
		{canon.URL, "https://acme.com/docs/..%20", unsound},
		{canon.URL, "file:///etc/passwd", unsound},
		{canon.Path, "/srv/docs/../secret//key/", "/srv/secret/key"},
		{canon.Path, `/srv/docs/..\secret`, unsound},
		{canon.Path, "/srv/a\x00b", unsound},
		{canon.Path, "/srv/.env ", unsound},
		{canon.Path, "/srv/docs/.. /", unsound},
		{canon.Path, "/srv/my docs/a b", "/srv/my docs/a b"},
		{canon.Path, "s3://archive/q3/", "s3://archive/q3"},
		{canon.Path, "s3://archive/../secret", unsound},
		{canon.Path, "file:///etc/passwd", unsound},
		{canon.Path, "/srv/docs/%2e%2e/secret", unsound},
		{canon.Path, "~/../etc", unsound},
		{canon.Path, "./~/x", unsound},
		{canon.URL, "http://2130706433/", unsound},
		{canon.URL, "http://0x7f.1/", unsound},
		{canon.URL, "http://[0:0::1]/", "http://[::1]/"},
		{canon.Email, "=?utf-8?q?eve=40evil.com?= <ann@acme.com>", unsound},
		{canon.Exact, " As Is ", " As Is "},
	} {
		reading := c.format.Read(c.text)
		values, sound := reading.Values, reading.Sound
		if got := strings.Join(values, " "); sound != (c.want != unsound) || sound && got != c.want || !sound && got != c.text {
			t.Errorf("%s %q: got %q, sound %v; want %q", c.format, c.text, got, sound, c.want)
		}
	}
}

func TestTheServerGetsWhatWasMeant(t *testing.T) {
	for _, c := range []struct {
		format     canon.Format
		text, sent string
	}{
		{canon.Path, "s3://archive/q3.pdf", "s3://archive/q3.pdf"},
		{canon.Path, "reports/", "reports/"},
		{canon.Path, "./-rf", "./-rf"},
		{canon.Path, "/srv/a/../reports/", "/srv/reports/"},
		{canon.Email, `"Lee, Ann" <Ann@Acme.com>, bob@acme.com`, `"Lee, Ann" <ann@acme.com>, bob@acme.com`},
		{canon.URL, "https://acme.com/a%7eb//c/?sig=a%2fb", "https://acme.com/a%7eb//c/?sig=a%2fb"},
		{canon.URL, "https://acme.com/a/../docs/", "https://acme.com/docs/"},
	} {
		if got := c.format.Read(c.text); !got.Sound || got.Sent != c.sent {
			t.Errorf("%s: got %+v, want %s", c.text, got, c.sent)
		}
	}
}

func TestUnderAndSame(t *testing.T) {
	for _, c := range []struct {
		format         canon.Format
		granted, value string
		under, same    bool
	}{
		{canon.Path, "/srv/docs", "/srv/docs", true, true},
		{canon.Path, "/srv/docs", "/srv/docs/a", true, false},
		{canon.Path, "/srv/docs", "/srv/docs-old/a", false, false},
		{canon.Path, "/", "/etc", true, false},
		{canon.Path, "/", "etc", false, false},
		{canon.Path, "docs", "docs/a", false, false},
		{canon.URL, "acme.com", "https://acme.com/", true, true},
		{canon.URL, "https://acme.com", "http://acme.com", false, false},
		{canon.URL, "https://acme.com", "acme.com", false, false},
		{canon.URL, "https://acme.com", "https://acme.com.evil.com", false, false},
		{canon.URL, "https://acme.com", "https://acme.com:8443/", false, false},
		{canon.URL, "https://acme.com/docs/", "https://acme.com/docs?page=2", true, false},
		{canon.URL, "https://acme.com/docs", "https://acme.com/docsx", false, false},
		{canon.URL, "https://acme.com/docs", "https://evil.com/?https://acme.com/docs", false, false},
		{canon.Exact, "/a", "/a/b", false, false},
	} {
		if under, same := c.format.Under(c.granted, c.value), c.format.Same(c.granted, c.value); under != c.under || same != c.same {
			t.Errorf("%+v: got under %v, same %v", c, under, same)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{"Ann <a@b.c>, d@e.f", "https://acme.com/docs/./a/%2E%2E/b?x#y", "acme.com/docs/", "/a/../b"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, format := range []canon.Format{canon.Email, canon.URL, canon.Path} {
			reading := format.Read(text)
			values, sound := reading.Values, reading.Sound
			for _, form := range []string{strings.Join(values, ", "), reading.Sent} {
				if again := format.Read(form); again.Sound != sound || !slices.Equal(again.Values, values) {
					t.Fatalf("%s: %q became %q, but %q is %+v", format, text, values, form, again)
				}
			}
			if sound && strings.TrimSpace(values[0]) != values[0] {
				t.Fatalf("%s: a service that trims reads %q otherwise", format, values[0])
			}
			// The standard library is the second opinion on where a URL leads.
			if format == canon.URL && sound && format.Under("https://acme.com/docs", values[0]) {
				u, err := url.Parse(values[0])
				if err == nil && (u.Host != "acme.com" || !strings.HasPrefix(path.Clean(u.Path)+"/", "/docs/")) {
					t.Fatalf("%q passes as under acme.com/docs, but leads to %s %s", text, u.Host, u.Path)
				}
			}
		}
	})
}

func FuzzEscape(f *testing.F) {
	f.Add("a.b \x1b%41\xff")
	f.Fuzz(func(t *testing.T, text string) {
		if back, err := url.PathUnescape(canon.Escape(text, "_-")); err != nil || back != text {
			t.Fatalf("%q came back as %q: %v", text, back, err)
		}
	})
}
