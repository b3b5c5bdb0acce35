package telegramtest

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"
)

// EnableMainApp does what an operator does in BotFather.
func (s *Server) EnableMainApp() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.mainApp = true
}

// LaunchData returns the signed data that a client gives a Mini App. start is the link's start parameter, or empty.
func LaunchData(user tgbotapi.User, start string, at time.Time) string {
	described, _ := json.Marshal(user)
	fields := url.Values{"user": {string(described)}, "auth_date": {strconv.FormatInt(at.Unix(), 10)}, "signature": {"c2ln"}}
	if start != "" {
		fields.Set("start_param", start)
	}
	var lines []string
	for name := range fields {
		lines = append(lines, name+"="+fields.Get(name))
	}
	slices.Sort(lines)
	secret := hmac.New(sha256.New, []byte("WebAppData"))
	secret.Write([]byte(Token))
	hash := hmac.New(sha256.New, secret.Sum(nil))
	hash.Write([]byte(strings.Join(lines, "\n")))
	fields.Set("hash", hex.EncodeToString(hash.Sum(nil)))
	return fields.Encode()
}
