package config

import "github.com/goccy/go-yaml/token"

// The YAML parser's time and memory grow with the square of a file's nesting and of its keys,
// and with each key's length times all that is under it. Real settings stay far below these limits.
const (
	deepestNesting = 8
	mostTokens     = 1000
	longestToken   = 4096
)

// checkLimits runs before the parser. Aliases need no limit, as none is ever expanded.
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
		case brackets+len(indents) > deepestNesting:
			return r.errorAt(line, "expected at most %d levels of nesting", deepestNesting)
		case i >= mostTokens:
			return r.errorAt(line, "expected at most %d keys, values and punctuation marks in the file", mostTokens)
		case len(t.Value) > longestToken:
			return r.errorAt(line, "expected a key or a value of at most %d bytes", longestToken)
		}
	}
	return nil
}
