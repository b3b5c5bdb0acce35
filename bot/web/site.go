package web

import (
	"bytes"
	"embed"
	"html/template"
	"net/http"
)

//go:embed page
var pageFiles embed.FS

// A site is the part of the page that never changes: its files and its sentences.
type site struct {
	catalog *catalog
	index   map[string][]byte // by language
}

func loadSite() (*site, error) {
	catalog, err := loadCatalog()
	if err != nil {
		return nil, err
	}
	index, err := template.ParseFS(pageFiles, "page/index.html")
	if err != nil {
		return nil, err
	}
	s := &site{catalog: catalog, index: map[string][]byte{}}
	for _, w := range catalog.languages {
		var page bytes.Buffer
		err := index.Execute(&page, struct {
			Words    *words
			Players  []player
			MaxTyped int
		}{w, players(), maxTyped})
		if err != nil {
			return nil, err
		}
		s.index[w.Language] = page.Bytes()
	}
	return s, nil
}

func (s *site) routes(socket, app http.Handler) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", s.serveIndex)
	mux.HandleFunc("GET /static/{file}", func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, pageFiles, "page"+r.URL.Path) })
	mux.Handle("GET /socket", socket)
	if app != nil {
		mux.Handle("GET "+appPath+"/", http.StripPrefix(appPath, app))
	}
	return mux
}

func (s *site) serveIndex(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Vary", "Accept-Language")
	_, _ = w.Write(s.index[s.catalog.pick(r.Header.Get("Accept-Language")).Language])
}
