package config

import "github.com/goccy/go-yaml/token"

// These limits keep a huge file from stalling the start. The YAML parser's time and memory grow with the square of
// the nesting and of the number of keys, and with each key's length times the size of what is under it. Real
// settings stay far below the limits.
const (
	maxNesting    = 8
	maxTokens     = 1000
	maxTokenBytes = 4096
)

// checkLimits checks a file's tokens before they are parsed. YAML aliases need no limit, as none is ever expanded.
func (r *fileReader) checkLimits(tokens token.Tokens) error {
	var (
		brackets int
		indents  []int // the column of each open block, outermost first
	)
	openBlock := func(at *token.Token) {
		if brackets > 0 || at == nil {
			return
		}
		for len(indents) > 0 && indents[len(indents)-1] >= at.Position.Column {
			indents = indents[:len(indents)-1]
		}
		indents = append(indents, at.Position.Column)
	}
	for i, t := range tokens {
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets = max(0, brackets-1)
		case token.SequenceEntryType, token.MappingKeyType:
			openBlock(t)
		case token.MappingValueType:
			openBlock(t.Prev)
		}
		switch line := t.Position.Line; {
		case brackets+len(indents) > maxNesting:
			return r.errorAt(line, "expected at most %d levels of nesting", maxNesting)
		case i >= maxTokens:
			return r.errorAt(line, "expected at most %d keys, values and punctuation marks in the file", maxTokens)
		case len(t.Value) > maxTokenBytes:
			return r.errorAt(line, "expected a key or a value of at most %d bytes", maxTokenBytes)
		}
	}
	return nil
}
