package config

import (
	"errors"
	"net/netip"
	"net/url"
	"path"
	"strings"
)

// AppURL is the address of the app's page, or "" if the app is off.
// It ends in a slash, since the page's links are relative and a Mini App must not be redirected.
func (c *Config) AppURL() string {
	if c.App.URL == "" {
		return ""
	}
	return c.App.URL + "/"
}

func parseAppURL(text string) (string, error) {
	address, err := parseURL(text)
	if err != nil {
		return "", err
	}
	u, _ := url.Parse(address) // parseURL has read it
	ip, _ := netip.ParseAddr(u.Hostname())
	if u.Scheme != "https" && !ip.IsLoopback() && !strings.EqualFold(u.Hostname(), "localhost") {
		return "", errors.New("expected an https URL such as https://play.example.org, or an http one on loopback")
	}
	if u.Path != "" && path.Clean(u.Path) != u.Path {
		return "", errors.New("expected a plain path, with no empty or dotted part")
	}
	return address, nil
}

func (c *Config) appConflict() error {
	switch {
	case c.App.URL != "" && c.App.Listen == "":
		return errors.New("app.url needs app.listen, the address on which to serve the app")
	case c.App.URL != "" && c.Telegram.Token != "" && c.Telegram.APIURL == realTelegram && !strings.HasPrefix(c.App.URL, "https:"):
		return errors.New("app.url must be https: Telegram refuses a board whose Mini App is anywhere else")
	}
	return nil
}
