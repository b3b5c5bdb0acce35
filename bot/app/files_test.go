package app_test

import (
	"bytes"
	"compress/gzip"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func (w *world) get(path string, header http.Header) *httptest.ResponseRecorder {
	r, answer := httptest.NewRequest(http.MethodGet, path, nil), httptest.NewRecorder()
	r.Header = header
	w.server.ServeHTTP(answer, r)
	return answer
}

func TestThePageIsSmallAndCachedByHash(t *testing.T) {
	inWorld(t, func(w *world) {
		index := w.get("/", nil)
		w.expect(index.Header().Get("Cache-Control"), "no-store")
		var zipped bytes.Buffer
		z := gzip.NewWriter(&zipped)
		_, _ = z.Write(index.Body.Bytes())
		must(w, z.Close())

		size, loaded := zipped.Len(), map[string]bool{}
		for _, path := range regexp.MustCompile(`static/\w+/[\w.-]+`).FindAllString(index.Body.String(), -1) {
			file := w.get("/2048/"+path, http.Header{"Accept-Encoding": {"gzip, br"}})
			if h := file.Header(); file.Code != http.StatusOK || h.Get("Content-Type") == "" || h.Get("Content-Encoding") != "gzip" {
				w.Errorf("%s: %d, %v", path, file.Code, h)
			}
			if w.expect(file.Header().Get("Cache-Control"), "immutable"); !loaded[filepath.Base(path)] {
				size += file.Body.Len()
			}
			loaded[filepath.Base(path)] = true
		}
		embedded, _ := filepath.Glob("page/static/*")
		for _, path := range embedded {
			if name := filepath.Base(path); !loaded[name] && name != "protocol.js" {
				w.Errorf("the page does not name %s, so it is not counted", name)
			}
		}
		if w.Logf("%d bytes", size); size > 60_000 {
			w.Errorf("the page is %d bytes, gzipped", size)
		}
		w.expect(w.get("/static/another/main.js", nil).Header().Get("Cache-Control"), "no-store")
	})
}

func TestOnlyTheHostsMayFrameThePage(t *testing.T) {
	inWorld(t, func(w *world) {
		policy := w.get("/2048/", nil).Header().Get("Content-Security-Policy")
		w.expect(policy, "default-src 'none'", "script-src 'self';", "require-trusted-types-for")
		if !strings.HasSuffix(policy, "frame-ancestors 'self' https://client.example") || strings.Contains(policy, "unsafe") {
			w.Errorf("the policy is %s", policy)
		}
		policy = w.get("/?frame=1", nil).Header().Get("Content-Security-Policy")
		if w.expect(policy, "default-src 'none'"); strings.Contains(policy, "frame-ancestors") {
			w.Errorf("a client that frames the page from a file meets %s", policy)
		}
	})
}

func TestThePageSpeaksTheBrowsersLanguageUntilItSignsIn(t *testing.T) {
	inWorld(t, func(w *world) {
		w.expect(w.get("/", http.Header{"Accept-Language": {"de-DE,pt;q=0.8,en;q=0.5"}}).Body.String(), `lang="pt-BR"`, "Conectando")
	})
}

func TestThePageIsGivenExactlyTheWordsThatItUses(t *testing.T) {
	paths, _ := filepath.Glob("page/static/*.js")
	used := map[string]bool{}
	for _, path := range append(paths, "page/index.html") {
		source, err := os.ReadFile(path)
		must(t, err)
		for _, found := range regexp.MustCompile(`"((?:app|board|button|chart|race|retry|review)\.\w+)"`).FindAllStringSubmatch(string(source), -1) {
			used[found[1]] = true
		}
	}
	inWorld(t, func(w *world) {
		given := w.connect(helloOf(ann, "")).words
		for key := range used {
			if given[key] == "" {
				w.Errorf("the page is not given %s", key)
			}
		}
		for key := range given {
			if !used[key] {
				w.Errorf("the page never says %s", key)
			}
		}
	})
}
