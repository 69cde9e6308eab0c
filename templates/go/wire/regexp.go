package wire

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"sync"
	"unicode/utf8"
)

// RE2 returns a regex that is compiled on first use.
func RE2(pattern string) Regex {
	general := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	table := sync.OnceValue(func() []matchState { return matchTable(pattern) })
	return func(text string) bool {
		if matched, decided := matchASCII(table(), text); decided {
			return matched
		}
		return general().MatchString(text)
	}
}

// The regexp package takes some 10 ns a character, which is more than the rest of decoding. So a
// small pattern also gets a table of states, which takes one step for each ASCII character.
type matchState struct {
	next       [utf8.RuneSelf]uint8
	settled    bool // no further text changes the answer
	matchesEnd bool // the answer, if the text ends here
}

const maxMatchStates = 256

func matchASCII(table []matchState, text string) (matched, decided bool) {
	if table == nil {
		return false, false
	}
	state := &table[0]
	for i := 0; i < len(text) && !state.settled; i++ {
		if text[i] >= utf8.RuneSelf {
			return false, false
		}
		state = &table[state.next[text[i]]]
	}
	return state.matchesEnd, true
}

// matchTable returns nil for a pattern that is too large, or that looks at lines or words. Each
// state stands for the places in the compiled program that the text so far can lead to.
func matchTable(pattern string) []matchState {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return nil
	}
	program, err := syntax.Compile(parsed.Simplify())
	if err != nil || len(program.Inst) > 4*maxMatchStates || slices.ContainsFunc(program.Inst, looksAround) {
		return nil
	}
	start := uint32(program.Start)
	var table []matchState
	places := [][]uint32{{start}}
	for context := syntax.EmptyBeginText; len(table) < len(places); context = 0 {
		waiting, matched := follow(program, places[len(table)], context)
		_, matchesEnd := follow(program, places[len(table)], context|syntax.EmptyEndText)
		state := matchState{matchesEnd: matchesEnd}
		state.settled = matched || len(table) > 0 && len(waiting) == 0 && onlyAtStart(program, places[len(table)])
		for char := rune(0); char < utf8.RuneSelf && !state.settled; char++ {
			next := []uint32{start} // A match may begin anywhere.
			for _, inst := range waiting {
				if takes(inst, char) {
					next = append(next, inst.Out)
				}
			}
			slices.Sort(next[1:])
			next = slices.Compact(next)
			// The first state is only for the start of the text.
			index := 1 + slices.IndexFunc(places[1:], func(p []uint32) bool { return slices.Equal(p, next) })
			if index == 0 {
				index, places = len(places), append(places, next)
			}
			if index == maxMatchStates {
				return nil
			}
			state.next[char] = uint8(index)
		}
		table = append(table, state)
	}
	return table
}

func looksAround(inst syntax.Inst) bool {
	const ends = syntax.EmptyBeginText | syntax.EmptyEndText
	return inst.Op == syntax.InstEmptyWidth && syntax.EmptyOp(inst.Arg)&^ends != 0
}

// onlyAtStart reports whether all that is left is a new try of a pattern that starts with ^.
func onlyAtStart(program *syntax.Prog, places []uint32) bool {
	return len(places) == 1 && program.StartCond()&syntax.EmptyBeginText != 0
}

func takes(inst *syntax.Inst, char rune) bool {
	switch inst.Op {
	case syntax.InstRuneAny:
		return true
	case syntax.InstRuneAnyNotNL:
		return char != '\n'
	}
	return inst.MatchRune(char)
}

// follow goes from some places to those that wait for a character, or to a match.
func follow(program *syntax.Prog, from []uint32, context syntax.EmptyOp) (waiting []*syntax.Inst, matched bool) {
	seen, pending := make([]bool, len(program.Inst)), slices.Clone(from)
	for i := 0; i < len(pending); i++ {
		if seen[pending[i]] {
			continue
		}
		seen[pending[i]] = true
		switch inst := &program.Inst[pending[i]]; inst.Op {
		case syntax.InstFail:
		case syntax.InstMatch:
			matched = true
		case syntax.InstAlt, syntax.InstAltMatch:
			pending = append(pending, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			pending = append(pending, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^context == 0 {
				pending = append(pending, inst.Out)
			}
		default:
			waiting = append(waiting, inst)
		}
	}
	return waiting, matched
}
