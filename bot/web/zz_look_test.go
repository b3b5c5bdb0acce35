//go:build browser

package web

import (
	"context"
	"os"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

)

func dark() chromedp.Action[chromedp.Void] {
	return chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}}})
		return err
	})
}
func (w *window) shot(name string) {
	time.Sleep(400 * time.Millisecond)
	b, err := chromedp.Run(w.ctx, chromedp.CaptureScreenshot())
	must(w.t, err)
	os.MkdirAll("/tmp/webshots", 0o755)
	os.WriteFile("/tmp/webshots/"+name+".png", b, 0o644)
}

func TestLook(t *testing.T) {
	c, _ := realPage(t)
	p := c.open("", phone()); p.shot("a1")
	p.play(30); p.shot("a2")
	p.choose("Hint"); p.shot("a3")
	p.choose("Yes"); p.shot("a4")
	p.play(1); p.click(".active .button","Hint"); p.shot("a5")
	p.command("/help"); p.shot("b1")
	p.command("/settings"); p.shot("b2")
	p.choose("Style"); p.shot("b3")
	p.choose("Emoji"); p.see(".active pre", ""); p.middleOf(".active", ""); p.shot("b4")
	p.choose("Style", "Default")
	p.keys("/"); p.shot("b5"); p.keys("\x1b")
	p.see(".active .figure img", "")
	p.finish(); p.shot("c1")
	p.click(".active .button","Review"); p.seePicture("Accuracy"); p.shot("c2")
	p.command("/stats"); p.seePicture("Games"); p.shot("c3")
	p.command("/privacy"); p.choose("Send my data"); p.shot("c4")
	p.command("/daily"); p.shot("c5")
	for _, l := range []string{"/play 99","/move xyz","/duel @2","/duel","hello there","/undo", "/top", "/stats @3", "/play 5", "/new 6", "/solo", "/duel @bot"} {
		p.command(l); time.Sleep(400*time.Millisecond)
		t.Logf("%s\n toast: %s\n last: %q", l, eval[string](p, `{const s=$("#toast").textContent; $("#toast").textContent=""; return s}`), p.text(newest))
	}
	p.choose("Settings"); p.command("/privacy"); p.choose("Delete", "Yes"); time.Sleep(time.Second); p.keys("\u0302"); p.shot("x1")
	t.Log(p.text("main")[len(p.text("main"))-900:])
	one, two := c.open("player=1&chat=group", desktop()), c.open("player=2&chat=group", desktop(), dark())
	one.play(5); two.see(".active","Moves 5"); two.play(5); one.shot("d1")
	one.command("/duel @2"); two.choose("Accept"); two.shot("d2"); one.shot("d3")
	two.finish(); one.choose("Open my"); one.see(".active.private",""); one.play(4); one.choose("Resign","Yes"); one.shot("d4")
	two.command("/settings"); two.choose("Language","Рус"); two.command("/play"); two.shot("d5")
	one.command("/review"); one.command("/replay"); time.Sleep(time.Second); one.shot("d6")
}
