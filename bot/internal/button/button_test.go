package button_test

import (
	"math"
	"testing"

	"chat2048/bot/internal/button"
)

// These are on messages that have been sent, and must be read the same way for ever.
func TestSentButtonsKeepTheirMeaning(t *testing.T) {
	for text, want := range map[string]button.Data{
		"1:m:zz:left":                    {Action: button.Move, ID: 1295, Arg: "left"},
		"1:new!:zz:5 capped:c:Ab-_0123":  {Action: button.NewYes, ID: 1295, Arg: "5 capped", Number: 12, Asker: "Ab-_0123"},
		"1:set::me.theme.dark::Ab-_0123": {Action: button.Set, Arg: "me.theme.dark", Asker: "Ab-_0123"},
		"1:daily":                        {Action: button.Daily},
	} {
		if got, err := button.Parse(text); err != nil || got != want || want.String() != text {
			t.Errorf("%s: read %+v (%v), wrote %s", text, got, err, want)
		}
	}
}

func TestTheLongestButtonFits(t *testing.T) {
	d := button.Data{Action: button.NewYes, ID: math.MaxInt64, Arg: "6 classic", Number: math.MaxInt64, Asker: "12345678"}
	if len(d.String()) > button.MaxLength {
		t.Errorf("%s is too long", d)
	}
}

func TestForgeriesAreRefused(t *testing.T) {
	for _, text := range []string{"", "x", ":::", "1", "2:m:1:left", "1:m:-1", "1:m:zzzzzzzzzzzzz", "1:m:1:a:1:b:c", "1:m:💥"} {
		if d, err := button.Parse(text); err == nil {
			t.Errorf("%q was read as %+v", text, d)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("1:new!:zz:5 capped:c:Ab-_0123")
	f.Add(":::")
	f.Fuzz(func(t *testing.T, text string) {
		d, err := button.Parse(text)
		if err != nil {
			return
		}
		if again, err := button.Parse(d.String()); err != nil || again != d || d.ID > math.MaxInt64 {
			t.Errorf("%q was read as %+v, and then as %+v (%v)", text, d, again, err)
		}
	})
}
