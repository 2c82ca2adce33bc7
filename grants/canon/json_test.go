package canon_test

import (
	"math/big"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/grants/canon"
)

func TestEqualValuesHaveOneEncoding(t *testing.T) {
	for input, want := range map[string]string{
		"\t" + `{"b": 1.0, "a": [1e2, -0, 0.50, 25E-3]}` + "\n": `{"a":[100,0,0.5,0.025],"b":1}`,
		`"\u0041\/<"`:          `"A/<"`,
		`9007199254740993`:     `9007199254740993`,
		`[true,false,null,{}]`: `[true,false,null,{}]`,
	} {
		v, err := canon.Parse([]byte(input))
		if got := string(canon.Encode(v)); err != nil || got != want {
			t.Errorf("%s: got %s, %v; want %s", input, got, err, want)
		}
	}
}

func TestParseNamesWhatItRefuses(t *testing.T) {
	for input, cause := range map[string]string{
		`{"a":{"b":1,"b":2}}`: "a.b: duplicate key",
		`{"a":1,"\u0061":2}`:  "duplicate key",
		"\"\xff\"":            "invalid UTF-8",
		`"\ud800"`:            "surrogate",
		`1e9999999`:           "more than 400 digits",
		`{} {}`:               "more text follows",
		``:                    "no JSON value",
		`[1,`:                 "unexpected EOF",
		strings.Repeat("[", 65) + strings.Repeat("]", 65): "deeper than 64",
		"[" + strings.Repeat("1e399,", 1000) + "1]":       "too many digits",
	} {
		if _, err := canon.Parse([]byte(input)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.40s: got %v, want %q", input, err, cause)
		}
	}
	if _, err := canon.Parse([]byte(strings.Repeat("[", 64) + strings.Repeat("]", 64))); err != nil {
		t.Error(err)
	}
}

func TestDecodeNamesTheField(t *testing.T) {
	type target struct {
		TTL   canon.Duration     `json:"ttl"`
		Names canon.List[string] `json:"names"`
		IDs   []canon.Scalar     `json:"ids"`
	}
	for input, want := range map[string]string{
		`{"TTL":"1m"}`:      "TTL: unknown field",
		`{"ttl":"-1m"}`:     `ttl: "-1m" is not a positive duration`,
		`{"ttl":5}`:         "ttl: ",
		`{"names":["a",1]}`: "names[1]: must be a string",
		`{"ids":[1,{}]}`:    "ids[1]: must be a string, a number or a boolean",
		`[]`:                "must be an object",
	} {
		if err := canon.Decode([]byte(input), &target{}); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", input, err, want)
		}
	}
	var got target
	want := target{canon.Duration(time.Minute), canon.List[string]{"a"}, []canon.Scalar{{Text: "7.0", Bare: true}, {Text: "7"}}}
	if err := canon.Decode([]byte(`{"ttl":"1m","names":"a","ids":[7.0,"7"]}`), &got); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(`{"a":[1.50,"x\u00e9",null,1e-3],"b":{"c":true}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		v, err := canon.Parse(data)
		if err != nil {
			return
		}
		if again, err := canon.Parse(canon.Encode(v)); err != nil || !reflect.DeepEqual(v, again) {
			t.Fatalf("%s became %s: %v", data, canon.Encode(v), err)
		}
	})
}

func FuzzParseNumber(f *testing.F) {
	for _, seed := range []string{"100", "1.10", "-0.0", "1E+2", "12e-5", "1 ", "0x1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, literal string) {
		n, err := canon.ParseNumber(literal)
		if err != nil {
			return
		}
		before, _ := new(big.Rat).SetString(literal)
		after, _ := new(big.Rat).SetString(string(n))
		if again, _ := canon.ParseNumber(string(n)); before.Cmp(after) != 0 || again != n {
			t.Fatalf("%q became %q, then %q", literal, n, again)
		}
	})
}
