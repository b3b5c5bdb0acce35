package app

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"fmt"
	"image/color"
	"io/fs"
	"net/http"
	"path"
	"strings"

	"chat2048/engine"
	"chat2048/render"
)

//go:embed page
var pageFiles embed.FS

// files holds the page's static files. They are served from a folder that is named by their hash, so they can be cached
// for ever, and can import each other by their plain names.
type files struct {
	hash    string
	byName  map[string]file
	modules []string
}

type file struct{ plain, zipped []byte }

func loadFiles(themes []byte) (*files, error) {
	f, sum := &files{byName: map[string]file{}}, sha256.New()
	add := func(name string, content []byte) {
		fmt.Fprintf(sum, "%s %d %s", name, len(content), content)
		f.byName[name] = file{content, zipped(content)}
	}
	entries, err := fs.ReadDir(pageFiles, "page/static")
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		content, err := fs.ReadFile(pageFiles, "page/static/"+entry.Name())
		if err != nil {
			return nil, err
		}
		add(entry.Name(), content)
		// protocol.js holds types alone, and nothing loads it.
		if path.Ext(entry.Name()) == ".js" && entry.Name() != "protocol.js" {
			f.modules = append(f.modules, entry.Name())
		}
	}
	add("themes.css", themes)
	f.hash = hex.EncodeToString(sum.Sum(nil)[:6])
	return f, nil
}

func zipped(content []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write(content) // Writing to a buffer cannot fail.
	_ = w.Close()
	return out.Bytes()
}

func (f *files) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name, h := r.PathValue("file"), w.Header()
	found, ok := f.byName[name]
	if !ok {
		http.NotFound(w, r)
		return
	}
	// While two releases run side by side, a page may ask for the other release's hash. That response must not be cached.
	if r.PathValue("hash") == f.hash {
		h.Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	// The system's MIME table may have the wrong type for scripts.
	h.Set("Content-Type", map[string]string{
		".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8", ".svg": "image/svg+xml", ".ttf": "font/ttf",
	}[path.Ext(name)])
	h.Set("Vary", "Accept-Encoding")
	content := found.plain
	if strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		h.Set("Content-Encoding", "gzip")
		content = found.zipped
	}
	_, _ = w.Write(content)
}

// themeStyles writes the colours of the chat's pictures as CSS.
func themeStyles(r *render.Renderer, names []string) []byte {
	css := func(c color.RGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }
	var out bytes.Buffer
	for i, name := range names {
		theme := render.Theme(i)
		empty, _, _ := r.TileColors(theme, 0)
		fmt.Fprintf(&out, "[data-theme=%q]{--board:%s;--empty:%s}\n", name, css(r.BoardColor(theme)), css(empty))
		for tile := engine.Tile(1); tile <= engine.MaxTile; tile++ {
			fill, ink, edge := r.TileColors(theme, tile)
			fmt.Fprintf(&out, "[data-theme=%q] [data-power=\"%d\"]{--fill:%s;--ink:%s;--lip:%s}\n", name, tile, css(fill), css(ink), css(edge))
		}
	}
	return out.Bytes()
}
