package web

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"reflect"
	"regexp"
	"strings"
	"testing"
)

// get passes a request to the site's handler, without a network.
func get(t *testing.T, address string, header http.Header) *httptest.ResponseRecorder {
	t.Helper()
	s, err := loadSite()
	must(t, err)
	request, response := httptest.NewRequest(http.MethodGet, address, nil), httptest.NewRecorder()
	request.Header = header
	guard(s.routes(http.NotFoundHandler(), nil)).ServeHTTP(response, request)
	return response
}

func TestHostMustBeLocalhostOrAnAddress(t *testing.T) {
	for host, want := range map[string]int{
		"127.0.0.1:2048":         http.StatusOK,
		"[::1]:2048":             http.StatusOK,
		"LocalHost:8080":         http.StatusOK,
		"localhost":              http.StatusOK,
		"192.0.2.7:2048":         http.StatusOK,
		"other.example:2048":     http.StatusForbidden,
		"localhost.example:2048": http.StatusForbidden,
		"127.0.0.1.example":      http.StatusForbidden,
	} {
		equal(t, host, get(t, "http://"+host+"/", nil).Code, want)
	}
}

func TestOnlyThePageItselfGetsASocket(t *testing.T) {
	inBubble(t, func(t *testing.T, s *stubbed, l *pipeListener) {
		status := func(query string, header http.Header) int {
			_, status := l.handshake(t, query, header)
			return status
		}
		const seat = "player=1&chat=group"
		for _, origin := range []string{"http://other.example", "http://localhost:2049", "https://localhost:2048", "null"} {
			equal(t, origin, status(seat, http.Header{"Origin": {origin}}), http.StatusForbidden)
		}
		rebound := http.Header{"Host": {"other.example"}, "Origin": {"http://other.example"}}
		equal(t, "a rebound name", status(seat, rebound), http.StatusForbidden)
		for _, query := range []string{"", "player=4&chat=private", "player=1&chat=private-2"} {
			equal(t, query, status(query, nil), http.StatusNotFound)
		}
		equal(t, "events", len(s.drain()), 0)

		for range maxTabs {
			equal(t, "its own origin", status(seat, http.Header{"Origin": {"http://localhost:2048"}}), http.StatusSwitchingProtocols)
		}
		equal(t, "one tab too many", status(seat, nil), http.StatusServiceUnavailable)
	})
}

func TestThePageAndItsFilesAreServed(t *testing.T) {
	page := get(t, "http://localhost/", nil)
	equal(t, "the policy", page.Header().Get("Content-Security-Policy"), contentPolicy)
	files := regexp.MustCompile(`/static/[\w.]+`).FindAllString(page.Body.String(), -1)
	if len(files) == 0 {
		t.Fatal("the page names no files")
	}
	for _, path := range files {
		equal(t, path, get(t, "http://localhost"+path, nil).Code, http.StatusOK)
	}
	for _, path := range []string{"/index.html", "/static/", "/static/missing.js"} {
		equal(t, path, get(t, "http://localhost"+path, nil).Code, http.StatusNotFound)
	}
}

func TestThePageFollowsTheBrowsersLanguage(t *testing.T) {
	for accepted, want := range map[string]string{
		"": "en", "fr": "en", "?!": "en", "fr, ru;q=0.5": "ru", "es-419": "es", "pt": "pt-BR", "pt-PT": "pt-BR", "zh-CN": "zh",
	} {
		page := get(t, "http://localhost/", http.Header{"Accept-Language": {accepted}})
		if !strings.Contains(page.Body.String(), `<html lang="`+want+`">`) {
			t.Errorf("Accept-Language %q did not get %s", accepted, want)
		}
	}
}

func TestTheCatalogIsComplete(t *testing.T) {
	c, err := loadCatalog()
	must(t, err)
	files, err := wordFiles.ReadDir("words")
	must(t, err)
	equal(t, "languages", len(c.languages), len(files))

	typeable := regexp.MustCompile(`[/@]\w+`)
	english := reflect.ValueOf(*c.languages[0])
	for _, w := range c.languages {
		data, err := wordFiles.ReadFile("words/" + w.Language + ".json")
		must(t, err)
		strict := json.NewDecoder(bytes.NewReader(data))
		strict.DisallowUnknownFields()
		must(t, strict.Decode(new(words)))

		for field, sentence := range reflect.ValueOf(*w).Fields() {
			if sentence.String() == "" {
				t.Errorf("%s lacks %s", w.Language, field.Name)
			}
			equal(t, w.Language+": the commands and names in "+field.Name,
				typeable.FindAllString(sentence.String(), -1),
				typeable.FindAllString(english.FieldByIndex(field.Index).String(), -1))
		}
	}
}
