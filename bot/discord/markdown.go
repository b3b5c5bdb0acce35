package discord

import (
	"strings"
	"unicode/utf8"

	"chat2048/bot/internal/plaintext"
)

// writeEscaped writes plain text so that Discord shows it as it is, with no formatting, mention or link.
func writeEscaped(b *strings.Builder, text string) {
	onlyDigits := true // whether the line so far has only digits and spaces
	for span, byPlayer := range plaintext.Spans(text) {
		for i := range len(span) {
			c := span[i]
			var special bool
			switch c {
			case '\\', '*', '_', '~', '`', '|', '>', '<', '#', '-', '[', ']', '(', ')', '@':
				special = true
			case '.': // Discord would read "3." as a list item, and renumber it.
				special = byPlayer || onlyDigits
			case '/': // Discord makes a link of an invite such as discord.gg/abc, even without a scheme.
				special = byPlayer
			case ':':
				special = byPlayer || strings.HasPrefix(span[i:], "://")
			}
			if special {
				b.WriteByte('\\')
			}
			b.WriteByte(c)
			onlyDigits = c == '\n' || onlyDigits && (c == ' ' || '0' <= c && c <= '9')
		}
	}
}

// writeBlock writes a fixed-width block. Nothing can be escaped inside a block, so backticks are replaced.
func writeBlock(b *strings.Builder, text string) {
	b.WriteString("```\n")
	b.WriteString(strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "`", "'"))
	b.WriteString("\n```")
}

// fits reports whether text has at most limit characters.
func fits(text string, limit int) bool {
	return len(text) <= limit || utf8.RuneCountInString(text) <= limit
}

// cut shortens text to limit characters, with an ellipsis.
func cut(text string, limit int) string {
	if fits(text, limit) {
		return text
	}
	kept, ending := plaintext.Cut(text, limit, func(rune) int { return 1 })
	return strings.TrimRight(kept, `\`) + ending
}
